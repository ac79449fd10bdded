// RDP commands and modes in words, with libdragon's names where it has them. The caller frees each string.
#pragma once

#include "rdp/commands/state.h"

// A command's operands. `state` includes the command.
char *describe_command(const rdp_state *state, const uint64_t *words);

// The equations of the cycles in use, and the value of each constant colour in them.
char *describe_combiner(const rdp_state *state);

// As in "IN_RGB * FOG_ALPHA + MEMORY_RGB * ONE".
char *describe_blender(const rdp_state *state, unsigned cycle);
