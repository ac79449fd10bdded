glow64_add_folder(glow64_host)
target_sources(glow64_host PRIVATE host/platform.c)
