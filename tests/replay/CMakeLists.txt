gridproof_tests(replay USES replay frontend specs)
