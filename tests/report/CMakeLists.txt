find_package(pugixml REQUIRED)
gridproof_tests(report USES report pugixml::pugixml)
