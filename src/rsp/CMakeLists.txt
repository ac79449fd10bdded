glow64_add_folder(glow64_models decode blocks)

# The instructions are compiled for the baseline, and on x86-64 twice more. The choice is made at run time.
# SSE4.1 is there because the baseline of x86-64 cannot shuffle bytes, which makes it ten times as slow.
file(GLOB instructions CONFIGURE_DEPENDS execute/*.c)
target_sources(glow64_models PRIVATE ${instructions})
target_sources(glow64_models PRIVATE native/native.c native/shortcuts.c native/translate.c)
# With GCC, the vector registers from `first_slot` to `last_slot` are native/stencil.h's slots.
function(add_stencils instruction_set first_slot last_slot)
  foreach(number RANGE ${first_slot} ${last_slot})
    list(APPEND ARGN $<$<C_COMPILER_ID:GNU>:-ffixed-xmm${number}>)
  endforeach()
  glow64_add_stencils(rsp_stencils_${instruction_set} OPTIONS ${ARGN}
                      SOURCES native/stencils.c execute/arithmetic.c execute/divide.c execute/multiply.c execute/transfer.c)
endfunction()
if(has_native)
  add_stencils(avx2 13 15)
endif()
if(has_native AND has_avx512)
  add_stencils(avx512 16 31 -mavx512bw -mavx512vl)
endif()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  foreach(extension sse4.1 avx2)
    string(REPLACE . _ variant ${extension})
    glow64_add_variant(glow64_rsp_${variant} SOURCES ${instructions} OPTIONS -DRSP_VARIANT=${variant} -m${extension})
  endforeach()
endif()
