// One operation of a block, ready to run.
#pragma once

#include "machine/cpu/decode.h"

typedef struct {
    const void *handler; // the interpreter's label for its operation
    int32_t operand;
    uint32_t pc;
    uint16_t cycles; // since the block's start: before this step, or for a branch, up to its target
    uint8_t to, s, t;
    uint8_t operation : 7, in_delay_slot : 1;
    union {
        uint16_t slot; // of OP_LINE, in the instruction cache; its operand is the line's tag
        struct {
            bool may_link; // of a branch: its target will always be the same block, until that is forgotten
            bool is_indirect;
        };
    };
} cpu_step;

// The operand of OP_NATIVE points to its native_block, or is 0.
// A branch's operand is its target's address with this bit, or else the distance in bytes to that block's first step.
enum { UNLINKED = 1 };

static inline cpu_step *linked_block(cpu_step *branch) { return (cpu_step *)((char *)branch + branch->operand); }
static inline uint32_t branch_target_of(cpu_step *branch) {
    return branch->operand & UNLINKED ? (uint32_t)branch->operand - UNLINKED : linked_block(branch)->pc;
}
