target_sources(glow64_models PRIVATE vi.c)

# The scanner is one source, compiled once per instruction set.
function(add_scanner instruction_set)
  set(target glow64_vi_scan_${instruction_set})
  add_library(${target} OBJECT scan.c)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE VI_SCANNER=${target})
  target_compile_options(${target} PRIVATE -fno-math-errno ${ARGN})
  target_sources(glow64_models PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

add_scanner(baseline)
if(GLOW64_AVX2 AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_scanner(avx2 -mavx2)
  add_scanner(avx512 -mavx512bw -mavx512vl -mavx512vbmi -mprefer-vector-width=512)
  set_source_files_properties(vi.c TARGET_DIRECTORY glow64_models PROPERTIES COMPILE_DEFINITIONS VI_HAS_X86_SCANNERS)
endif()
