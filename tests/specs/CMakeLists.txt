gridproof_tests(specs USES specs)
