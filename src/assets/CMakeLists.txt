glow64_add_folder(glow64_host)
target_link_libraries(glow64_host PUBLIC lz4 png)
