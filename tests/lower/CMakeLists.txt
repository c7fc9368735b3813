gridproof_tests(lower USES frontend)
