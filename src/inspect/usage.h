// What a command reads and writes, worked out from the RDP's registers.
#pragma once

#include "rdp/commands/footprint.h"

// The inputs that can reach a pixel in the current modes. One that is selected but multiplied by zero cannot.
typedef struct {
    bool texel0, texel1, shade, noise;
    bool first_blend;   // of two cycles, where it does more than pass the colour on
    bool unread_memory; // the memory colour, with image read off
} mode_usage;

mode_usage mode_usage_of(const rdp_state *state);

// One bit for each 64 bytes of TMEM.
typedef uint64_t tmem_blocks;

tmem_blocks tmem_sampled(const rdp_state *state, unsigned tile);
tmem_blocks tmem_loaded(const rdp_state *state, uint64_t word);

static inline unsigned pixel_bytes_of(const rdp_state *state) { return 1U << rdp_color_layout(state).pixel_shift; }

// The rows that the scissor lets a draw reach.
static inline unsigned scissored_height(const rdp_state *state) { return (state->scissor.bottom_right.y + 3) / 4; }
