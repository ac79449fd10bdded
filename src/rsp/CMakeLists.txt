glow64_add_folder(glow64_models)

# The instructions are compiled for the baseline, and on x86-64 once more for AVX2. The choice is made at run time.
file(GLOB instructions CONFIGURE_DEPENDS execute/*.c)
target_sources(glow64_models PRIVATE ${instructions})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  add_library(glow64_rsp_avx2 OBJECT ${instructions})
  target_include_directories(glow64_rsp_avx2 PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(glow64_rsp_avx2 PRIVATE RSP_VARIANT=avx2)
  target_compile_options(glow64_rsp_avx2 PRIVATE -mavx2)
  target_sources(glow64_models PRIVATE $<TARGET_OBJECTS:glow64_rsp_avx2>)
endif()
