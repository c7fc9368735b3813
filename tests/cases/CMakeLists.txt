gridproof_tests(cases USES program_harness)
