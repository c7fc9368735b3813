# A project that uses the installed package.
cmake_minimum_required(VERSION 3.16)
project(consumer C)
enable_testing()
find_package(gridproof REQUIRED)

add_library(host STATIC EXCLUDE_FROM_ALL include/size.h)
set_target_properties(host PROPERTIES LINKER_LANGUAGE C)
target_include_directories(host PRIVATE include)
target_compile_definitions(host PRIVATE GROUP=8 UNUSED)

gridproof_add_tests(FILES fill.cl TARGET host)
gridproof_add_tests(FILES gridproof.toml)
gridproof_add_tests(FILES fill.cl TARGET host PREFIX short OPTIONS --buffer "out=SIZE - 1")
set_tests_properties(short.fill.cl PROPERTIES PASS_REGULAR_EXPRESSION "fill.cl:4:[0-9]+: error")
