file(GLOB control CONFIGURE_DEPENDS rdp.c wrap_map.c commands/*.c queue/*.c threads/*.c)
file(GLOB stages CONFIGURE_DEPENDS draw.c execute.c plan.c raster/*.c texture/*.c pixel/*.c memory/*.c)
target_sources(glow64_models PRIVATE ${control})
find_package(Threads REQUIRED)
target_link_libraries(glow64_models PUBLIC Threads::Threads)

# The stages are one source, compiled once per instruction set.
function(add_stages instruction_set)
  set(target glow64_stages_${instruction_set})
  glow64_add_variant(${target} SOURCES ${stages} OPTIONS -fwrapv ${ARGN})
  target_compile_definitions(${target} PRIVATE RDP_INSTRUCTION_SET="${instruction_set}" RDP_STAGES=${target})
endfunction()

# GCC 12 would otherwise rebuild each constant vector from an integer register, inside the loops.
set(x86_options -mbmi -mbmi2 -mpopcnt -fno-tree-slp-vectorize $<$<C_COMPILER_ID:GNU>:-mtune-ctrl=^inter_unit_moves_to_vec>)
add_stages(baseline)
if(has_avx2)
  add_stages(avx2 -mavx2 ${x86_options})
endif()
if(has_avx512)
  add_stages(avx512 -mavx512bw -mavx512vl -mavx512dq -mprefer-vector-width=512 ${x86_options})
endif()
