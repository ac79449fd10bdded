# `cmake --build build --target rom` makes the gallery, glow64.z64, with the libdragon that $N64_INST names then.
add_subdirectory(gallery)
if(NOT top_level AND NOT GLOW64_TESTS)
  return() # a game that includes this project is likely to have a `rom` target of its own
endif()
set(scenes ${PROJECT_SOURCE_DIR}/scenes)
file(GLOB sources CONFIGURE_DEPENDS gallery/*.c ${scenes}/*.c ${scenes}/effects/*.c)
add_custom_target(rom
                  COMMAND glow64 rom ${sources} ${PROJECT_BINARY_DIR}/gallery/checksums.c
                          -I ${scenes} -I ${PROJECT_SOURCE_DIR}/src -I ${CMAKE_CURRENT_SOURCE_DIR}/gallery
                          -o ${PROJECT_BINARY_DIR}/glow64.z64
                  COMMENT "Building glow64.z64" VERBATIM USES_TERMINAL)
add_dependencies(rom gallery_checksums)
