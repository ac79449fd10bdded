glow64_add_tests(glow64_models)
target_sources(devices_tests PRIVATE ../cartridge.c)
