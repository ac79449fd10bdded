glow64_add_folder(glow64_tools record history page)
glow64_embed(page/inspector.css page/data.js page/picture.js page/history.js page/commands.js page/start.js)
target_link_libraries(glow64_tools PUBLIC m)
