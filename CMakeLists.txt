cmake_minimum_required(VERSION 3.19)
project(glow64 VERSION 0.2.0 LANGUAGES C DESCRIPTION "A bit-exact model of the Nintendo 64's RDP and RSP")

include(cmake/Build.cmake)
include(cmake/Embed.cmake)

glow64_library(models) # RDRAM, RDP, RSP, VI, machine and capture player: what an emulator embeds
glow64_library(host)   # libdragon's API on those models, and addblend
glow64_library(scenes) # the built-in scenes
glow64_library(tools)  # pictures, goldens, the inspector: what the commands are made of
set_target_properties(glow64_models PROPERTIES OUTPUT_NAME glow64)
target_include_directories(glow64_host PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/host>)
target_include_directories(glow64_scenes PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/scenes>)
target_link_libraries(glow64_host PUBLIC glow64_models)
target_link_libraries(glow64_scenes PUBLIC glow64_host)
target_link_libraries(glow64_tools PUBLIC glow64_scenes)

# In the order that data flows.
foreach(folder base native rdp rsp vi capture symbols machine io draw runtime addblend order assets host checks process build script play validate hazards image render inspect profile golden verify
               bench cli rom)
  add_subdirectory(src/${folder})
endforeach()
add_subdirectory(scenes)

if(GLOW64_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(top_level)
  include(cmake/Install.cmake)
endif()
