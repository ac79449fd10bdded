// Finds the line of a game's own code in a call stack, on the host or in a ROM.
#pragma once

#include "play/source.h"

enum { MAX_CALL_STACKS = 8192 };

// Distinct stacks, numbered from 1. Zero is empty.
typedef struct {
    glow64_call_stack *items;
    uint32_t count;
    uint16_t by_hash[2 * MAX_CALL_STACKS];
} call_stacks;

// What playback.caller gives, as a stack.
glow64_call_stack call_stack_of(const void *const *return_addresses, size_t count);

// Returns the stack's number, which is 0 once there are too many.
uint32_t call_stacks_add(call_stacks *stacks, const glow64_call_stack *stack);
void call_stacks_free(call_stacks *stacks);

// Returns a line for each stack, as "game.c:12", or "" if it has none. Call it in the process that played the source
// from `first_frame`.
glow64_strings find_source_lines(const glow64_source *source, uint32_t first_frame, const call_stacks *stacks);
// One such line, for a caller that has the ROM's symbols open. The caller frees it.
char *find_rom_line(glow64_symbols *symbols, glow64_call_stack stack);

// False for a capture, and for a ROM without symbols.
bool may_have_source_lines(const glow64_source *source);

// The `callers_from_frame` that gives stacks to a frame: a program may queue it while others are still to be shown.
static inline uint32_t glow64_callers_for_frame(uint32_t frame) {
    enum { FRAMES_DRAWN_AHEAD = 4 };
    return frame > FRAMES_DRAWN_AHEAD ? frame - FRAMES_DRAWN_AHEAD : 0;
}
