// Triangle set-up, in the RDP's own number formats.
#pragma once

#include "draw.h"

// The lowest bits of a triangle's opcode say which coefficients follow its edges.
enum { GLOW64_TRIANGLE_DEPTH = 1, GLOW64_TRIANGLE_TEXTURE = 2, GLOW64_TRIANGLE_SHADE = 4, GLOW64_TRIANGLE_OPCODE = 8 };

typedef struct {
    int32_t x, y;       // s12.2 pixels
    int32_t shade[4];   // red, green, blue and alpha, 0 to 255
    int32_t texture[3]; // s/w and t/w in s10.5 texels; 1/w in 0.15
    int32_t z;          // 0.15
} glow64_vertex;

typedef struct {
    uint32_t opcode;
    int size;
    uint32_t words[8 + 16 + 16 + 4]; // edges, shade, texture, depth; the first word lacks the opcode
} glow64_triangle;

// Quarter pixels, clamped to the range that rdpq_triangle documents.
static inline int32_t glow64_vertex_position(int64_t quarters) {
    return quarters < -4096 * 4 ? -4096 * 4 : quarters > 4095 * 4 ? 4095 * 4 : (int32_t)quarters;
}

// A vertex's weight is its 1/w over that of the triangle's nearest vertex, in 0.16.
enum { GLOW64_NEAREST_WEIGHT = 0xFFFF };

// `s` and `t` are s10.5 texels.
static inline void glow64_vertex_set_texture(glow64_vertex *vertex, int32_t s, int32_t t, int32_t weight) {
    vertex->texture[0] = (int32_t)((int64_t)s * weight >> 16);
    vertex->texture[1] = (int32_t)((int64_t)t * weight >> 16);
    vertex->texture[2] = weight >> 1;
}

// Draws these vertices, in any order, unless they enclose no area. Of `format`'s offsets, only the signs are read.
void glow64_triangle_draw(const rdpq_trifmt_t *format, const glow64_vertex vertices[3]);

// Queues the command, and tells libdragon which later changes need a sync.
void glow64_triangle_queue(const glow64_triangle *command);
