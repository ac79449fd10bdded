// How an instruction is written. This folder is compiled once for each instruction set, named by RSP_VARIANT.
#pragma once

#include "rsp/state.h"

#ifndef RSP_VARIANT
#define RSP_VARIANT baseline
#endif
#define JOIN_NAME(name, variant) glow64_rsp_##name##_##variant
#define EXPAND_NAME(name, variant) JOIN_NAME(name, variant)
#define VARIANT_NAME(name) EXPAND_NAME(name, RSP_VARIANT)

#define INLINE static inline __attribute__((always_inline))
#define UNUSED __attribute__((unused))
#define PARAMETERS glow64_rsp *rsp, const rsp_op *op, lanes low, lanes middle, lanes high
#define GO(handler, op) handler(rsp, op, low, middle, high)
#define HANDLER(name)                                                                                                  \
    __attribute__((visibility("hidden"))) rsp_handler VARIANT_NAME(name);                                              \
    void VARIANT_NAME(name)(PARAMETERS)
#define BODY(name) INLINE void do_##name(glow64_rsp *rsp UNUSED, const rsp_op *op UNUSED, rsp_accumulator *acc UNUSED)
#define RUN_AND_GO_ON(name)                                                                                            \
    rsp_accumulator acc = {low, middle, high};                                                                         \
    do_##name(rsp, op++, &acc);                                                                                        \
    op->run(rsp, op, acc.low, acc.middle, acc.high)

// INSTRUCTION(name) { ... } has `rsp`, `op` and the accumulator `acc`.
#define INSTRUCTION(name)                                                                                              \
    BODY(name);                                                                                                        \
    HANDLER(name) { RUN_AND_GO_ON(name); }                                                                             \
    BODY(name)

// The same for one that touches DMEM. It is compiled twice, so that the usual case has none of the rare ones' code.
#define TRANSFER(name)                                                                                                 \
    BODY(name);                                                                                                        \
    static __attribute__((noinline)) void rsp_careful_##name(PARAMETERS) { RUN_AND_GO_ON(name); }                      \
    HANDLER(name) {                                                                                                    \
        if (needs_care(rsp, op, sizeof(lanes))) {                                                                      \
            GO(rsp_careful_##name, op);                                                                                \
        } else {                                                                                                       \
            RUN_AND_GO_ON(name);                                                                                       \
        }                                                                                                              \
    }                                                                                                                  \
    BODY(name)

// VECTOR_INSTRUCTION(name) { ... } also has `s`, and `t` after the element field's choice of lanes. It returns vd.
#define VECTOR_INSTRUCTION(name)                                                                                       \
    INLINE lanes compute_##name(glow64_rsp *rsp, const rsp_op *op, rsp_accumulator *acc, lanes s, lanes t);            \
    INSTRUCTION(name) {                                                                                                \
        lanes t = selected_vt(rsp, op);                                                                                \
        *vector_at(rsp, op->d) = compute_##name(rsp, op, acc, *vector_at(rsp, op->s), t);                              \
    }                                                                                                                  \
    INLINE lanes compute_##name(glow64_rsp *rsp UNUSED, const rsp_op *op UNUSED, rsp_accumulator *acc UNUSED,          \
                                lanes s UNUSED, lanes t UNUSED)

INLINE lanes *vector_at(glow64_rsp *rsp, unsigned offset) { return (lanes *)((char *)rsp->vectors + offset); }

INLINE lanes selected_vt(glow64_rsp *rsp, const rsp_op *op) {
    return (lanes)pick_bytes((bytes)vector_at(rsp, op->t)[0], op->pattern);
}

// The address of a load or store.
INLINE uint32_t address_of(const glow64_rsp *rsp, const rsp_op *op) {
    return (rsp->scalars[op->s] + op->immediate) & ADDRESS_MASK;
}

INLINE bool wraps(uint32_t address, size_t size) {
    return size > 1 && __builtin_expect(address > GLOW64_RSP_MEMORY_SIZE - size, false);
}

INLINE bool needs_care(const glow64_rsp *rsp, const rsp_op *op, size_t size) {
    return wraps(address_of(rsp, op), size) || has_marks(rsp);
}

// Up to 16 bytes of DMEM, which may wrap round its end.
INLINE uint8_t *dmem_at(glow64_rsp *rsp, uint32_t address, size_t size) {
    if (wraps(address, size)) memcpy(rsp->dmem + GLOW64_RSP_MEMORY_SIZE, rsp->dmem, 16);
    return rsp->dmem + address;
}

INLINE void write_dmem(glow64_rsp *rsp, uint32_t address, const void *from, size_t size) {
    if (has_marks(rsp)) memset(rsp->marks.bytes + address, 0, size);
    memcpy(dmem_at(rsp, address, size), from, size);
    if (wraps(address, size)) memcpy(rsp->dmem, rsp->dmem + GLOW64_RSP_MEMORY_SIZE, 16);
}
