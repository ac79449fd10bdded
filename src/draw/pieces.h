// Cuts a picture into pieces that fit TMEM, and loads one after another.
#pragma once

#include <libdragon.h>

// Texels along one axis; `end` is exclusive.
typedef struct {
    int start, end;
} glow64_span;

typedef struct {
    const surface_t *surface;
    glow64_span s, t; // the crop
    rdpq_tile_t tile;
    bool filtering; // which reads a texel's neighbours, so a texel more is loaded on each side of a cut
    // Keeps two faults: the texels above and left of a crop are loaded too, and some RGBA32 rows have pairs swapped.
    bool as_libdragon;
    void (*draw)(const void *context, glow64_span s, glow64_span t); // a piece, which has just been loaded
    const void *context;
} glow64_pieces;

// Returns how many there were.
int glow64_pieces_draw(const glow64_pieces *picture);

// The texels that a blit's parameters select along one axis, where a size of 0 is the surface's.
static inline glow64_span glow64_crop(int start, int size, int surface_size) {
    return (glow64_span){start, start + (size ? size : surface_size)};
}
