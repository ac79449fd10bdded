// Rearranges a block's ops so that the host runs them sooner. The block's result and its cycles stay the same.
#pragma once

#include "rsp/blocks/blocks.h"

enum { MOST_TASKS = 134 };

typedef struct {
    rsp_instruction instruction;
    rsp_op op;
} rsp_task;

// Rewrites the tasks, and returns how many there now are: at most two more. The last ends the block.
unsigned glow64_rsp_streamline(rsp_handler *const *handlers, rsp_task *tasks, unsigned count, rsp_block *block);
// Writes their ops in the order that suits the interpreter best.
void glow64_rsp_gather_scalar_ops(const rsp_task *tasks, unsigned count, rsp_op *ops);
