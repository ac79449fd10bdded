// Seeded random RDP cases, as a capture with one frame per case. Every bit of every register is tried, except those
// that bring in noise or hang the RDP. Registers carry over from case to case, as they do on a console.
#pragma once

#include <stdint.h>
#include <stdio.h>

// The cases draw here.
enum { CASE_MEMORY = 0x10000, CASE_MEMORY_SIZE = 0x10000 };

typedef enum {
    CASES_OF_WORDS, // 16- and 32-bit images
    CASES_OF_BYTES, // writes of single bytes, whose hidden bits are not modelled
} case_family;

void write_cases(FILE *to, case_family family, uint64_t seed, uint32_t count);
