glow64_add_tests(glow64_models)
target_sources(cpu_tests PRIVATE ../cartridge.c)
