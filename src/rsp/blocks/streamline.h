// Rearranges a block's ops so that the host runs them sooner. The block's result and its cycles stay the same.
#pragma once

#include "rsp/blocks/blocks.h"

enum { MOST_TASKS = 132 };

typedef struct {
    rsp_instruction instruction;
    rsp_op op;
} rsp_task;

// Writes the block's ops, at most one more than `count`, and returns the last.
rsp_op *glow64_rsp_streamline(rsp_handler *const *handlers, rsp_task *tasks, unsigned count, rsp_block *block);
