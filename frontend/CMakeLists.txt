gridproof_component(frontend USES ir support llvm_support)

# Clang's archives are named one by one: its CMake package would bring in the shared libLLVM.
foreach(part CodeGen Frontend Driver Parse Serialization Sema APINotes Analysis ASTMatchers Edit AST Lex Basic Support)
    find_library(CLANG_${part}_LIBRARY libclang${part}.a HINTS ${LLVM_LIBRARY_DIRS} REQUIRED)
    target_link_libraries(frontend PRIVATE ${CLANG_${part}_LIBRARY})
endforeach()
target_link_libraries(frontend PRIVATE LLVMPasses LLVMCoverage LLVMFrontendDriver LLVMFrontendHLSL LLVMFrontendOpenMP
                      LLVMOption LLVMWindowsDriver)
# Relocating Clang's tables would be the largest part of start-up.
target_link_options(frontend INTERFACE -no-pie LINKER:--gc-sections LINKER:--as-needed)

# The preludes and Clang's own small headers are part of the program, which so needs no data files.
set(resources ${LLVM_LIBRARY_DIRS}/clang/${LLVM_VERSION_MAJOR}/include)
file(GLOB_RECURSE preludes CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/prelude prelude/*)
file(GLOB clang_headers RELATIVE ${resources} ${resources}/opencl-c-base.h ${resources}/std*.h ${resources}/__std*.h
     ${resources}/float.h ${resources}/limits.h ${resources}/inttypes.h ${resources}/iso646.h)

file(GLOB_RECURSE cuda_wrappers RELATIVE ${resources} ${resources}/cuda_wrappers/*)

set(count 0)
macro(embed name path)
    string(APPEND EMBEDDED_DATA "GRIDPROOF_EMBED(${count}, \"${path}\")\n")
    string(APPEND EMBEDDED_TABLE "        {\"${name}\", {embeddedBegin${count}, embeddedEnd${count}}},\n")
    list(APPEND embedded_paths ${path})
    math(EXPR count "${count} + 1")
endmacro()
foreach(name ${preludes})
    embed(${name} ${CMAKE_CURRENT_SOURCE_DIR}/prelude/${name})
endforeach()
foreach(name ${clang_headers} ${cuda_wrappers})
    embed(clang/${name} ${resources}/${name})
endforeach()

configure_file(embedded.cpp.in embedded.cpp @ONLY)
target_sources(frontend PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp PROPERTIES OBJECT_DEPENDS "${embedded_paths}")
target_compile_definitions(frontend PRIVATE GRIDPROOF_CLANG_HEADERS="${resources}"
                           GRIDPROOF_MULTIARCH="${CMAKE_LIBRARY_ARCHITECTURE}")
