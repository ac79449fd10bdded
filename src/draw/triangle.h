// Triangle set-up, in the RDP's own number formats.
#pragma once

#include "draw.h"

typedef struct {
    int32_t x, y;       // s12.2 pixels
    int32_t shade[4];   // red, green, blue and alpha, 0 to 255
    int32_t texture[4]; // s/w and t/w in s10.5 texels; 1/w in 0.15; and 0
    int32_t z;          // 0.15
} glow64_vertex;

// In quarter pixels: the range that rdpq_triangle documents.
enum { GLOW64_LEAST_POSITION = -4096 * 4, GLOW64_MOST_POSITION = 4095 * 4 };

// A vertex's weight is its 1/w over that of the triangle's nearest vertex, in 0.16.
enum { GLOW64_NEAREST_WEIGHT = 0xFFFF };

// `s` and `t` are s10.5 texels, within 16 bits.
static inline void glow64_vertex_set_texture(glow64_vertex *vertex, int32_t s, int32_t t, int32_t weight) {
    vertex->texture[0] = s * weight >> 16;
    vertex->texture[1] = t * weight >> 16;
    vertex->texture[2] = weight >> 1;
    vertex->texture[3] = 0;
}

// Draws these vertices, in any order, unless they enclose no area. Of `format`'s offsets, only the signs are read.
void glow64_triangle_draw(const rdpq_trifmt_t *format, const glow64_vertex vertices[3]);

enum { GLOW64_MOST_TRIANGLE_WORDS = 44 }; // of 32 bits

// Writes the commands for a triangle of every three vertices in a row, and returns their end.
uint64_t *glow64_triangle_strip(const rdpq_trifmt_t *format, const glow64_vertex *vertices, int count, uint64_t *out);
