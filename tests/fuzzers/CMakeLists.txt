# Coverage-guided fuzzing of the parsers. docs/cli.md says how to run it.
if(NOT GRIDPROOF_FUZZERS)
    return()
endif()

find_path(CLI11_INCLUDE_DIR CLI/CLI.hpp REQUIRED)
file(GLOB parser_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/specs/*.cpp ${PROJECT_SOURCE_DIR}/support/*.cpp)
add_library(fuzzed_parsers STATIC ${parser_sources} ${PROJECT_SOURCE_DIR}/cli/options.cpp)
target_include_directories(fuzzed_parsers PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(fuzzed_parsers SYSTEM PRIVATE ${CLI11_INCLUDE_DIR} ${TOML_INCLUDE_DIR})
target_compile_definitions(fuzzed_parsers PUBLIC _GLIBCXX_ASSERTIONS GRIDPROOF_VERSION="${PROJECT_VERSION}")
target_compile_options(fuzzed_parsers PUBLIC -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
target_link_options(fuzzed_parsers PUBLIC -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzzed_parsers PUBLIC fmt::fmt llvm_support)

foreach(parser comments flags spec_file)
    add_executable(fuzz_${parser} ${parser}.cpp)
    target_link_libraries(fuzz_${parser} PRIVATE fuzzed_parsers)
endforeach()

file(GLOB capture_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/capture/*.cpp)
list(FILTER capture_sources EXCLUDE REGEX "host_process.cpp$")
add_executable(fuzz_capture capture.cpp ${capture_sources} ${PROJECT_SOURCE_DIR}/ir/evaluate.cpp)
target_link_libraries(fuzz_capture PRIVATE fuzzed_parsers)
