add_subdirectory(harness)
gridproof_tests(cli USES program_harness specs)
