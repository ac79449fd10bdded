// How an instruction is written. This folder is compiled into the interpreter's handlers, once for each instruction
// set, and into the stencils of native code.
#pragma once

#include "rsp/execute/accumulator.h"
#include "rsp/state.h"

#define UNUSED __attribute__((unused))

// What an op's fields stand for. The compiler leaves out whatever an instruction does not use.
typedef struct {
    uint32_t *d, s, t;
    lanes *vd, vs, vt;
    lanes selected_vt; // after the element field's choice of lanes
    size_t address;    // of a load or store
    int64_t immediate;
    unsigned element, s_number, t_number;
    bytes pattern;
    rsp_flags *flags;
    bool is_careful;   // or else it can meet no mark, and cannot wrap
    bool has_no_carry; // for certain
} rsp_operands;

#define BODY(name) INLINE void do_##name(glow64_rsp *rsp UNUSED, const rsp_operands *op UNUSED, accumulator *acc UNUSED)

// Each of these two defines DEFINE_INSTRUCTION and DEFINE_TRANSFER.
#ifdef STENCILS
#include "rsp/native/stencil.h"
#else
#include "rsp/execute/handler.h"
#endif

// INSTRUCTION(name) { ... } has `rsp`, `op` and the accumulator `acc`.
#define INSTRUCTION(name)                                                                                              \
    BODY(name);                                                                                                        \
    DEFINE_INSTRUCTION(name)                                                                                           \
    BODY(name)

// The same for one that touches DMEM.
#define TRANSFER(name)                                                                                                 \
    BODY(name);                                                                                                        \
    DEFINE_TRANSFER(name)                                                                                              \
    BODY(name)

// VECTOR_INSTRUCTION(name) { ... } also has `s`, and `t` after the element field's choice of lanes. It returns vd.
#define VECTOR_INSTRUCTION(name)                                                                                       \
    INLINE lanes compute_##name(glow64_rsp *rsp, const rsp_operands *op, accumulator *acc, lanes s, lanes t);          \
    INSTRUCTION(name) { *op->vd = compute_##name(rsp, op, acc, op->vs, op->selected_vt); }                             \
    INLINE lanes compute_##name(glow64_rsp *rsp UNUSED, const rsp_operands *op UNUSED, accumulator *acc UNUSED,        \
                                lanes s UNUSED, lanes t UNUSED)

INLINE bool wraps(const rsp_operands *op, size_t address, size_t size) {
    return op->is_careful && address > GLOW64_RSP_MEMORY_SIZE - size;
}

INLINE bool watches_marks(const glow64_rsp *rsp, const rsp_operands *op) { return op->is_careful && has_marks(rsp); }

// Up to 16 bytes of DMEM, which may wrap round its end.
INLINE uint8_t *dmem_at(glow64_rsp *rsp, const rsp_operands *op, size_t address, size_t size) {
    if (wraps(op, address, size)) memcpy(rsp->dmem + GLOW64_RSP_MEMORY_SIZE, rsp->dmem, 16);
    return rsp->dmem + address;
}

INLINE void write_dmem(glow64_rsp *rsp, const rsp_operands *op, size_t address, const void *from, size_t size) {
    if (watches_marks(rsp, op)) memset(rsp->marks.bytes + address, 0, size);
    memcpy(dmem_at(rsp, op, address, size), from, size);
    if (wraps(op, address, size)) memcpy(rsp->dmem, rsp->dmem + GLOW64_RSP_MEMORY_SIZE, 16);
}
