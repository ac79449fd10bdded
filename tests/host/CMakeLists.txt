glow64_add_tests(glow64_host deflate)

# A function that the host lacks is named as the program is compiled.
set(sound ${CMAKE_CURRENT_BINARY_DIR}/sound.c)
file(CONFIGURE OUTPUT ${sound} CONTENT "#include <libdragon.h>\nint main(void) { wav64_t wav; wav64_play(&wav, 0); }\n")
add_test(NAME host-lacks COMMAND glow64 render --host ${sound} -o sound.png)
set_tests_properties(host-lacks PROPERTIES
                     PASS_REGULAR_EXPRESSION "call to [^ ]*wav64_play[^\n]*it runs as a ROM"
                     ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
