find_package(GTest REQUIRED)
include(GoogleTest)

# One GoogleTest program a folder of core: add_core_tests(NAME SOURCES ... LINK ...)
function(add_core_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LINK")
    add_executable(${name}_tests ${ARG_SOURCES})
    target_link_libraries(${name}_tests PRIVATE ${ARG_LINK} GTest::gmock GTest::gtest_main)
    gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST TEST_PREFIX "${name}.")
endfunction()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
# Test code is long and runs briefly, so it is not worth optimising.
add_compile_options(-O0)

add_subdirectory(support)
add_subdirectory(core)
add_subdirectory(app)
add_subdirectory(benchmarks)
add_subdirectory(interop)
if(HENGE_WINDOW)
    add_subdirectory(ui)
endif()
