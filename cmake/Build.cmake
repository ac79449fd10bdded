# Options, compiler flags, and the functions that each folder's CMakeLists.txt uses.

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" top_level)
option(GLOW64_TESTS "Build the tests" ${top_level})
option(GLOW64_WERROR "Treat warnings as errors" OFF)
option(GLOW64_FUZZ "Build the fuzzers, with Clang, under ASan and UBSan" OFF)
option(GLOW64_AVX2 "On x86-64, also compile the RDP and the VI for AVX2, and use that where the processor can" ON)
option(GLOW64_AVX512 "With GLOW64_AVX2, likewise for AVX-512" ON)
option(GLOW64_NATIVE "With GLOW64_AVX2, run the CPU's and the RSP's programs as native code" ON)
set(GLOW64_SANITIZE "" CACHE STRING "Sanitizers to build with, as in address,undefined")

if(top_level)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
else()
  # Within another project, build only what it uses, and at full speed whatever its build type.
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
  add_compile_options(-O3)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_C_VISIBILITY_PRESET default)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef
                    -Wwrite-strings -Wvla -Wpointer-arith $<$<BOOL:${GLOW64_WERROR}>:-Werror>)
# The console's arithmetic, on every host: no fused multiply-add, and a signed char.
add_compile_options(-ffp-contract=off -fsigned-char)
add_compile_options($<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)
if(GLOW64_FUZZ)
  set(GLOW64_SANITIZE address,undefined,fuzzer-no-link)
endif()
if(GLOW64_SANITIZE)
  add_compile_options(-fsanitize=${GLOW64_SANITIZE} -fno-sanitize-recover=all -O1 -g1)
  add_link_options(-fsanitize=${GLOW64_SANITIZE})
endif()

if(GLOW64_AVX2 AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(has_avx2 ON)
  set(has_avx512 ${GLOW64_AVX512})
  set(has_native ${GLOW64_NATIVE})
endif()
add_compile_definitions($<$<BOOL:${has_avx2}>:GLOW64_HAS_AVX2> $<$<BOOL:${has_avx512}>:GLOW64_HAS_AVX512>
                        $<$<BOOL:${has_native}>:GLOW64_HAS_NATIVE>)

# Makes the library glow64_<name>, which other projects call glow64::<name>.
function(glow64_library name)
  add_library(glow64_${name} STATIC)
  add_library(glow64::${name} ALIAS glow64_${name})
  set_target_properties(glow64_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(glow64_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()

# Adds every C file of the calling folder, and of the named folders in it, to a target.
function(glow64_add_folder target)
  list(TRANSFORM ARGN APPEND /*.c)
  file(GLOB sources CONFIGURE_DEPENDS *.c ${ARGN})
  target_sources(${target} PRIVATE ${sources})
endfunction()

# Compiles SOURCES into the models once more, as the target `name`, with the OPTIONS of one instruction set.
function(glow64_add_variant name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS")
  add_library(${name} OBJECT ${arg_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${name} PRIVATE ${arg_OPTIONS})
  target_sources(glow64_models PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

# Makes one test program, <folder>_tests, of every C file in the calling folder. Extra arguments are libraries.
function(glow64_add_tests)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  add_executable(${folder}_tests)
  glow64_add_folder(${folder}_tests)
  target_include_directories(${folder}_tests PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${folder}_tests PRIVATE GLOW64_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                     GLOW64_BINARY_DIR="${PROJECT_BINARY_DIR}")
  target_link_libraries(${folder}_tests PRIVATE ${ARGN} cmocka)
  add_test(NAME ${folder} COMMAND ${folder}_tests)
endfunction()
