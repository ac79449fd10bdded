// What the building of blocks needs of the scalar unit's handlers.
#pragma once

#include "rsp/blocks/blocks.h"

#define SCALAR_NAME(name) glow64_rsp_scalar_##name

// The op that ends a block: its branch, if that has been taken out of the others, or else NULL.
rsp_op glow64_rsp_last_op(rsp_block *block, const rsp_op *branch);
// Gives neighbours one handler where there is one for both, up to and with `last`.
void glow64_rsp_pair_ops(rsp_op *ops, const rsp_op *last);
bool glow64_rsp_can_pair(const rsp_op *op);
