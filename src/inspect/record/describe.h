// RDP commands and modes in words, with libdragon's names where it has them. The caller frees each string.
#pragma once

#include "rdp/commands/state.h"

// A command's operands. `state` includes the command.
char *describe_command(const rdp_state *state, const uint64_t *words);

// A cycle's equations, and the value of each constant colour in them. 1-cycle mode uses cycle 1.
char *describe_combiner(const rdp_state *state, unsigned cycle);

// As in "IN_RGB * FOG_ALPHA + MEMORY_RGB * ONE".
char *describe_blender(const rdp_state *state, unsigned cycle);
