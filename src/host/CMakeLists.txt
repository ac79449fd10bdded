glow64_add_folder(glow64_host assets memory rdpq system)
target_link_libraries(glow64_host PUBLIC deflate lz4 stb)

# These files implement what glow64_libc.h and glow64_order.h redirect a program to.
file(GLOB_RECURSE sources *.c)
set_source_files_properties(${sources} TARGET_DIRECTORY glow64_host PROPERTIES COMPILE_DEFINITIONS GLOW64_IMPLEMENTATION)
