add_test(NAME Package.InstallsAndServesOtherProjects
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-install ${PROJECT_BINARY_DIR})
