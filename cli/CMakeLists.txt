find_path(CLI11_INCLUDE_DIR CLI/CLI.hpp REQUIRED)

gridproof_component(cli USES capture verify specs report)
target_include_directories(cli SYSTEM PRIVATE ${CLI11_INCLUDE_DIR})
target_compile_definitions(cli PRIVATE GRIDPROOF_VERSION="${PROJECT_VERSION}")

add_executable(gridproof main.cpp)
target_link_libraries(gridproof PRIVATE cli)
gridproof_warnings(gridproof)
