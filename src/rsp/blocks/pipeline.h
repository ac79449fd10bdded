// When instructions issue. Nothing here depends on the values in registers, so a block is timed once.
#pragma once

#include "rsp/decode/decode.h"

// What the last cycles left in flight; [0] is the latest. Compared as bytes, so it has no padding.
typedef struct {
    uint32_t vectors_written[3];
    uint32_t scalars_loaded[2];
    uint8_t loaded[2];
    uint16_t alone; // the next instruction cannot be the first of a pair
} rsp_pipeline;

// Whether `second` issues in the same cycle as `first`.
bool glow64_rsp_pairs(const rsp_pipeline *pipeline, const rsp_instruction *first, const rsp_instruction *second);
// Issues one instruction or a pair, which takes a cycle. Returns how many more it had to wait before.
int glow64_rsp_issue(rsp_pipeline *pipeline, const rsp_instruction *group, unsigned count);
// Spends the cycle that a taken branch costs after its delay slot.
void glow64_rsp_refetch(rsp_pipeline *pipeline, uint32_t target);
