glow64_add_folder(glow64_host)
target_link_libraries(glow64_host PUBLIC lz4 stb)

# These files implement what glow64_libc.h redirects a program to, so they call the C library itself.
file(GLOB sources *.c)
set_source_files_properties(${sources} TARGET_DIRECTORY glow64_host PROPERTIES COMPILE_DEFINITIONS GLOW64_OWN_LIBC)
