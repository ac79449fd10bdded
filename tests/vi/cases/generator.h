// Seeded random cases for the video interface: a capture with one field per case.
#pragma once

#include <stdint.h>
#include <stdio.h>

void write_vi_cases(FILE *to, uint64_t seed, uint32_t count);
