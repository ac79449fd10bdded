function(add_rom_test name script)
  add_test(NAME rom-${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(rom-${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS rom
                       ENVIRONMENT "GLOW64=$<TARGET_FILE:glow64>")
endfunction()

add_rom_test(big-endian big_endian.sh)
add_rom_test(refusals refusals.sh)

# These need libdragon at $N64_INST.
add_rom_test(target target.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
add_rom_test(random random.sh)
add_rom_test(paths paths.sh)
add_rom_test(languages languages.sh)
add_rom_test(running running.sh)
add_rom_test(newer newer.sh)
add_rom_test(backlog backlog.sh)
add_rom_test(lines lines.sh)
file(GLOB programs CONFIGURE_DEPENDS ../programs/*.c)
foreach(program ${programs})
  get_filename_component(name ${program} NAME_WE)
  add_rom_test(${name} program.sh ${program})
endforeach()
