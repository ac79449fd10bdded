glow64_add_folder(glow64_host assets memory rdpq system)
target_link_libraries(glow64_host PUBLIC m ${CMAKE_DL_LIBS})
# A checked program's floats trap, so no operation may be done before it is known to be needed.
target_compile_options(glow64_host PRIVATE -ftrapping-math $<$<C_COMPILER_ID:Clang>:-Wno-unsupported-floating-point-opt>)

# These files implement what glow64_libc.h and glow64_order.h redirect a program to.
file(GLOB_RECURSE sources *.c ../assets/*.c)
set_source_files_properties(${sources} TARGET_DIRECTORY glow64_host PROPERTIES COMPILE_DEFINITIONS GLOW64_IMPLEMENTATION)
