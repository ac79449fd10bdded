# Registers a libdragon program with CTest, as a golden test:
#
#   glow64_add_test(NAME title SOURCES title.c sprites.c
#                   [GOLDENS DIR]       # default: golden/ beside the calling CMakeLists.txt
#                   [FRAMES 0 30-59]    # checked besides those on disk
#                   [ASSETS DIR...]     # default: filesystem/ and assets/ beside the first source
#                   [OPTIONS ...])      # more for `glow64 test`, such as --press Start@10
#
# The program is the MODULE library glow64_test_<NAME>, which takes include folders and definitions like any target.
# Its report goes to glow64-report/<NAME> in the build folder. The target glow64_update rewrites every test's goldens.
function(glow64_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;GOLDENS" "SOURCES;FRAMES;ASSETS;OPTIONS")
  if(NOT arg_NAME OR NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: glow64_add_test(NAME name SOURCES file.c... [GOLDENS dir] [FRAMES ...] [ASSETS ...] "
                        "[OPTIONS ...])")
  endif()
  set(module glow64_test_${arg_NAME})
  add_library(${module} MODULE ${arg_SOURCES})
  target_link_libraries(${module} PRIVATE glow64::program)
  set_target_properties(${module} PROPERTIES PREFIX "" C_VISIBILITY_PRESET default)

  if(NOT arg_GOLDENS)
    set(arg_GOLDENS golden)
  endif()
  if(NOT arg_ASSETS)
    list(GET arg_SOURCES 0 first)
    get_filename_component(first "${first}" ABSOLUTE)
    get_filename_component(beside "${first}" DIRECTORY)
    foreach(folder filesystem assets)
      if(IS_DIRECTORY "${beside}/${folder}")
        list(APPEND arg_ASSETS "${beside}/${folder}")
      endif()
    endforeach()
  endif()
  list(TRANSFORM arg_ASSETS PREPEND --assets=)
  list(TRANSFORM arg_FRAMES PREPEND --frames=)
  set(command $<TARGET_FILE:glow64::glow64> test $<TARGET_FILE:${module}> --name ${arg_NAME} --goldens "${arg_GOLDENS}"
              --report "${CMAKE_CURRENT_BINARY_DIR}/glow64-report/${arg_NAME}"
              ${arg_FRAMES} ${arg_ASSETS} ${arg_OPTIONS})
  add_test(NAME ${arg_NAME} COMMAND ${command} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  add_dependencies(${module} glow64::glow64)

  add_custom_target(glow64_update_${arg_NAME} COMMAND ${command} --update
                    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
  add_dependencies(glow64_update_${arg_NAME} ${module})
  if(NOT TARGET glow64_update)
    add_custom_target(glow64_update)
  endif()
  add_dependencies(glow64_update glow64_update_${arg_NAME})
endfunction()
