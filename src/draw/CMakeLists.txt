glow64_add_folder(glow64_host)
target_include_directories(glow64_host PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
