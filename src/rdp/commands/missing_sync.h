// What a missing Sync Pipe does, as far as it has been measured on a console.
//
// The RDP goes on to the next commands while a rectangle's last pixels are still in its pipeline, one command a clock.
// A new environment colour then reaches those pixels. This was measured in 1-cycle mode, with nothing read from
// memory. Reads stall the pipeline by amounts that nobody knows, and other registers are read at other stages.
#pragma once

#include "rdp/commands/needs.h"

enum { LEAK_CLOCKS = 25, SHORTEST_ROW_CLOCKS = 4 };

// Whether the environment colours that follow this primitive are drawn into its last pixels.
static inline bool rdp_shows_later_colors(const rdp_needs *needs, uint64_t word) {
    return needs->leaks_environment && !rdp_is_triangle(rdp_opcode_of(word));
}

// Whether a command waits for the pipeline, so that those after it come too late.
static inline bool rdp_ends_leak(rdp_opcode opcode) {
    return rdp_is_primitive(opcode) || rdp_is_load(opcode) || (opcode >= RDP_SYNC_LOAD && opcode <= RDP_SYNC_FULL);
}

// The clock, counted from the rectangle's first pixel, at which the command after it takes effect.
static inline int32_t rdp_next_command_clock(int32_t rows, int32_t row_clocks) {
    return rows * row_clocks - min32(3 * row_clocks - 2, LEAK_CLOCKS);
}
