# Programs as users write them, each with its goldens. tests/rom checks that their ROMs draw the same.
file(GLOB programs CONFIGURE_DEPENDS *.c)
foreach(program ${programs})
  get_filename_component(name ${program} NAME_WE)
  glow64_add_test(NAME ${name} SOURCES ${program})
endforeach()
