// What the registers imply: which stages a primitive needs, and what it shares with other pixels.
#pragma once

#include "rdp/commands/state.h"

typedef struct {
    uint32_t inputs; // of the combiner that are not multiplied by zero, as 1 << rdp_input
    bool shade, texel0, texel1, lod, noise, dither_pattern;
    bool prim_color, env_color;
    bool alpha;       // the pixel's alpha reaches the blender, the alpha test or the coverage
    bool depth;       // the depth image is read or written
    bool blend;       // the last cycle may add, rather than pass P through
    bool first_blend; // in 2-cycle mode, the first cycle's result is used
    bool memory;      // the blender uses the colour in memory

    // The RDP is a pipeline, and some selectors tap a register that belongs to a neighbouring pixel.
    bool next_pixel;        // its texel, its shade alpha, or its alpha for the alpha test
    bool next_texel;        // the first of those
    bool next_row;          // near a span's end, texture coordinates have already moved to the next row
    bool feedback;          // the combiner takes the previous pixel's result
    bool memory_lag;        // the first blender cycle sees the previous pixel's memory
    bool stale_memory;      // with image read off, the blender sees what was last read
    bool leaks_environment; // see missing_sync.h

    bool rows_overlap;   // the scissor lets a row run into the next one
    bool images_overlap; // the colour and depth images share memory, other than pixel for pixel
} rdp_needs;

rdp_needs glow64_rdp_needs_of(const rdp_state *state);

// Per cycle: whether the equation can overflow in a way that reaches the pixel.
typedef struct {
    bool color[2], alpha[2];
    bool color_fits_a_byte[2]; // so that it needs no clamp
} rdp_overflows;

rdp_overflows glow64_rdp_possible_overflows(const rdp_state *state, const rdp_needs *needs, bool texels_are_bytes);

// Whether (A - B) * C is zero whatever the inputs hold.
static inline bool rdp_equation_is_just_d(const rdp_equation *equation) {
    return equation->c == INPUT_ZERO || equation->a == equation->b;
}

// The inputs of a cycle that are not multiplied by zero, as 1 << rdp_input.
uint32_t glow64_rdp_cycle_inputs(const rdp_combiner_cycle *cycle);
bool glow64_rdp_takes_combined(const rdp_combiner_cycle *cycle);

// Whether a blend gives Q whatever the inputs hold.
static inline bool rdp_blend_is_just_q(const rdp_blend_cycle *cycle) {
    if (cycle->a == BLEND_A_ZERO && cycle->b == BLEND_B_ONE) return true;
    return cycle->b == BLEND_B_ONE_MINUS_A && (cycle->a == BLEND_A_ZERO || cycle->p == cycle->q);
}

// Why drawing in this state, or this load, hangs a console; or NULL.
const char *glow64_rdp_drawing_hang(const rdp_state *state);
const char *glow64_rdp_load_hang(const rdp_state *state, uint64_t word);

// Whether a command sets a register that the needs depend on.
static inline bool rdp_changes_plan(rdp_opcode opcode) {
    return opcode == RDP_SET_OTHER_MODES || opcode == RDP_SET_COMBINE || opcode == RDP_SET_COLOR_IMAGE ||
           opcode == RDP_SET_DEPTH_IMAGE || opcode == RDP_SET_SCISSOR;
}
