# The capture layer is loaded into programs that have no sanitizer run-time, so loadable libraries go without.
set(loadable "$<IN_LIST:$<TARGET_PROPERTY:TYPE>,MODULE_LIBRARY$<SEMICOLON>SHARED_LIBRARY>")
set(sanitize "$<$<NOT:${loadable}>:-fsanitize=address,undefined>")

# The distribution's LLVM is not instrumented: it would use memory that its inline functions in our code had poisoned.
file(CONFIGURE OUTPUT sanitizer_options.c CONTENT
     "const char* __asan_default_options(void) { return \"allow_user_poisoning=0:detect_leaks=0\"; }\n")
add_library(sanitizer_options OBJECT ${PROJECT_BINARY_DIR}/sanitizer_options.c)
set_target_properties(sanitizer_options PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_compile_options(${sanitize} -fno-sanitize=vptr -fno-sanitize-recover=all -fno-omit-frame-pointer)
add_compile_definitions(GRIDPROOF_SANITIZED _GLIBCXX_ASSERTIONS)
add_link_options(${sanitize})
link_libraries($<TARGET_OBJECTS:sanitizer_options>)
