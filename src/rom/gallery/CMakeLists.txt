# The host draws the frames of the self-check, and writes their checksums as a C file for the ROM.
add_executable(write_checksums host/write_checksums.c)
target_include_directories(write_checksums PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(write_checksums PRIVATE glow64_tools)

set(checksums ${PROJECT_BINARY_DIR}/gallery/checksums.c)
add_custom_command(OUTPUT ${checksums}
                   COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/gallery
                   COMMAND write_checksums ${checksums}
                   DEPENDS write_checksums VERBATIM)
add_custom_target(gallery_checksums DEPENDS ${checksums})

# The program needs nothing that the host lacks, so the host's warnings and clang-tidy see it too.
add_library(gallery_on_host OBJECT)
glow64_add_folder(gallery_on_host)
target_include_directories(gallery_on_host PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(gallery_on_host PRIVATE glow64_scenes)
