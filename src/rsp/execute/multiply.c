// The multiplier and its 48-bit accumulator.
//
// "mul" and "mud" replace the accumulator, and "mac" and "mad" add to it. The last letter says what the operands are:
// f and u are fractions (s.15), and l, m, n and h are the four partial products of two s16.16 numbers.
#include "rsp/execute/handler.h"

INLINE rsp_accumulator sign_extended(lanes low, lanes middle) { return (rsp_accumulator){low, middle, middle >> 15}; }

INLINE rsp_accumulator sum(rsp_accumulator a, rsp_accumulator b) {
    lanes low = plus(a.low, b.low), low_carry = below_unsigned(low, b.low);
    lanes partial = plus(a.middle, b.middle), middle = minus(partial, low_carry);
    lanes middle_carry = below_unsigned(partial, b.middle) | (low_carry & (middle == 0));
    return (rsp_accumulator){low, middle, minus(plus(a.high, b.high), middle_carry)};
}

// Twice the product. Only -1 times -1 overflows 32 bits, so the sign is taken before the doubling.
INLINE rsp_accumulator fractions(lanes s, lanes t) {
    lanes low = product_low(s, t), high = product_high_signed(s, t);
    return (rsp_accumulator){shift_left(low, 1), shift_left(high, 1) | shift_right_unsigned(low, 15), high >> 15};
}

INLINE rsp_accumulator rounded_fractions(lanes s, lanes t) {
    return sum(fractions(s, t), (rsp_accumulator){.low = every_lane(INT16_MIN)});
}

INLINE rsp_accumulator low_by_low(lanes s, lanes t) { return (rsp_accumulator){.low = product_high_unsigned(s, t)}; }

INLINE rsp_accumulator high_by_low(lanes high, lanes low) {
    return sign_extended(product_low(high, low), minus(product_high_unsigned(high, low), low & high >> 15));
}

INLINE rsp_accumulator high_by_high(lanes s, lanes t) {
    return (rsp_accumulator){.middle = product_low(s, t), .high = product_high_signed(s, t)};
}

// The three ways from the accumulator to 16 bits.
INLINE lanes clamp_signed(rsp_accumulator acc) { return saturate(acc.high, acc.middle); }

INLINE lanes clamp_unsigned(rsp_accumulator acc) {
    return (acc.middle | acc.middle >> 15 | (acc.high > 0)) & ~(acc.high >> 15);
}

INLINE lanes clamp_low(rsp_accumulator acc) { return choose(acc.high == acc.middle >> 15, acc.low, ~(acc.high >> 15)); }

// For products that cannot need clamping.
INLINE lanes low_slice(rsp_accumulator acc) { return acc.low; }
INLINE lanes middle_slice(rsp_accumulator acc) { return acc.middle; }

// Most multiplications are steps of a sum, whose own result nobody reads. For those each has a second handler.
#define MULTIPLY(name, total, result)                                                                                  \
    INLINE rsp_accumulator total_##name(rsp_accumulator acc UNUSED, lanes s, lanes t) { return total; }                \
    VECTOR_INSTRUCTION(name) { return result(*acc = total_##name(*acc, s, t)); }                                       \
    INSTRUCTION(name##_unread) { *acc = total_##name(*acc, *vector_at(rsp, op->s), selected_vt(rsp, op)); }

MULTIPLY(vmulf, rounded_fractions(s, t), clamp_signed)
MULTIPLY(vmulu, rounded_fractions(s, t), clamp_unsigned)
MULTIPLY(vmacf, sum(acc, fractions(s, t)), clamp_signed)
MULTIPLY(vmacu, sum(acc, fractions(s, t)), clamp_unsigned)
MULTIPLY(vmudl, low_by_low(s, t), low_slice)
MULTIPLY(vmudm, high_by_low(s, t), middle_slice)
MULTIPLY(vmudn, high_by_low(t, s), low_slice)
MULTIPLY(vmudh, high_by_high(s, t), clamp_signed)
MULTIPLY(vmadl, sum(acc, low_by_low(s, t)), clamp_low)
MULTIPLY(vmadm, sum(acc, high_by_low(s, t)), clamp_signed)
MULTIPLY(vmadn, sum(acc, high_by_low(t, s)), clamp_low)
MULTIPLY(vmadh, sum(acc, high_by_high(s, t)), clamp_signed)

VECTOR_INSTRUCTION(vsar) {
    switch (op->immediate) {
    case 8: return acc->high;
    case 9: return acc->middle;
    case 10: return acc->low;
    default: return (lanes){0};
    }
}

// The rest were made for MPEG's inverse quantisation and rounding.

INLINE rsp_accumulator shifted_up(lanes value) { return (rsp_accumulator){.middle = value, .high = value >> 15}; }

INLINE lanes quantised(rsp_accumulator acc) {
    return saturate(acc.high >> 1, shift_left(acc.high, 15) | shift_right_unsigned(acc.middle, 1)) & ~15;
}

VECTOR_INSTRUCTION(vmulq) {
    rsp_accumulator product = high_by_high(s, t);
    return quantised(*acc = sum(product, shifted_up(product.high >> 15 & 31)));
}

// Makes bit 21 odd by a step towards zero.
VECTOR_INSTRUCTION(vmacq) {
    lanes negative = acc->high >> 15, small = (acc->high == 0) & below_unsigned(acc->middle, every_lane(32));
    lanes step = choose(negative, every_lane(32), every_lane(-32)) & ~small & ((acc->middle & 32) == 0);
    return quantised(*acc = sum(*acc, shifted_up(step)));
}

// The lowest bit of the vs field says whether to add at bit 16 instead of bit 0.
INLINE lanes add_rounding(const rsp_op *op, rsp_accumulator *acc, lanes value) {
    bool at_middle = op->s / sizeof(lanes) % 2;
    return clamp_signed(*acc = sum(*acc, at_middle ? shifted_up(value) : sign_extended(value, value >> 15)));
}

VECTOR_INSTRUCTION(vrndp) { return add_rounding(op, acc, t & (acc->high >= 0)); }
VECTOR_INSTRUCTION(vrndn) { return add_rounding(op, acc, t & (acc->high < 0)); }
