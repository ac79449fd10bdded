// How textures lie in TMEM.
#pragma once

#include "draw/pieces.h"

enum { GLOW64_ONE_ROW = 2048 };

// libdragon counts YUV's luma only when textures share TMEM.
static inline int glow64_tmem_size(tex_format_t format) {
    return format == FMT_YUV16 ? GLOW64_TMEM_SIZE : glow64_tmem_capacity(format);
}

// Load Block counts rows by adding this, in 1.11 and rounded up, for each 8-byte word.
static inline int glow64_rows_per_word(int words) { return (GLOW64_ONE_ROW + words - 1) / words; }
