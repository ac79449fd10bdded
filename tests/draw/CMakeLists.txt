glow64_add_tests(glow64_host m)
