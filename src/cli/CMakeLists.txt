add_executable(glow64)
glow64_add_folder(glow64 options rsp)
target_include_directories(glow64 PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(glow64 PRIVATE GLOW64_VERSION="${PROJECT_VERSION}")
target_link_libraries(glow64 PRIVATE glow64_tools)
set_target_properties(glow64 PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_executable(glow64::glow64 ALIAS glow64)

# The programs that it loads call its libdragon, so it holds all of that and exports it.
target_sources(glow64 PRIVATE $<TARGET_OBJECTS:glow64_host>)
target_link_options(glow64 PRIVATE LINKER:--undefined=glow64_access) # and src/checks/hooks.c, which only they call
set_target_properties(glow64 PROPERTIES ENABLE_EXPORTS ON)
