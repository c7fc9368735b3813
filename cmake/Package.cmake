# `cmake --install`, the CMake package for other projects, and the Debian package of `cpack`.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gridproof)
install(TARGETS gridproof EXPORT gridproofTargets)
install(EXPORT gridproofTargets NAMESPACE gridproof:: DESTINATION ${package_folder})
write_basic_package_version_file(package/gridproofConfigVersion.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES cmake/gridproofConfig.cmake ${PROJECT_BINARY_DIR}/package/gridproofConfigVersion.cmake
        DESTINATION ${package_folder})

file(ARCHIVE_CREATE OUTPUT ${PROJECT_BINARY_DIR}/package/gridproof.1.gz PATHS ${PROJECT_SOURCE_DIR}/docs/gridproof.1
     FORMAT raw COMPRESSION GZip)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS docs/gridproof.1)
install(FILES ${PROJECT_BINARY_DIR}/package/gridproof.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY docs TYPE DOC PATTERN gridproof.1 EXCLUDE)
install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The gridproof project" CACHE STRING "Maintainer of the Debian package")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The host code in a CUDA file includes the C and C++ libraries' headers, and some of Clang's.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libstdc++-12-dev | libstdc++-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libclang-common-${LLVM_VERSION_MAJOR}-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ocl-icd-libopencl1, oclgrind")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Proves GPU kernels free of data races, out-of-bounds accesses and barrier
divergence, or shows a run that has one. It needs no GPU.")
include(CPack)
