find_package(Qt6 REQUIRED COMPONENTS Test)
set(CMAKE_AUTOMOC ON)

add_library(test_window STATIC WindowDriver.cpp)
target_link_libraries(test_window PUBLIC ui Qt6::Test)

# One Qt Test program a file: add_window_test(NAME LIBRARY...)
function(add_window_test name)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE test_window ${ARGN})
    add_test(NAME ui.${name} COMMAND ${name})
    set_tests_properties(ui.${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen)
endfunction()

add_window_test(TableTest)
add_window_test(EmbeddedWindowTest)
add_window_test(ClusterWindowTest test_zookeeper)
add_window_test(CommandLineTest test_zookeeper)
target_compile_definitions(CommandLineTest PRIVATE HENGE="$<TARGET_FILE:henge>")
add_dependencies(CommandLineTest henge)

add_subdirectory(actions)
add_subdirectory(forecast)
