// What a command reads and writes, worked out from the RDP's registers.
#pragma once

#include "rdp/commands/footprint.h"
#include "rdp/commands/needs.h"

// The inputs that can reach a pixel in the current modes. One that is multiplied by zero cannot, nor one that only
// makes an alpha which nothing looks at.
typedef struct {
    uint32_t inputs; // of the combiner, as 1 << rdp_input
    bool texel0, texel1, shade, noise;
    bool first_blend;   // of two cycles, where it does more than pass the colour on
    bool unread_memory; // the memory colour, with image read off
    bool late_memory;   // the previous pixel's memory colour, in the first of two blender cycles
    bool feedback;      // the previous pixel's combined colour
    bool next_texel;    // the next pixel's texel
    rdp_needs computed; // what the pipeline works out, whether or not it reaches a pixel
} mode_usage;

mode_usage mode_usage_of(const rdp_state *state);

static inline bool uses_combiner(const rdp_modes *modes) { return modes->cycle_type <= CYCLE_TWO; }

static inline bool uses_depth(const rdp_modes *modes) {
    return uses_combiner(modes) && (modes->depth_test || modes->depth_write);
}

static inline bool uses_input(const mode_usage *usage, rdp_input input) { return usage->inputs >> input & 1; }

// 32-bit and YUV texels are split between the two halves of TMEM.
static inline bool is_split(const rdp_tile *tile) { return tile->size == SIZE_32 || tile->format == FORMAT_YUV; }

// One bit for each 64 bytes of TMEM.
typedef uint64_t tmem_blocks;

tmem_blocks tmem_sampled(const rdp_state *state, unsigned tile);
tmem_blocks tmem_loaded(const rdp_state *state, uint64_t word);

static inline unsigned pixel_bytes_of(const rdp_state *state) { return 1U << rdp_color_layout(state).pixel_shift; }

// The rows that the scissor lets a draw reach.
static inline unsigned scissored_height(const rdp_state *state) { return (state->scissor.bottom_right.y + 3) / 4; }

static inline uint32_t scissored_bytes(const rdp_state *state) {
    return scissored_height(state) * state->color_image.width * pixel_bytes_of(state);
}

static inline bool has_texture(rdp_opcode opcode) {
    return rdp_is_triangle(opcode) ? opcode & TRIANGLE_TEXTURE : rdp_is_texture_rectangle(opcode);
}
