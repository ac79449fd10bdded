option(GLOW64_AVX2 "On x86-64, also compile the RDP's stages for AVX2, and use them where the processor can" ON)

file(GLOB control CONFIGURE_DEPENDS rdp.c wrap_map.c commands/*.c queue/*.c threads/*.c)
file(GLOB stages CONFIGURE_DEPENDS draw.c execute.c plan.c window.c raster/*.c texture/*.c pixel/*.c)
target_sources(glow64_models PRIVATE ${control})
find_package(Threads REQUIRED)
target_link_libraries(glow64_models PUBLIC Threads::Threads)

# The stages are one source, compiled once per instruction set.
function(add_stages instruction_set)
  set(target glow64_stages_${instruction_set})
  add_library(${target} OBJECT ${stages})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE RDP_INSTRUCTION_SET="${instruction_set}" RDP_STAGES=${target})
  target_compile_options(${target} PRIVATE -fwrapv ${ARGN})
  target_sources(glow64_models PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

add_stages(baseline)
if(GLOW64_AVX2 AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # GCC 12 would otherwise rebuild each constant vector from an integer register, inside the loops.
  add_stages(avx2 -mavx2 -mbmi -mbmi2 -fno-tree-slp-vectorize $<$<C_COMPILER_ID:GNU>:-mtune-ctrl=^inter_unit_moves_to_vec>)
  set_source_files_properties(rdp.c TARGET_DIRECTORY glow64_models PROPERTIES COMPILE_DEFINITIONS RDP_HAS_AVX2)
endif()
