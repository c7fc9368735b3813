cmake_minimum_required(VERSION 3.25)
project(gridproof VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Symbolic verifier for OpenCL C and CUDA kernels")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(GRIDPROOF_TESTS "Build the tests" ON)
option(GRIDPROOF_WERROR "Treat warnings as errors" OFF)
option(GRIDPROOF_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(GRIDPROOF_FUZZERS "Build the parsers' libFuzzer targets, with Clang" OFF)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Component.cmake)
if(GRIDPROOF_SANITIZE)
    include(cmake/Sanitizers.cmake)
endif()

foreach(folder support ir specs frontend solver encoder replay report verify capture cli)
    add_subdirectory(${folder})
endforeach()
include(cmake/Package.cmake)

if(GRIDPROOF_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
