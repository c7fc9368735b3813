find_package(pugixml REQUIRED)
find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)

gridproof_component(report USES support llvm_support fmt::fmt)
target_link_libraries(report PRIVATE pugixml::pugixml)
target_include_directories(report SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR})

# Each template becomes a string literal, so that the program needs no data files.
file(GLOB templates CONFIGURE_DEPENDS templates/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${templates})
foreach(template ${templates})
    cmake_path(GET template FILENAME name)
    file(READ ${template} text)
    file(CONFIGURE OUTPUT templates/${name}.inc CONTENT "R\"template(@text@)template\"\n" @ONLY)
endforeach()
target_include_directories(report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(report PRIVATE GRIDPROOF_VERSION="${PROJECT_VERSION}")
