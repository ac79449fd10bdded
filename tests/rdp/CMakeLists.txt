add_library(rdp_generator OBJECT cases/generator.c)
target_include_directories(rdp_generator PUBLIC ${PROJECT_SOURCE_DIR}/src)
add_executable(rdp_cases cases/main.c)
target_link_libraries(rdp_cases PRIVATE rdp_generator)
