gridproof_tests(verify USES verify)
