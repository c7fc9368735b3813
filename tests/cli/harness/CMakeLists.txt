gridproof_component(program_harness USES support llvm_support GTest::gtest)
target_compile_definitions(program_harness PRIVATE GRIDPROOF_PROGRAM="$<TARGET_FILE:gridproof>")
add_dependencies(program_harness gridproof)
