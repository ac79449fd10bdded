// The instructions that write one lane: reciprocals, inverse square roots, and vmov.
//
// A 32-bit input goes in as vrcph and then vrcpl, and the high half of a result comes out with the next vrcph. The vs
// field names the lane to write, and the element field the lane to read.
#include "rsp/execute/handler.h"

typedef enum { RECIPROCAL, INVERSE_ROOT } divide_function;

// About 2^31 / input, or 2^31 / sqrt(input).
INLINE uint32_t look_up(const rsp_divider *divider, divide_function function, int32_t input) {
    if (input == 0) return INT32_MAX;
    if (input == INT16_MIN) return 0xFFFF0000;
    // Only inputs that fit 16 bits are negated properly. The others, and every result, are only complemented.
    uint32_t sign = input >> 31, magnitude = input > INT16_MIN ? (input ^ sign) - sign : input ^ sign;
    unsigned zeros = __builtin_clz(magnitude), exponent = 31 - zeros;
    unsigned index = bit_field(magnitude << zeros, 22, 9);
    uint32_t entry =
        function == RECIPROCAL ? divider->reciprocals[index] : divider->inverse_roots[(index & ~1U) | (zeros & 1)];
    return (0x10000 | entry) << 14 >> (function == RECIPROCAL ? exponent : exponent / 2) ^ sign;
}

INLINE int16_t input_lane(glow64_rsp *rsp, const rsp_op *op) { return (*vector_at(rsp, op->t))[op->immediate & 7]; }

INLINE lanes write_lane(glow64_rsp *rsp, const rsp_op *op, rsp_accumulator *acc, lanes t, lanes value) {
    acc->low = t;
    return choose(LANE_NUMBERS == every_lane(op->s / sizeof(lanes) % 8), value, *vector_at(rsp, op->d));
}

INLINE lanes divide(glow64_rsp *rsp, const rsp_op *op, divide_function function, bool may_be_long) {
    rsp_divider *divider = &rsp->divider;
    int32_t input = input_lane(rsp, op);
    if (may_be_long && divider->has_high_input)
        input = (int32_t)((uint32_t)divider->high_input << 16 | (uint16_t)input);
    uint32_t result = look_up(divider, function, input);
    divider->has_high_input = false;
    divider->high_output = result >> 16;
    return every_lane((int)result);
}

VECTOR_INSTRUCTION(vrcp) { return write_lane(rsp, op, acc, t, divide(rsp, op, RECIPROCAL, false)); }
VECTOR_INSTRUCTION(vrcpl) { return write_lane(rsp, op, acc, t, divide(rsp, op, RECIPROCAL, true)); }
VECTOR_INSTRUCTION(vrsq) { return write_lane(rsp, op, acc, t, divide(rsp, op, INVERSE_ROOT, false)); }
VECTOR_INSTRUCTION(vrsql) { return write_lane(rsp, op, acc, t, divide(rsp, op, INVERSE_ROOT, true)); }
VECTOR_INSTRUCTION(vmov) { return write_lane(rsp, op, acc, t, t); }

// Also vrsqh: the two functions share their latches.
VECTOR_INSTRUCTION(vrcph) {
    rsp->divider.high_input = input_lane(rsp, op);
    rsp->divider.has_high_input = true;
    return write_lane(rsp, op, acc, t, every_lane(rsp->divider.high_output));
}
