# Programs as users write them, each with its goldens. tests/rom checks that their ROMs draw the same.
set(stopwatch_options --press A@0,A@3,A+Right@7-9,stick=50:0@12-14,A@20)
file(GLOB programs CONFIGURE_DEPENDS *.c)
foreach(program ${programs})
  get_filename_component(name ${program} NAME_WE)
  glow64_add_test(NAME ${name} SOURCES ${program} OPTIONS ${${name}_options})
endforeach()
