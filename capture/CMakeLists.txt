find_path(OPENCL_INCLUDE_DIR CL/cl_layer.h REQUIRED)

# The layer is loaded into other people's programs. It uses nothing but the C++ library, and exports two functions.
file(GLOB layer_sources CONFIGURE_DEPENDS layer/*.cpp)
add_library(gridproof_layer MODULE ${layer_sources} build_options.cpp)
target_include_directories(gridproof_layer PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(gridproof_layer SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
target_compile_definitions(gridproof_layer PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_link_options(gridproof_layer PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/layer/exports.map
                    LINKER:-z,nodelete)
set_target_properties(gridproof_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
gridproof_warnings(gridproof_layer)
install(TARGETS gridproof_layer LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/gridproof)

gridproof_component(capture USES specs ir support fmt::fmt)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
set_target_properties(capture PROPERTIES SOURCES "${sources}")
file(RELATIVE_PATH layer_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/gridproof)
target_compile_definitions(capture PRIVATE GRIDPROOF_LAYER_NAME="$<TARGET_FILE_NAME:gridproof_layer>"
                           GRIDPROOF_LAYER_FOLDER="${layer_folder}")
add_dependencies(capture gridproof_layer)
