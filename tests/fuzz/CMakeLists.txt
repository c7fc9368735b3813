find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

set(fuzz ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/fuzz.py --tool ${PROJECT_BINARY_DIR}/gridproof
         --out ${PROJECT_BINARY_DIR}/fuzz --jobs 1 --need 85)
add_test(NAME fuzz.opencl COMMAND ${fuzz} --opencl 100)
add_test(NAME fuzz.cuda COMMAND ${fuzz} --cuda 50)
add_test(NAME fuzz.mutants COMMAND ${fuzz} --mutants 40 --each 4)
