# Each folder is one static library that names what it may use, so a dependency against the pipeline fails to link.

function(gridproof_warnings target)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
                           $<$<BOOL:${GRIDPROOF_WERROR}>:-Werror>
                           # GCC 12 gives false reports of these inside std::string and std::optional.
                           $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>)
endfunction()

# gridproof_component(NAME [USES libraries...]): every .cpp in this folder and below, but for main.cpp.
function(gridproof_component name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" USES)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(${name} PUBLIC ${ARG_USES})
    gridproof_warnings(${name})
endfunction()

# gridproof_tests(NAME [USES libraries...]): one GoogleTest program from every .cpp in this folder.
function(gridproof_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" USES)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_executable(${name}_tests ${sources})
    target_link_libraries(${name}_tests PRIVATE ${ARG_USES} GTest::gtest_main)
    target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_definitions(${name}_tests PRIVATE GRIDPROOF_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                               GRIDPROOF_PROGRAM="${PROJECT_BINARY_DIR}/gridproof")
    # Optimising the tests would take longer than running them.
    target_compile_options(${name}_tests PRIVATE -O0)
    set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    gridproof_warnings(${name}_tests)
    gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()
