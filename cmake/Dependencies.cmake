find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
find_package(fmt REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)
find_path(Z3_INCLUDE_DIR z3.h REQUIRED)

# LLVM is linked statically: loading its shared libraries costs more than verifying a small kernel.
add_library(llvm_support INTERFACE)
target_include_directories(llvm_support SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(llvm_support INTERFACE LLVMSupport)

# The default linker takes several times as long over Clang's archives.
find_program(LLD_PROGRAM ld.lld HINTS ${LLVM_TOOLS_BINARY_DIR})
if(LLD_PROGRAM)
    cmake_path(GET LLD_PROGRAM PARENT_PATH lld_folder)
    add_link_options(-B${lld_folder} -fuse-ld=lld)
endif()
