find_package(rapidcheck REQUIRED)
gridproof_tests(encoder USES encoder rapidcheck)
