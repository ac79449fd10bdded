// The RDP's triangle command, and its way into libdragon's queue.
#pragma once

#include <libdragon.h>

// The lowest bits of the opcode say which coefficients follow the edges.
enum { GLOW64_TRIANGLE_DEPTH = 1, GLOW64_TRIANGLE_TEXTURE = 2, GLOW64_TRIANGLE_SHADE = 4, GLOW64_TRIANGLE_OPCODE = 8 };
enum { GLOW64_EDGE_WORDS = 8, GLOW64_PLANE_WORDS = 16, GLOW64_DEPTH_WORDS = 4 };
enum { GLOW64_MAJOR_IS_LEFT = 1 << 23 }; // in the first word

// An attribute's value where the major edge starts, and its change along x, down that edge, and along y. All s15.16.
typedef struct {
    uint32_t start, dx, de, dy;
} glow64_plane;

// Two attributes share a word: their integer halves go in one, and their fractions four words later.
static inline void glow64_write_pair(uint32_t *out, uint32_t first, uint32_t second) {
    out[0] = (first & 0xFFFF0000) | second >> 16;
    out[4] = first << 16 | (second & 0xFFFF);
}

// Shade and texture coefficients hold four attributes each: two from their first word on, and two from their second.
static inline void glow64_write_planes(uint32_t *out, glow64_plane first, glow64_plane second) {
    glow64_write_pair(out, first.start, second.start);
    glow64_write_pair(out + 2, first.dx, second.dx);
    glow64_write_pair(out + 8, first.de, second.de);
    glow64_write_pair(out + 10, first.dy, second.dy);
}

// Queues the command, whose first word lacks the opcode, and tells libdragon which later changes need a sync.
void glow64_triangle_queue(uint32_t opcode, const uint32_t *words, int count);
