# `cmake --build build --target rom` makes the gallery, glow64.z64, with the libdragon that $N64_INST names then.
if(NOT TARGET glow64_checksums)
  return()
endif()
file(GLOB gallery_sources CONFIGURE_DEPENDS gallery/*.c ${PROJECT_SOURCE_DIR}/scenes/*.c)
set(checksums ${PROJECT_BINARY_DIR}/gallery/checksums.c)
add_custom_command(OUTPUT ${checksums}
                   COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/gallery
                   COMMAND glow64_checksums ${checksums}
                   DEPENDS glow64_checksums VERBATIM)
add_custom_target(rom
                  COMMAND ${PROJECT_SOURCE_DIR}/scripts/rom ${gallery_sources} ${checksums}
                          -I ${PROJECT_SOURCE_DIR}/scenes -I ${PROJECT_SOURCE_DIR}/src -o ${PROJECT_BINARY_DIR}/glow64.z64
                  DEPENDS ${checksums} COMMENT "Building glow64.z64" VERBATIM USES_TERMINAL)
