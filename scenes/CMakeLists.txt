file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
target_sources(glow64_scenes PRIVATE ${sources})
# Line numbers, and a return address for every call, let `glow64 inspect` name the source of a draw.
target_compile_options(glow64_scenes PRIVATE -g1 -fno-optimize-sibling-calls)
