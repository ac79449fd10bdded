glow64_add_folder(glow64_models decode blocks)

# The instructions are compiled for the baseline, and on x86-64 twice more. The choice is made at run time.
# SSE4.1 is there because the baseline of x86-64 cannot shuffle bytes, which makes it ten times as slow.
file(GLOB instructions CONFIGURE_DEPENDS execute/*.c)
target_sources(glow64_models PRIVATE ${instructions})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  foreach(extension sse4.1 avx2)
    string(REPLACE . _ variant ${extension})
    glow64_add_variant(glow64_rsp_${variant} SOURCES ${instructions} OPTIONS -DRSP_VARIANT=${variant} -m${extension})
  endforeach()
endif()
