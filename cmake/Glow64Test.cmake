# Registers a libdragon program with CTest, as a golden test:
#
#   glow64_add_test(NAME title SOURCES title.c sprites.c
#                   [GOLDENS DIR]       # default: golden/ beside the calling CMakeLists.txt
#                   [FRAMES 0 30-59]    # checked besides those on disk
#                   [ASSETS DIR...]     # default: filesystem/ and assets/ beside the first source
#                   [OPTIONS ...])      # more for `glow64 test`, such as --press Start@10
#
# `glow64 test` builds the program when the test runs: as a ROM where libdragon is installed, and otherwise for the host.
# It takes its include folders and definitions from the target glow64_test_<NAME>, which is not itself built.
# Its report goes to glow64-report/<NAME> in the build folder. The target glow64_update rewrites every test's goldens.
function(glow64_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;GOLDENS" "SOURCES;FRAMES;ASSETS;OPTIONS")
  if(NOT arg_NAME OR NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: glow64_add_test(NAME name SOURCES file.c... [GOLDENS dir] [FRAMES ...] [ASSETS ...] "
                        "[OPTIONS ...])")
  endif()
  set(module glow64_test_${arg_NAME})
  add_library(${module} MODULE EXCLUDE_FROM_ALL ${arg_SOURCES})
  target_link_libraries(${module} PRIVATE glow64::program)
  set_target_properties(${module} PROPERTIES PREFIX "" C_VISIBILITY_PRESET default LINKER_LANGUAGE C)

  if(NOT arg_GOLDENS)
    set(arg_GOLDENS golden)
  endif()
  list(FILTER arg_SOURCES EXCLUDE REGEX "\\.(h|hpp|inc)$")
  list(POP_FRONT arg_SOURCES first)
  list(TRANSFORM arg_SOURCES PREPEND --with=)
  list(TRANSFORM arg_ASSETS PREPEND --assets=)
  list(TRANSFORM arg_FRAMES PREPEND --frames=)
  set(folders "$<FILTER:$<TARGET_PROPERTY:${module},INCLUDE_DIRECTORIES>,EXCLUDE,/include/host$>")
  set(defines "$<TARGET_PROPERTY:${module},COMPILE_DEFINITIONS>")
  set(command $<TARGET_FILE:glow64::glow64> test ${first} ${arg_SOURCES} --name ${arg_NAME} --goldens "${arg_GOLDENS}"
              --report "${CMAKE_CURRENT_BINARY_DIR}/glow64-report/${arg_NAME}"
              "-I$<JOIN:${folders},$<SEMICOLON>-I>" "-D$<JOIN:N64$<SEMICOLON>${defines},$<SEMICOLON>-D>"
              ${arg_FRAMES} ${arg_ASSETS} ${arg_OPTIONS})
  add_test(NAME ${arg_NAME} COMMAND ${command} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMAND_EXPAND_LISTS)

  if(NOT TARGET glow64_for_tests)
    add_custom_target(glow64_for_tests ALL)
    add_dependencies(glow64_for_tests glow64::glow64)
  endif()
  add_custom_target(glow64_update_${arg_NAME} COMMAND ${command} --update
                    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM COMMAND_EXPAND_LISTS)
  add_dependencies(glow64_update_${arg_NAME} glow64_for_tests)
  if(NOT TARGET glow64_update)
    add_custom_target(glow64_update)
  endif()
  add_dependencies(glow64_update glow64_update_${arg_NAME})
endfunction()

# Has glow64 compile every loadable library that links glow64::program, so that the host can check it.
function(glow64_check_programs_in folder)
  get_property(launcher GLOBAL PROPERTY GLOW64_PROGRAM_FILE)
  get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(libraries ${target} LINK_LIBRARIES)
    get_target_property(type ${target} TYPE)
    if("glow64::program" IN_LIST libraries AND type MATCHES "MODULE|SHARED")
      set_property(TARGET ${target} PROPERTY C_COMPILER_LAUNCHER ${CMAKE_CROSSCOMPILING_EMULATOR} "${launcher}" compile)
      if(TARGET glow64)
        add_dependencies(${target} glow64)
      endif()
    endif()
  endforeach()
  get_property(folders DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(below IN LISTS folders)
    glow64_check_programs_in("${below}")
  endforeach()
endfunction()

if(TARGET glow64::glow64)
  get_target_property(glow64_program_file glow64::glow64 LOCATION)
else()
  set(glow64_program_file "${PROJECT_BINARY_DIR}/glow64") # which is about to be built
endif()
set_property(GLOBAL PROPERTY GLOW64_PROGRAM_FILE "${glow64_program_file}")
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL glow64_check_programs_in "${CMAKE_SOURCE_DIR}")
