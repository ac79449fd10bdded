glow64_add_folder(glow64_models)

# Compiles SOURCES into one object file of stencils, whose bytes become the models' `const char glow64_<name>[]`.
# Whatever the build type, stencils need their tail calls, and no instrumentation.
function(glow64_add_stencils name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS")
  set(parts glow64_${name}_parts)
  add_library(${parts} OBJECT ${arg_SOURCES})
  set_target_properties(${parts} PROPERTIES POSITION_INDEPENDENT_CODE OFF INTERPROCEDURAL_OPTIMIZATION OFF)
  target_include_directories(${parts} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(
    ${parts} PRIVATE -DSTENCILS -march=x86-64 -mno-avx512f -mavx2 -mbmi -mbmi2 -mlzcnt -mmovbe ${arg_OPTIONS}
    -ffunction-sections -fomit-frame-pointer -fno-math-errno -fno-jump-tables -fno-pic -fno-pie -fno-lto -g0
    -fno-sanitize=all -fno-stack-protector -fcf-protection=none -fno-asynchronous-unwind-tables
    # Each compiler has its own way to make a rare exit one conditional jump.
    "$<IF:$<C_COMPILER_ID:GNU>,-O2;-fno-ipa-icf;-fno-align-jumps;-fno-align-labels;-fno-align-loops,-Os>")

  set(script ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  add_custom_command(OUTPUT ${name}.c
                     COMMAND ${CMAKE_LINKER} -r -o ${name}.o $<TARGET_OBJECTS:${parts}>
                     COMMAND ${CMAKE_COMMAND} -Dfile=${name}.o -Dsymbol=glow64_${name} -Doutput=${name}.c -P ${script}
                     COMMAND ${CMAKE_COMMAND} -E touch ${name}.c
                     DEPENDS ${parts} $<TARGET_OBJECTS:${parts}> ${script}
                     COMMAND_EXPAND_LISTS VERBATIM)
  glow64_add_variant(glow64_${name} SOURCES ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
endfunction()
