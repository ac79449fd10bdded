// The scalar unit: MIPS without multiplication, exceptions or alignment.
#pragma once

#include "rsp/execute/instruction.h"

#define D *op->d
#define S op->s
#define T op->t
#define IMMEDIATE ((uint32_t)op->immediate)

// An instruction and its immediate form are one: operands.c makes either the register or the number zero.
BODY(add) { D = S + T + IMMEDIATE; }
BODY(sub) { D = S - T; }
BODY(and) { D = S & (T | IMMEDIATE); }
BODY(or) { D = S | T | IMMEDIATE; }
BODY(xor) { D = S ^ T ^ IMMEDIATE; }
BODY(nor) { D = ~(S | T); }
BODY(slt) { D = (int32_t)S < (int32_t)(T + IMMEDIATE); }
BODY(sltu) { D = S < T + IMMEDIATE; }
BODY(sll) { D = T << ((S + IMMEDIATE) & 31); }
BODY(srl) { D = T >> ((S + IMMEDIATE) & 31); }
BODY(sra) { D = (int32_t)T >> ((S + IMMEDIATE) & 31); }
BODY(reserved) { D = S >> (S & 31); }

INLINE const uint8_t *operand(glow64_rsp *rsp, const rsp_operands *op, size_t size) {
    enum { GP = 28 }; // libdragon's queue loads four words from there, however short the command
    if (watches_marks(rsp, op) && op->s_number != GP) note_load(rsp, op->address, size);
    return dmem_at(rsp, op, op->address, size);
}

BODY(lb) { D = (int8_t)*operand(rsp, op, 1); }
BODY(lbu) { D = *operand(rsp, op, 1); }
BODY(lh) { D = (int16_t)load_be16(operand(rsp, op, 2)); }
BODY(lhu) { D = load_be16(operand(rsp, op, 2)); }
BODY(lw) { D = load_be32(operand(rsp, op, 4)); }

INLINE void store(glow64_rsp *rsp, const rsp_operands *op, size_t size) {
    uint32_t big_endian = size == 1 ? T : size == 2 ? __builtin_bswap16(T) : __builtin_bswap32(T);
    write_dmem(rsp, op, op->address, &big_endian, size);
}

BODY(sb) { store(rsp, op, 1); }
BODY(sh) { store(rsp, op, 2); }
BODY(sw) { store(rsp, op, 4); }

// The immediate of these is their cycle in the block.
BODY(break) { rsp->stop(rsp); }
BODY(mfc0) { D = rsp->read_cop0(rsp, op->element % 16, rsp->now + op->immediate); }
BODY(mtc0) { rsp->write_cop0(rsp, op->element % 16, T, rsp->now + op->immediate); }

// X(name, whether it is taken, whether it goes where s says)
#define BRANCH_KINDS(X, ...)                                                                                           \
    X(j, true, false, __VA_ARGS__)                                                                                     \
    X(jr, true, true, __VA_ARGS__)                                                                                     \
    X(beq, s == t, false, __VA_ARGS__)                                                                                 \
    X(bne, s != t, false, __VA_ARGS__)                                                                                 \
    X(blez, (int32_t)s <= 0, false, __VA_ARGS__)                                                                       \
    X(bgtz, (int32_t)s > 0, false, __VA_ARGS__)                                                                        \
    X(bltz, (int32_t)s < 0, false, __VA_ARGS__)                                                                        \
    X(bgez, (int32_t)s >= 0, false, __VA_ARGS__)

#define DEFINE_CONDITION(name, is_taken, ...)                                                                          \
    INLINE bool takes_##name(uint32_t s UNUSED, uint32_t t UNUSED) { return is_taken; }
BRANCH_KINDS(DEFINE_CONDITION, )
