// A small assembler for the RSP.
#pragma once

#include "rsp/decode/decode.h"

// The word of an opcode with all its operands zero.
static inline uint32_t opcode(unsigned slot) {
    if (slot >= VECTOR_STORE) return 0x3AU << 26 | (slot - VECTOR_STORE) << 11;
    if (slot >= VECTOR_LOAD) return 0x32U << 26 | (slot - VECTOR_LOAD) << 11;
    if (slot >= VECTOR) return 0x25U << 25 | (slot - VECTOR);
    if (slot >= COP2) return 0x12U << 26 | (slot - COP2) << 21;
    if (slot >= COP0) return 0x10U << 26 | (slot - COP0) << 21;
    if (slot >= REGIMM) return 1U << 26 | (slot - REGIMM) << 16;
    return slot >= SPECIAL ? slot - SPECIAL : slot << 26;
}

// Operands come in the assembler's order.
static inline uint32_t registers(unsigned slot, unsigned rd, unsigned rs, unsigned rt) {
    return opcode(slot) | rs << 21 | rt << 16 | rd << 11;
}

static inline uint32_t immediate(unsigned slot, unsigned rt, unsigned rs, int value) {
    return opcode(slot) | rs << 21 | rt << 16 | (uint16_t)value;
}

static inline uint32_t vector(unsigned slot, unsigned vd, unsigned vs, unsigned vt, unsigned element) {
    return opcode(slot) | element << 21 | vt << 16 | vs << 11 | vd << 6;
}

// `offset` counts the opcode's own units.
static inline uint32_t transfer(unsigned slot, unsigned vt, unsigned element, int offset, unsigned base) {
    return opcode(slot) | base << 21 | vt << 16 | element << 7 | (offset & 0x7F);
}

static inline uint32_t move(unsigned slot, unsigned rt, unsigned index) { return registers(slot, index, 0, rt); }

#define NOP 0
#define STOP opcode(BREAK)
#define COUNT_UP(rt) immediate(ADDIU, rt, rt, 1)
