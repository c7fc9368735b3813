find_library(OPENCL_LIBRARY OpenCL REQUIRED)

function(opencl_host name source)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${OPENCL_LIBRARY})
    # The hosts are inputs, with deliberate overruns, so no sanitizer watches them.
    target_compile_options(${name} PRIVATE -O0 -fno-sanitize=all)
    target_link_options(${name} PRIVATE -fno-sanitize=all)
    gridproof_warnings(${name})
    add_dependencies(capture_tests ${name})
endfunction()

gridproof_tests(capture USES capture program_harness)
opencl_host(scenario_host hosts/scenario_host.cpp)
opencl_host(scan_broken ${PROJECT_SOURCE_DIR}/examples/scan/scan.c)
opencl_host(scan_repaired ${PROJECT_SOURCE_DIR}/examples/scan/scan.c)
target_compile_definitions(scan_repaired PRIVATE REPAIRED)
target_compile_definitions(capture_tests PRIVATE HOST_FOLDER="$<TARGET_FILE_DIR:scenario_host>")
set_target_properties(scenario_host scan_broken scan_repaired PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
