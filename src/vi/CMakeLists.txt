target_sources(glow64_models PRIVATE vi.c)

# The scanner is one source, compiled once per instruction set.
function(add_scanner instruction_set)
  glow64_add_variant(glow64_vi_scan_${instruction_set} SOURCES scan.c
                     OPTIONS -DVI_SCANNER=glow64_vi_scan_${instruction_set} -fno-math-errno ${ARGN})
endfunction()

add_scanner(baseline)
if(has_avx2)
  add_scanner(avx2 -mavx2)
endif()
if(has_avx512)
  add_scanner(avx512 -mavx512bw -mavx512vl -mavx512vbmi -mprefer-vector-width=512)
endif()
