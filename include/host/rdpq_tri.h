// Triangles, set up by this project's own arithmetic, on the host and in its ROMs: see docs/accuracy.md.
#pragma once

#include "rdpq.h"

// Where each attribute starts in a vertex's floats. A negative offset leaves the attribute out.
typedef struct rdpq_trifmt_s {
    int pos_offset;   // x, y
    int shade_offset; // r, g, b, a, from 0 to 1
    bool shade_flat;
    int tex_offset; // s, t, 1/w
    rdpq_tile_t tex_tile;
    int tex_mipmaps;
    int z_offset; // from 0 to 1
} rdpq_trifmt_t;

extern const rdpq_trifmt_t TRIFMT_FILL, TRIFMT_SHADE, TRIFMT_TEX, TRIFMT_SHADE_TEX;
extern const rdpq_trifmt_t TRIFMT_ZBUF, TRIFMT_ZBUF_SHADE, TRIFMT_ZBUF_TEX, TRIFMT_ZBUF_SHADE_TEX;

void rdpq_triangle(const rdpq_trifmt_t *format, const float *v1, const float *v2, const float *v3);
