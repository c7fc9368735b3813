find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(page README.md docs/tutorial.md docs/capture.md)
    add_test(NAME Docs.${page} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/transcripts.py
             --tool $<TARGET_FILE:gridproof> ${PROJECT_SOURCE_DIR}/${page})
endforeach()
