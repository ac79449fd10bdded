glow64_add_tests(glow64_tools)

foreach(name command page)
  add_test(NAME inspect-${name} COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh $<TARGET_FILE:glow64>)
  set_tests_properties(inspect-${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
