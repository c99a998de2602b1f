cmake_minimum_required(VERSION 3.25)
project(Henge VERSION 0.1.0 LANGUAGES CXX)

option(HENGE_WINDOW "Build the window, which needs Qt" ON)
option(HENGE_TESTS "Build the tests" ON)
option(HENGE_WERROR "Treat warnings as errors" OFF)
set(HENGE_SANITIZERS "" CACHE STRING "A value for -fsanitize, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

find_program(CCACHE ccache)
if(CCACHE)
    # Relative paths let every checkout share one cache.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        "${CMAKE_COMMAND}" -E env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_NOHASHDIR=1 "${CCACHE}")
endif()
find_program(MOLD mold)
if(MOLD AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_link_options(-fuse-ld=mold)
endif()
if(HENGE_SANITIZERS)
    add_compile_options(-fsanitize=${HENGE_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${HENGE_SANITIZERS})
endif()

add_library(project_options INTERFACE)
target_include_directories(project_options INTERFACE "${PROJECT_SOURCE_DIR}")
# Java never fuses a multiply with an add, and answers must equal Druid's.
target_compile_options(project_options INTERFACE -ffp-contract=off -Wall -Wextra -Wno-missing-field-initializers
    $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized -Wno-restrict -fno-semantic-interposition>
    $<$<BOOL:${HENGE_WERROR}>:-Werror>)

add_subdirectory(core)
if(HENGE_WINDOW)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg PrintSupport)
    add_subdirectory(resources)
    add_subdirectory(ui)
endif()
add_subdirectory(app)
if(HENGE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
