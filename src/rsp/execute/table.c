// The index of the handlers, and those that are no instruction's.
#include "rsp/blocks/scalar.h"
#include "rsp/execute/instruction.h"

static __attribute__((noinline)) void report_step(glow64_rsp *rsp, const rsp_op *op) {
    // A block's own branch jumps after its delay slot, and an earlier block's after this block's one instruction.
    bool is_branch = glow64_rsp_decode(op->timing.word).traits & BRANCHES;
    bool jumps = rsp->delayed_target != NO_JUMP || (rsp->branch_target != NO_JUMP && !is_branch);
    glow64_rsp_step step = {
        .pc = op->timing.pc,
        .word = op->timing.word,
        .cycle = rsp->now + op->timing.cycle,
        .stalls = op->timing.stalls,
        .paired = op->timing.paired,
        .jumps = op->timing.last && jumps,
        .waits_for_dma = rsp->waits_for_dma,
    };
    rsp->desc.step(rsp->desc.user, &step);
}

HANDLER(observe) {
    rsp->accumulator = (rsp_accumulator){low, middle, high};
    report_step(rsp, op);
    GO(op[1].run, op + 1);
}

// clang-format off
#define DECLARE(slot, name, handler, ...) rsp_handler VARIANT_NAME(handler);
#define DECLARE_UNREAD(slot, handler) rsp_handler VARIANT_NAME(handler##_unread);
#define DECLARE_SCALAR(slot, name, handler, ...) rsp_handler SCALAR_NAME(handler);
RSP_SCALAR_OPCODES(DECLARE_SCALAR) // NOLINT(readability-redundant-declaration): opcodes share handlers
RSP_VECTOR_OPCODES(DECLARE) // NOLINT(readability-redundant-declaration)
RSP_TRANSFER_OPCODES(DECLARE) // NOLINT(readability-redundant-declaration)
MULTIPLICATIONS(DECLARE_UNREAD)

#define INDEX(slot, name, handler, ...) [slot] = VARIANT_NAME(handler),
#define INDEX_SCALAR(slot, name, handler, ...) [slot] = SCALAR_NAME(handler),
#define INDEX_UNREAD(slot, handler) [UNREAD + (slot) - VECTOR] = VARIANT_NAME(handler##_unread),
rsp_handler *const VARIANT_NAME(handlers)[SLOT_COUNT] = {
    [OBSERVE] = VARIANT_NAME(observe),
    RSP_SCALAR_OPCODES(INDEX_SCALAR)
    RSP_VECTOR_OPCODES(INDEX)
    RSP_TRANSFER_OPCODES(INDEX)
    MULTIPLICATIONS(INDEX_UNREAD)
};
// clang-format on
