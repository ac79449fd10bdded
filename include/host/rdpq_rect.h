// Rectangles, whose far edges are exclusive in every mode. Arguments may be integers or floats: the macros pass on
// positions in quarters of a pixel, texture coordinates in 32nds of a texel, and steps in 1024ths.
#pragma once

#include "rdpq.h"

#define GLOW64_CORNERS(x0, y0, x1, y1) 4 * (x0), 4 * (y0), 4 * (x1), 4 * (y1)

void glow64_fill_rectangle(int32_t x0, int32_t y0, int32_t x1, int32_t y1);
#define rdpq_fill_rectangle(x0, y0, x1, y1) glow64_fill_rectangle(GLOW64_CORNERS(x0, y0, x1, y1))

void glow64_texture_rectangle(rdpq_tile_t tile, int32_t x0, int32_t y0, int32_t x1, int32_t y1, int32_t s, int32_t t);
#define rdpq_texture_rectangle(tile, x0, y0, x1, y1, s, t)                                                             \
    glow64_texture_rectangle(tile, GLOW64_CORNERS(x0, y0, x1, y1), 32 * (s), 32 * (t))

void glow64_texture_rectangle_scaled(rdpq_tile_t tile, int32_t x0, int32_t y0, int32_t x1, int32_t y1, int32_t s0,
                                     int32_t t0, int32_t s1, int32_t t1);
#define rdpq_texture_rectangle_scaled(tile, x0, y0, x1, y1, s0, t0, s1, t1)                                            \
    glow64_texture_rectangle_scaled(tile, GLOW64_CORNERS(x0, y0, x1, y1), 32 * (s0), 32 * (t0), 32 * (s1), 32 * (t1))

// These two are not clipped. With `flip`, s runs down the screen and t across it.
void glow64_texture_rectangle_raw(bool flip, rdpq_tile_t tile, int32_t x0, int32_t y0, int32_t x1, int32_t y1,
                                  int32_t s, int32_t t, int32_t ds, int32_t dt);
#define rdpq_texture_rectangle_raw(tile, x0, y0, x1, y1, s, t, dsdx, dtdy)                                             \
    glow64_texture_rectangle_raw(false, tile, GLOW64_CORNERS(x0, y0, x1, y1), 32 * (s), 32 * (t), 1024 * (dsdx),       \
                                 1024 * (dtdy))
#define rdpq_texture_rectangle_flip_raw(tile, x0, y0, x1, y1, s, t, dsdy, dtdx)                                        \
    glow64_texture_rectangle_raw(true, tile, GLOW64_CORNERS(x0, y0, x1, y1), 32 * (s), 32 * (t), 1024 * (dsdy),        \
                                 1024 * (dtdx))
