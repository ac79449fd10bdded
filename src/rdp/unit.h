// A unit runs commands on one band of rows. With one thread there is one unit, and its band is everything.
#pragma once

#include "rdp/commands/footprint.h"

#include <glow64/rdp.h>

enum { TMEM_WORDS = 2048, TMEM_HALF = TMEM_WORDS / 2 };

// 4 KiB in four banks of 16-bit words. Palettes, and half of each 32-bit or YUV texel, are in the upper half.
typedef struct {
    uint16_t words[TMEM_WORDS + 32]; // with room for a vector to overshoot
    enum { PALETTE_UNKNOWN, PALETTE_SAME_IN_ALL_BANKS, PALETTE_DIFFERS } palette_banks;
} rdp_tmem;

// The pipeline registers that outlive a pixel, and even a primitive.
typedef struct {
    int16_t combined[CHANNELS];
    int16_t memory[CHANNELS]; // with coverage, 0 to 7, for alpha
    int16_t read_ahead[3];    // where 2-cycle mode keeps a colour between reading and blending it
    int16_t depth_slope;
} rdp_carry;

// One bit per position, with room on either side for a vector.
enum { WRAP_MARGIN = 64, WRAP_ROW_WORDS = (RDP_MAX_COLUMNS + 2 * WRAP_MARGIN) / 64 };
typedef struct {
    bool row_is_marked[RDP_MAX_ROWS];
    uint64_t rows[RDP_MAX_ROWS][WRAP_ROW_WORDS];
} rdp_wrap_map;

typedef struct {
    rdp_state state;
    rdp_tmem tmem;
    rdp_carry carry;
    uint32_t frame;

    glow64_rdram *rdram;
    rdp_wrap_map *wraps; // or NULL
    glow64_rdp_observer observer;
    int32_t first_row, end_row;

    uint64_t full_syncs, shared_stretches;
    const char *hang; // why `execute` stopped early
} rdp_unit;

// The stages, compiled for one instruction set.
typedef struct {
    size_t unit_size; // an rdp_unit and the stages' own memory: zeroed, and aligned to 64 bytes
    // Call after changing a unit from outside.
    void (*refresh)(rdp_unit *unit);
    // Runs whole commands and returns how many words they took. Stops before one that is cut short or hangs.
    size_t (*execute)(rdp_unit *unit, const uint64_t *words, size_t count);
    // The last row in which a primitive has pixels under the unit's scissor, or -1.
    int32_t (*last_row)(rdp_unit *unit, const uint64_t *words);
} rdp_stages;

extern const rdp_stages glow64_stages_baseline, glow64_stages_avx2;

// The fastest that this processor can run.
const rdp_stages *glow64_rdp_best_stages(void);

// glow64_rdp_create, with its two choices open: the stages, and the work, in pixels, that makes a thread worthwhile.
glow64_rdp *glow64_rdp_create_with(const glow64_rdp_desc *desc, const rdp_stages *stages, uint32_t work_per_thread);

// Grows whenever other threads take part in drawing.
uint64_t glow64_rdp_shared_stretches(const glow64_rdp *rdp);
