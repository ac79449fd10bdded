glow64_add_tests(glow64_models)
add_test(NAME rsp_command COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/command.sh $<TARGET_FILE:glow64>)
