glow64_add_folder(glow64_models decode blocks)

# The instructions are compiled for the baseline, and on x86-64 twice more. The choice is made at run time.
# SSE4.1 is there because the baseline of x86-64 cannot shuffle bytes, which makes it ten times as slow.
file(GLOB instructions CONFIGURE_DEPENDS execute/*.c)
target_sources(glow64_models PRIVATE ${instructions})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  foreach(extension sse4.1 avx2)
    string(REPLACE . _ variant ${extension})
    add_library(glow64_rsp_${variant} OBJECT ${instructions})
    target_include_directories(glow64_rsp_${variant} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_compile_definitions(glow64_rsp_${variant} PRIVATE RSP_VARIANT=${variant})
    target_compile_options(glow64_rsp_${variant} PRIVATE -m${extension})
    target_sources(glow64_models PRIVATE $<TARGET_OBJECTS:glow64_rsp_${variant}>)
  endforeach()
endif()
