// A scalar instruction's stencil takes its operands from the host's registers `s` and `t`, and leaves `result`. This
// adds the moves around it, but for those of values that are there already. Every result is stored at once, so the
// interpreter can take over at any instruction.
#pragma once

#include "native/code.h"

// The registers whose values those three hold, or 0.
typedef struct {
    uint8_t s, t, result;
} held_operands;

// An operand that is not used counts as zero, which register 0 is.
static inline operand_form form_of(unsigned s, unsigned t, int32_t immediate) {
    if (s && t) return immediate ? FORM_S_T_I : FORM_S_T;
    return s ? FORM_S_I : t ? FORM_T_I : FORM_CONSTANT;
}

// Leaves register 0 out, since the form stands for it.
void glow64_native_load_operands(native_code *code, held_operands *held, unsigned s, unsigned t);
// For an instruction that changes only part of a register.
void glow64_native_load_result(native_code *code, held_operands *held, unsigned from);
void glow64_native_store_result(native_code *code, held_operands *held, unsigned to);
