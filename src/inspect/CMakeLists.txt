glow64_add_folder(glow64_tools)
glow64_embed(inspector.css inspector.js)
target_link_libraries(glow64_tools PUBLIC m ${CMAKE_DL_LIBS})
