# find_package(gridproof) gives the program as gridproof::gridproof, and this function:
#
#   gridproof_add_tests(FILES kernel.cl gridproof.toml ... [PREFIX name] [TARGET target] [OPTIONS flag...])
#
# Each file becomes the CTest test PREFIX.FILE, with the label `gridproof`. PREFIX defaults to `gridproof`. TARGET lends
# its include folders and macros. Paths are relative to the calling CMakeLists.txt.

include("${CMAKE_CURRENT_LIST_DIR}/gridproofTargets.cmake")

function(gridproof_add_tests)
    cmake_parse_arguments(PARSE_ARGV 0 ARG "" "PREFIX;TARGET" "FILES;OPTIONS")
    if(ARG_UNPARSED_ARGUMENTS OR NOT ARG_FILES)
        message(FATAL_ERROR "usage: gridproof_add_tests(FILES file... [PREFIX name] [TARGET target] [OPTIONS flag...])")
    endif()
    if(NOT ARG_PREFIX)
        set(ARG_PREFIX gridproof)
    endif()
    set(includes "")
    set(macros "")
    if(ARG_TARGET)
        set(includes "$<TARGET_PROPERTY:${ARG_TARGET},INCLUDE_DIRECTORIES>")
        set(includes "$<$<BOOL:${includes}>:-I$<JOIN:${includes},;-I>>")
        set(macros "$<TARGET_PROPERTY:${ARG_TARGET},COMPILE_DEFINITIONS>")
        set(macros "$<$<BOOL:${macros}>:-D$<JOIN:${macros},;-D>>")
    endif()

    foreach(file IN LISTS ARG_FILES)
        get_filename_component(path "${file}" ABSOLUTE)
        file(RELATIVE_PATH shown "${PROJECT_SOURCE_DIR}" "${path}")
        # CTest decides how many tests run at once.
        add_test(NAME "${ARG_PREFIX}.${shown}"
                 COMMAND gridproof::gridproof check "${path}" -j 1 --cache-dir "${CMAKE_BINARY_DIR}/gridproof-cache"
                         "${includes}" "${macros}" ${ARG_OPTIONS}
                 WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMAND_EXPAND_LISTS)
        set_tests_properties("${ARG_PREFIX}.${shown}" PROPERTIES LABELS gridproof)
    endforeach()
endfunction()
