add_library(vi_generator OBJECT cases/generator.c)
target_include_directories(vi_generator PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src
                                               ${PROJECT_SOURCE_DIR}/tests)
add_executable(vi_cases cases/main.c)
target_link_libraries(vi_cases PRIVATE vi_generator)
glow64_add_tests(glow64_models vi_generator deflate m)
