glow64_add_folder(glow64_models decode blocks)

# The interpreter's vector instructions are compiled for the baseline, and on x86-64 for SSE4.1 too, because there the
# baseline cannot shuffle bytes, which makes it ten times as slow. The choice is made at run time.
file(GLOB instructions CONFIGURE_DEPENDS execute/*.c)
target_sources(glow64_models PRIVATE ${instructions} native/native.c native/shortcuts.c native/translate.c)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  glow64_add_variant(glow64_rsp_sse4_1 SOURCES ${instructions} OPTIONS -DRSP_VARIANT=sse4_1 -msse4.1)
endif()

# With GCC, the vector registers from `first_slot` to `last_slot` are native/stencil.h's slots.
function(add_stencils instruction_set first_slot last_slot)
  foreach(number RANGE ${first_slot} ${last_slot})
    list(APPEND ARGN $<$<C_COMPILER_ID:GNU>:-ffixed-xmm${number}>)
  endforeach()
  list(FILTER instructions EXCLUDE REGEX "/table\\.c$")
  glow64_add_stencils(rsp_stencils_${instruction_set} SOURCES native/stencils.c ${instructions} OPTIONS ${ARGN})
endfunction()
if(has_native)
  add_stencils(avx2 13 15)
endif()
if(has_native AND has_avx512)
  add_stencils(avx512 16 31 -mavx512f -mavx512bw -mavx512vl)
endif()
