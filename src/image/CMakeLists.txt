file(GLOB io CONFIGURE_DEPENDS ../io/*.c)
target_sources(glow64_host PRIVATE ${io})
glow64_add_folder(glow64_tools)
target_link_libraries(glow64_tools PRIVATE deflate stb)
