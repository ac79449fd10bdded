// How textures lie in TMEM.
#pragma once

#include <surface.h>

enum { GLOW64_TMEM_SIZE = 4096, GLOW64_ONE_ROW = 2048 };

// Palettes take the upper half, and so do the blue and alpha of RGBA32.
static inline int glow64_tmem_size(tex_format_t format) {
    return format == FMT_RGBA32 || format == FMT_CI4 || format == FMT_CI8 ? GLOW64_TMEM_SIZE / 2 : GLOW64_TMEM_SIZE;
}

// So does YUV's luma, which libdragon counts only when textures share TMEM.
static inline int glow64_shared_tmem_size(tex_format_t format) {
    return format == FMT_YUV16 ? GLOW64_TMEM_SIZE / 2 : glow64_tmem_size(format);
}

// The bytes from one row to the next, in the lower half.
static inline int glow64_tmem_pitch(tex_format_t format, int width) {
    return (TEX_FORMAT_PIX2BYTES(format == FMT_RGBA32 ? FMT_RGBA16 : format, width) + 7) / 8 * 8;
}

// Load Block counts rows by adding this, in 1.11 and rounded up, for each 8-byte word.
static inline int glow64_rows_per_word(int words) { return (GLOW64_ONE_ROW + words - 1) / words; }
