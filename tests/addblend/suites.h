#pragma once

// Returns how many failed.
int run_sprite_tests(void);
