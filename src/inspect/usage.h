// What a command reads and writes, worked out from the RDP's registers.
#pragma once

#include "rdp/state.h"

// The inputs that can reach a pixel in the current modes. One that is selected but multiplied by zero cannot.
typedef struct {
    bool texture, texel1; // either texel, and the second
    bool shade, noise;
    bool memory; // its colour
} mode_usage;

mode_usage mode_usage_of(const rdp_state *state);

// Whether (A - B) * C can be anything but zero.
static inline bool has_product(const rdp_equation *equation) {
    return equation->c != INPUT_ZERO && equation->a != equation->b;
}

typedef struct {
    uint32_t rows, texels; // the latter per row
} load_extent;

load_extent load_extent_of(uint64_t word);

// One bit for each 64 bytes of TMEM.
typedef uint64_t tmem_blocks;

tmem_blocks tmem_sampled(const rdp_state *state, unsigned tile);
tmem_blocks tmem_loaded(const rdp_state *state, uint64_t word);

// The RDP gives each pixel of a 4-bit colour image a whole byte.
static inline unsigned pixel_bytes_of(const rdp_image *image) { return max32(rdp_bytes_of(1, image->size), 1); }

// The rows that the scissor lets a draw reach.
static inline unsigned scissored_height(const rdp_state *state) { return (state->scissor.bottom_right.y + 3) / 4; }
