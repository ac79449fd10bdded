// Finds the hazards that show in the RDP's commands alone. It knows every rule of libdragon's validator
// (rdpq_debug_start), and what the model cannot draw as a console does.
//
//   glow64_validator validator = {.report = print_hazard};
//   in the RDP observer's `follow`:  glow64_validate(&validator, command);
//
// It runs on every command of every game. So a draw is checked only for what has changed since the last one like it,
// and a mistake is reported once for each such change, not for each draw.
#pragma once

#include "validate/usage.h"

#include <glow64/hazard.h>
#include <glow64/rdp.h>

// What a draw or load that may still be under way depends on. Times are the validator's `clock`.
typedef struct {
    uint64_t pipe_free_at, tile_free_at[8], tmem_free_at;
    bool drawn;            // since the last Sync Pipe
    uint8_t loading_tiles; // those whose last use was a load, not a draw
    tmem_blocks tmem;
} busy_units;

// Set the first two. The rest starts as zero, which is the RDP at power-on.
typedef struct {
    // The hazard has no stack. Its memory is the image being drawn on, and its text lasts for ever.
    void (*report)(void *user, const glow64_hazard *hazard);
    void *user;

    const rdp_state *state; // the RDP's, during a call
    mode_usage usage;       // as of the latest draw
    uint64_t last_word[64]; // by opcode; 0 if there has been none
    uint8_t set_tiles, sized_tiles, freshly_sized_tiles;
    uint64_t clock; // the fewest cycles that the commands so far can have taken, not counting pixels
    busy_units busy;

    // What need not be checked again.
    bool target_checked, modes_checked;
    uint64_t checked_opcodes;
    uint8_t checked_tiles;
    tmem_blocks tile_tmem[8]; // what each checked tile samples
} glow64_validator;

void glow64_validate(glow64_validator *self, const glow64_rdp_command *command);
