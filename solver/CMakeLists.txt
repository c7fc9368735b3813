gridproof_component(solver USES support)
target_include_directories(solver SYSTEM PRIVATE ${Z3_INCLUDE_DIR})
target_link_libraries(solver PRIVATE ${Z3_LIBRARY})
