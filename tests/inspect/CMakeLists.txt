glow64_add_tests(glow64_tools)
add_test(NAME inspect-command COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/command.sh $<TARGET_FILE:glow64>)
