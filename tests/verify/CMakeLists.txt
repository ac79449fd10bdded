glow64_add_tests(glow64_tools)

foreach(mode host rom)
  add_test(NAME gallery_${mode} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/gallery.sh ${mode} ${PROJECT_SOURCE_DIR}
                                        $<TARGET_FILE:glow64> $<TARGET_FILE:write_checksums>)
  set_tests_properties(gallery_${mode} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
