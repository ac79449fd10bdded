# Each script tries the glow64 program as a user would, in an empty folder.
file(GLOB scripts CONFIGURE_DEPENDS test_*.sh)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  string(REPLACE test_ cli_ name ${name})
  add_test(NAME ${name} COMMAND bash ${script} $<TARGET_FILE:glow64>)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()

add_test(NAME goldens COMMAND glow64 test --report ${PROJECT_BINARY_DIR}/glow64-report/goldens
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

glow64_add_test(NAME square SOURCES square.c FRAMES 2 OPTIONS --host --press A@2)

# A library that CMake builds is checked like any program.
add_library(narrow_long MODULE narrow_long.c)
target_link_libraries(narrow_long PRIVATE glow64::program)
add_test(NAME cli_module COMMAND glow64 render $<TARGET_FILE:narrow_long> --until "a long has 4 bytes")
