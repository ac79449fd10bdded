# The HTML pages, used with a mouse and a keyboard in headless Chromium.
find_program(PYTHON python3)
foreach(page inspector preview report)
  add_test(NAME page-${page} COMMAND ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${page}.py $<TARGET_FILE:glow64>)
  set_tests_properties(page-${page} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
  if(NOT PYTHON)
    set_tests_properties(page-${page} PROPERTIES DISABLED ON)
  endif()
endforeach()
