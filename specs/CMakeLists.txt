find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)

gridproof_component(specs USES support fmt::fmt)
# toml++ is used as headers alone, which leaves one library fewer to load at every start.
target_include_directories(specs SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
