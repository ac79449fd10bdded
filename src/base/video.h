// The video interface's registers, and the picture that they describe.
#pragma once

#include "base/bits.h"

#include <glow64/playback.h>

enum {
    VI_CONTROL,
    VI_ORIGIN,
    VI_WIDTH,
    VI_INTERRUPT_LINE,
    VI_CURRENT_LINE,
    VI_BURST,
    VI_HALF_LINES,
    VI_LINE_LENGTH,
    VI_LEAP,
    VI_HORIZONTAL_RANGE,
    VI_VERTICAL_RANGE,
    VI_VERTICAL_BURST,
    VI_X_SCALE,
    VI_Y_SCALE,
    VI_REGISTER_COUNT,
};

// The bits of VI_CONTROL.
enum {
    VI_32_BITS = 1 << 0,
    VI_ON = 1 << 1,
    VI_GAMMA_DITHER = 1 << 2,
    VI_GAMMA = 1 << 3,
    VI_DIVOT = 1 << 4,
    VI_INTERLACED = 1 << 6,
    VI_SAMPLING = 3 << 8, // below these two values, it antialiases and resamples
    VI_RESAMPLE_ONLY = 2 << 8,
    VI_REPLICATE = 3 << 8,
    VI_DITHER_FILTER = 1 << 16,
};

// In pixels along a line, or half-lines down a field. The end is exclusive.
typedef struct {
    int32_t start, end;
} vi_range;

static inline vi_range vi_range_of(uint32_t value) {
    return (vi_range){.start = bit_field(value, 16, 10), .end = bit_field(value, 0, 10)};
}

// NTSC has 525 half-lines, and PAL 625.
static inline bool glow64_video_is_pal(const uint32_t registers[VI_REGISTER_COUNT]) {
    return bit_field(registers[VI_HALF_LINES], 0, 10) > 550;
}

// All zero if the screen is blank.
glow64_framebuffer glow64_framebuffer_of(const uint32_t registers[VI_REGISTER_COUNT]);
