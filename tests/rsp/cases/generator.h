// Seeded random microcode, with the memories that it starts from.
#pragma once

#include <glow64/rsp.h>

enum { CASE_RDRAM_SIZE = 0x2000 };

typedef struct {
    uint8_t imem[GLOW64_RSP_MEMORY_SIZE], dmem[GLOW64_RSP_MEMORY_SIZE], rdram[CASE_RDRAM_SIZE];
    bool is_timed; // it has no DMA, whose time is a setting
} rsp_case;

// The program ends by storing every register in DMEM.
void make_case(rsp_case *made, uint64_t seed, uint32_t index);

// What a case left, as a line of fixtures/rsp/cases.crc.
typedef struct {
    char text[80];
} case_line;
case_line describe_case(const rsp_case *finished, uint32_t index, uint64_t cycles);
