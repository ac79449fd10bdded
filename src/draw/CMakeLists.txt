if(EXISTS ${PROJECT_SOURCE_DIR}/include/host/libdragon.h)
  glow64_add_folder(glow64_host)
endif()
target_include_directories(glow64_host PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
