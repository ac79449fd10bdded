# Somebody else's project. It finds an installed glow64, or with -DGLOW64_URL=..., fetches it.
cmake_minimum_required(VERSION 3.18)
project(somebody LANGUAGES C CXX)

if(GLOW64_URL)
  include(FetchContent)
  FetchContent_Declare(glow64 GIT_REPOSITORY ${GLOW64_URL} GIT_TAG main)
  FetchContent_MakeAvailable(glow64)
else()
  find_package(glow64 0.1 REQUIRED)
endif()
enable_testing()
add_custom_target(rom) # a name that glow64 must leave free

add_executable(emulator emulator.c)
target_link_libraries(emulator PRIVATE glow64::models)
add_test(NAME emulator COMMAND emulator)

add_library(effect OBJECT effect.c)
target_compile_definitions(effect PRIVATE main=effect_main)
target_link_libraries(effect PRIVATE glow64::program)
add_executable(player player.cpp $<TARGET_OBJECTS:effect>)
target_link_libraries(player PRIVATE glow64::host)
add_test(NAME player COMMAND player)

glow64_add_test(NAME effect SOURCES effect.c FRAMES 0 2)
