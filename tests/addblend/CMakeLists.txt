glow64_add_tests(glow64_host)
add_subdirectory(microcode)

add_test(NAME microcode_words COMMAND ${PROJECT_SOURCE_DIR}/scripts/microcode --check)
set_tests_properties(microcode_words PROPERTIES SKIP_RETURN_CODE 77)

add_test(NAME addblend_console COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/console.sh $<TARGET_FILE:glow64>)
set_tests_properties(addblend_console PROPERTIES SKIP_RETURN_CODE 77)
