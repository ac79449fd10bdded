glow64_add_folder(glow64_tools)
target_link_libraries(glow64_tools PUBLIC ${CMAKE_DL_LIBS})
