gridproof_tests(frontend USES frontend)
