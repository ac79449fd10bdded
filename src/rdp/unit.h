// A unit runs commands on one band of rows. With one thread there is one unit, and its band is everything.
#pragma once

#include "rdp/wrap_map.h"

enum { TMEM_WORDS = 2048, TMEM_HALF = TMEM_WORDS / 2 };

// 4 KiB in four banks of 16-bit words. Palettes, and half of each 32-bit or YUV texel, are in the upper half.
typedef struct {
    _Alignas(64) uint16_t words[TMEM_WORDS + 32]; // and then its start again, for vectors that overshoot
    bool palettes_are_checked;
    uint16_t uneven_palettes;
} rdp_tmem;

// The pipeline registers that outlive a pixel, and even a primitive.
typedef struct {
    int16_t combined[CHANNELS];
    int16_t memory[CHANNELS]; // with coverage, 0 to 7, for alpha
    int16_t read_ahead[3];    // where 2-cycle mode keeps a colour between reading and blending it
    int16_t depth_slope;
} rdp_carry;

typedef struct {
    rdp_state state;
    rdp_tmem tmem;
    rdp_carry carry;
    uint32_t frame;

    glow64_rdram *rdram;
    rdp_wrap_map *wraps; // or NULL
    glow64_rdp_observer observer;
    int32_t first_row, end_row;
    bool skips_primitives;
} rdp_unit;

static inline bool rdp_sees_drawing(const glow64_rdp_observer *observer) { return observer->pixel || observer->drawn; }

// The spans of a primitive that the scissor leaves.
typedef struct {
    uint32_t rows, pixels;
    int32_t last_row;
} rdp_shape_size;

// The stages, compiled for one instruction set.
typedef struct {
    size_t unit_size; // an rdp_unit and the stages' own memory: zeroed, and aligned to 64 bytes
    // Call after changing a unit from outside.
    void (*refresh)(rdp_unit *unit);
    // Runs whole commands, none of which hangs. Those from there up to `horizon` are known to come next.
    void (*execute)(rdp_unit *unit, const uint64_t *words, size_t count, const uint64_t *horizon);
    rdp_shape_size (*measure)(const rdp_scissor *scissor, rdp_cycle_type cycle_type, const uint64_t *words);
} rdp_stages;

extern const rdp_stages glow64_stages_baseline, glow64_stages_avx2, glow64_stages_avx512;

// Those that this processor can run, by rank: 0 is the fastest, and past the slowest comes NULL.
const rdp_stages *glow64_rdp_stages(unsigned rank);
static inline const rdp_stages *glow64_rdp_best_stages(void) { return glow64_rdp_stages(0); }

// glow64_rdp_create, with its two choices open: the stages, and the work, in pixels, that makes a thread worthwhile.
glow64_rdp *glow64_rdp_create_with(const glow64_rdp_desc *desc, const rdp_stages *stages, uint32_t work_per_thread);
