glow64_add_tests(glow64_models)
target_sources(diagnosis_tests PRIVATE ../cartridge.c)
