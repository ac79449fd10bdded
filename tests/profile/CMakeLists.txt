add_executable(write_busy_rom write_busy_rom.c ../machine/cartridge.c)
target_include_directories(write_busy_rom PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(write_busy_rom PRIVATE glow64_models cmocka)

add_test(NAME profile COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/command.sh $<TARGET_FILE:glow64>
                              $<TARGET_FILE:write_busy_rom>)

find_program(PYTHON python3)
if(PYTHON)
  add_test(NAME page-profile COMMAND ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_page.py $<TARGET_FILE:glow64>)
  set_tests_properties(page-profile PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT
                       "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/pages;WRITE_BUSY_ROM=$<TARGET_FILE:write_busy_rom>")
endif()
