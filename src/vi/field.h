// The registers, decoded into where a field's pixels come from and what is done to them.
#pragma once

#include <glow64/vi.h>

// Positions in the framebuffer are u.10 fixed point, of which resampling uses the top five bits of the fraction.
enum { VI_FRACTION_BITS = 10, VI_WEIGHT_BITS = 5, VI_WHOLE_WEIGHT = 1 << VI_WEIGHT_BITS };
static inline uint32_t vi_pixel_at(uint32_t position) { return position >> VI_FRACTION_BITS; }
static inline uint32_t vi_weight_at(uint32_t position) {
    return (position >> (VI_FRACTION_BITS - VI_WEIGHT_BITS)) % VI_WHOLE_WEIGHT;
}

// The screen's columns or rows from `first` to before `end`, and the framebuffer's position at each.
typedef struct {
    int32_t first, end;
    uint32_t start, step;
} vi_axis;

typedef struct {
    const glow64_rdram *rdram;
    uint32_t memory_start, memory_end; // what lies outside reads as zero
    uint32_t origin, width;            // in pixels, from the start of memory and from one row to the next
    bool is_32_bits;
    bool antialias, dither_filter, divot, resample, gamma, gamma_dither;
    vi_axis x, y;
    uint32_t seed;
} vi_field;

// Draws the rows and columns that the field covers, which must be some. `stride` bytes lead from a row to the next.
typedef void vi_scanner(const vi_field *field, uint8_t *rgb, size_t stride);

// One source, compiled for each instruction set.
vi_scanner glow64_vi_scan_baseline, glow64_vi_scan_avx2, glow64_vi_scan_avx512;

// The scanners that this processor can run, the fastest first. NULL ends them.
enum { VI_MOST_SCANNERS = 3 };
void glow64_vi_scanners(vi_scanner *scanners[VI_MOST_SCANNERS + 1]);
void glow64_vi_draw_field_with(vi_scanner *scan, const glow64_vi_desc *desc, uint8_t *rgb);
