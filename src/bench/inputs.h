// The inputs that the benchmark makes for itself. The display list, the capture and the ROM all draw a field of
// filtered, translucent sprites at 320x240.
#pragma once

#include "base/video.h"

#include <glow64/rdram.h>

#include <stdio.h>

typedef struct {
    uint64_t *words; // the caller frees it
    size_t count;
} glow64_display_list;

// The lists sample a texture, which glow64_bench_texture puts in place.
glow64_display_list glow64_bench_display_list(unsigned sprites, unsigned frame);
void glow64_bench_texture(glow64_rdram *rdram);

void glow64_bench_capture(FILE *to, unsigned sprites, unsigned frames);
// Without libdragon: its CPU sums some memory, starts the RDP and waits for the next field, for ever.
void glow64_bench_rom(FILE *to, unsigned sprites);
// A loop that scales and clamps DMEM with the vector unit.
void glow64_bench_microcode(FILE *to, uint32_t turns);

extern const char glow64_program_sprites_c[];

// NTSC, 16 bits, 320x240.
extern const uint32_t glow64_bench_video[VI_REGISTER_COUNT];
