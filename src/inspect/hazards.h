// What works in emulators and fails on a console, found from the commands alone.
#pragma once

#include "inspect/usage.h"

typedef enum {
    HAZARD_NONE,
    HAZARD_NO_SYNC_PIPE,
    HAZARD_NO_SYNC_TILE,
    HAZARD_NO_SYNC_LOAD,
    HAZARD_NOISE,
    HAZARD_FILL_TRIANGLE,
    HAZARD_NO_SHADE,
    HAZARD_NO_IMAGE_READ,
    HAZARD_KINDS,
} hazard;

// What is wrong and what a console makes of it, as in "a triangle in fill mode: garbage on a console".
const char *hazard_text(hazard kind);

// All zero is the RDP at power-on.
typedef struct {
    rdp_state state;
    uint64_t last_word[64]; // by opcode: setting a register to what it holds disturbs nothing
    mode_usage usage;
    bool usage_known;
    // What commands that may still be under way depend on.
    bool pipe_busy;
    uint8_t busy_tiles;
    tmem_blocks busy_tmem;
} hazard_checker;

// Takes the first word of the next command, and applies it to `state`. Returns the hazards it has, as 1 << kind.
unsigned hazard_check(hazard_checker *checker, uint64_t word);
