// Makes the interpreter's handlers of instructions, for the instruction set that RSP_VARIANT names. Only instruction.h
// includes this.
#pragma once

#ifndef RSP_VARIANT
#define RSP_VARIANT baseline
#endif
#define JOIN_NAME(name, variant) glow64_rsp_##name##_##variant
#define EXPAND_NAME(name, variant) JOIN_NAME(name, variant)
#define VARIANT_NAME(name) EXPAND_NAME(name, RSP_VARIANT)

#define PARAMETERS glow64_rsp *rsp, const rsp_op *op, lanes low, lanes middle, lanes high
#define GO(handler, op) handler(rsp, op, low, middle, high)
#define HANDLER(name)                                                                                                  \
    __attribute__((visibility("hidden"))) rsp_handler VARIANT_NAME(name);                                              \
    void VARIANT_NAME(name)(PARAMETERS)

INLINE uint32_t address_of(const glow64_rsp *rsp, const rsp_op *op) {
    return (rsp->scalars[op->s] + op->immediate) & ADDRESS_MASK;
}

INLINE bool needs_care(const glow64_rsp *rsp, const rsp_op *op) {
    return __builtin_expect(rsp->marks.needs_care[address_of(rsp, op)], false);
}

#define OPERANDS_OF(op, careful)                                                                                       \
    &(rsp_operands) {                                                                                                  \
        .d = &rsp->scalars[(op)->d], .s = rsp->scalars[(op)->s], .t = rsp->scalars[(op)->t],                           \
        .vd = &rsp->vectors[(op)->d], .vs = rsp->vectors[(op)->s], .vt = rsp->vectors[(op)->t],                        \
        .selected_vt = (lanes)pick_bytes((bytes)rsp->vectors[(op)->t], (op)->pattern), .address = address_of(rsp, op), \
        .immediate = (op)->immediate, .element = (op)->element, .s_number = (op)->s, .t_number = (op)->t,              \
        .pattern = (op)->pattern, .flags = &rsp->flags, .is_careful = (careful),                                       \
    }

#define RUN_AND_GO_ON(name, careful)                                                                                   \
    accumulator acc = {low, middle, high};                                                                             \
    { do_##name(rsp, OPERANDS_OF(op, careful), &acc); }                                                                \
    op[1].run(rsp, op + 1, acc.low, acc.middle, acc.high)

#define DEFINE_INSTRUCTION(name)                                                                                       \
    HANDLER(name) { RUN_AND_GO_ON(name, false); }

// Compiled twice, so that the usual case has none of the rare ones' code.
#define DEFINE_TRANSFER(name)                                                                                          \
    static __attribute__((noinline)) void rsp_careful_##name(PARAMETERS) { RUN_AND_GO_ON(name, true); }                \
    HANDLER(name) {                                                                                                    \
        if (needs_care(rsp, op)) {                                                                                     \
            GO(rsp_careful_##name, op);                                                                                \
        } else {                                                                                                       \
            RUN_AND_GO_ON(name, false);                                                                                \
        }                                                                                                              \
    }
