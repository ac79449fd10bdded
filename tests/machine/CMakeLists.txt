glow64_add_tests(glow64_models)
add_subdirectory(devices)
add_subdirectory(diagnosis)
add_subdirectory(clock)
