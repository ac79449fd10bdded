// Cuts a picture into pieces that fit TMEM, and loads one after another.
#pragma once

#include <libdragon.h>

enum { GLOW64_TMEM_SIZE = 4096 };

// The bytes that a texture may take. Palettes have the upper half, and so do RGBA32's blue and alpha, and YUV's luma.
static inline int glow64_tmem_capacity(tex_format_t format) {
    bool half = format == FMT_RGBA32 || format == FMT_YUV16 || format == FMT_CI4 || format == FMT_CI8;
    return half ? GLOW64_TMEM_SIZE / 2 : GLOW64_TMEM_SIZE;
}

// The bytes from one row to the next, in the lower half. Rows are padded to 8 bytes.
static inline int glow64_tmem_pitch(tex_format_t format, int width) {
    int bits = TEX_FORMAT_BITDEPTH(format);
    return (width * (bits == 32 ? 16 : bits) + 63) / 64 * 8;
}

// Texels along one axis; `end` is exclusive.
typedef struct {
    int start, end;
} glow64_texel_range;

typedef struct {
    const surface_t *surface;
    glow64_texel_range s, t; // the crop
    rdpq_tile_t tile;
    bool filtering; // which reads a texel's neighbours, so a texel more is loaded on each side of a cut
    // Keeps two faults: the texels above and left of a crop are loaded too, and some RGBA32 rows have pairs swapped.
    bool as_libdragon;
    void (*draw)(const void *context, glow64_texel_range s,
                 glow64_texel_range t); // a piece, which has just been loaded
    const void *context;
} glow64_pieces;

// How many rows of these columns TMEM holds.
int glow64_rows_that_fit(tex_format_t format, glow64_texel_range s);

// Returns how many there were.
int glow64_pieces_draw(const glow64_pieces *picture);

// The texels that a blit's parameters select along one axis, where a size of 0 is the surface's.
static inline glow64_texel_range glow64_crop(int start, int size, int surface_size) {
    return (glow64_texel_range){start, start + (size ? size : surface_size)};
}
