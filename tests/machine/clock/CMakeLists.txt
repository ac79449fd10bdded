glow64_add_tests(glow64_models)
target_sources(clock_tests PRIVATE ../cartridge.c)
