// Gives each draw and RSP job the line of the program that asked for it.
#pragma once

#include "inspect/record.h"

typedef struct {
    const void *returns[GLOW64_MAX_CALLERS]; // innermost first, then NULL
} call_stack;

// The distinct stacks of a frame. Zero is empty; the caller frees `items`.
typedef struct {
    call_stack *items;
    uint32_t count;
} call_stacks;

// Returns the number for an action's `stack`, which is 0 once there are too many.
uint32_t call_stacks_add(call_stacks *stacks, const void *const *return_addresses, size_t count);

// Call it in the process that ran the program, while that is still loaded. Actions of one line share one string.
void find_source_lines(frame_record *record, const call_stacks *stacks);
