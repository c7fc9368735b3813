gridproof_tests(solver USES solver)
