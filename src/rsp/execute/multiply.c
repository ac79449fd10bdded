// The multiplier, which works in the 48-bit accumulator.
//
// "mul" and "mud" replace the accumulator, and "mac" and "mad" add to it. The last letter says what the operands are:
// f and u are fractions (s.15), and l, m, n and h are the four partial products of two s16.16 numbers.
#include "rsp/execute/instruction.h"

// A product by itself needs less clamping than a sum, or none.
INLINE lanes low_slice(accumulator acc) { return acc.low; }
INLINE lanes middle_slice(accumulator acc) { return acc.middle; }
INLINE lanes clamp_product(accumulator acc) { return saturate(acc.high, acc.middle); }
INLINE lanes clamp_fraction(accumulator acc) { return acc.middle ^ (acc.middle == INT16_MIN); }

// Most multiplications are steps of a sum, whose own result nobody reads. For those each has a second handler.
#define MULTIPLY(name, total, result)                                                                                  \
    INLINE accumulator total_##name(accumulator acc UNUSED, lanes s, lanes t) { return total; }                        \
    VECTOR_INSTRUCTION(name) { return result(*acc = total_##name(*acc, s, t)); }                                       \
    INSTRUCTION(name##_unread) { *acc = total_##name(*acc, op->vs, op->selected_vt); }

MULTIPLY(vmulf, rounded_fractions(s, t), clamp_fraction)
MULTIPLY(vmulu, rounded_fractions(s, t), clamp_unsigned)
MULTIPLY(vmacf, sum(acc, fractions(s, t)), clamp_signed)
MULTIPLY(vmacu, sum(acc, fractions(s, t)), clamp_unsigned)
MULTIPLY(vmudl, low_by_low(s, t), low_slice)
MULTIPLY(vmudm, high_by_low(s, t), middle_slice)
MULTIPLY(vmudn, high_by_low(t, s), low_slice)
MULTIPLY(vmudh, high_by_high(s, t), clamp_product)
MULTIPLY(vmadl, sum(acc, low_by_low(s, t)), clamp_low)
MULTIPLY(vmadm, sum(acc, high_by_low(s, t)), clamp_signed)
MULTIPLY(vmadn, sum(acc, high_by_low(t, s)), clamp_low)
MULTIPLY(vmadh, sum(acc, high_by_high(s, t)), clamp_signed)

VECTOR_INSTRUCTION(vsar) {
    switch (op->element) {
    case 8: return acc->high;
    case 9: return acc->middle;
    case 10: return acc->low;
    default: return (lanes){0};
    }
}

// The rest were made for MPEG's inverse quantisation and rounding.

INLINE accumulator shifted_up(lanes value) { return of_slices((lanes){0}, value, value >> 15); }

INLINE lanes quantised(accumulator acc) {
    return saturate(acc.high >> 1, shift_left(acc.high, 15) | shift_right_unsigned(acc.middle, 1)) & ~15;
}

VECTOR_INSTRUCTION(vmulq) {
    accumulator product = high_by_high(s, t);
    return quantised(*acc = sum(product, shifted_up(product.high >> 15 & 31)));
}

// Makes bit 21 odd by a step towards zero.
VECTOR_INSTRUCTION(vmacq) {
    lanes negative = acc->high >> 15, small = (acc->high == 0) & below_unsigned(acc->middle, every_lane(32));
    lanes step = choose(negative, every_lane(32), every_lane(-32)) & ~small & ((acc->middle & 32) == 0);
    return quantised(*acc = sum(*acc, shifted_up(step)));
}

// The lowest bit of the vs field says whether to add at bit 16 instead of bit 0.
INLINE lanes add_rounding(const rsp_operands *op, accumulator *acc, lanes value) {
    bool at_middle = op->immediate % 2;
    return clamp_signed(*acc = sum(*acc, at_middle ? shifted_up(value) : of_slices(value, value >> 15, value >> 15)));
}

VECTOR_INSTRUCTION(vrndp) { return add_rounding(op, acc, t & (acc->high >= 0)); }
VECTOR_INSTRUCTION(vrndn) { return add_rounding(op, acc, t & (acc->high < 0)); }
