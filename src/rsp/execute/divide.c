// The instructions that write one lane: reciprocals, inverse square roots, and vmov.
//
// A 32-bit input goes in as vrcph and then vrcpl, and the high half of a result comes out with the next vrcph. The vs
// field names the lane to write, and the element field the lane to read.
#include "rsp/execute/instruction.h"

typedef enum { RECIPROCAL, INVERSE_ROOT } divide_function;

// About 2^31 / input, or 2^31 / sqrt(input).
INLINE uint32_t look_up(const rsp_divider *divider, divide_function function, int32_t input) {
    if (__builtin_expect(input == 0, false)) return INT32_MAX;
    if (__builtin_expect(input == INT16_MIN, false)) return 0xFFFF0000;
    // Only inputs that fit 16 bits are negated properly. The others, and every result, are only complemented.
    uint32_t sign = input >> 31, magnitude = (input ^ sign) + ((uint32_t)input > (uint32_t)INT16_MIN);
    unsigned zeros = __builtin_clz(magnitude), exponent = 31 - zeros;
    unsigned index = bit_field(magnitude << zeros, 22, 9);
    uint32_t entry =
        function == RECIPROCAL ? divider->reciprocals[index] : divider->inverse_roots[(index & ~1U) | (zeros & 1)];
    return entry >> (function == RECIPROCAL ? exponent : exponent / 2) ^ sign;
}

// The element field's choice of lanes keeps the one that it names.
INLINE int16_t input_lane(const rsp_operands *op) {
    static const lanes patterns[] = {{0x0100}, {0x0302}, {0x0504}, {0x0706}, {0x0908}, {0x0B0A}, {0x0D0C}, {0x0F0E}};
    return ((lanes)pick_bytes((bytes)op->selected_vt, (bytes)patterns[op->element % 8]))[0];
}

INLINE lanes only_lane(size_t number) {
    static const lanes masks[] = {{-1},
                                  {0, -1},
                                  {0, 0, -1},
                                  {0, 0, 0, -1},
                                  {0, 0, 0, 0, -1},
                                  {0, 0, 0, 0, 0, -1},
                                  {0, 0, 0, 0, 0, 0, -1},
                                  {0, 0, 0, 0, 0, 0, 0, -1}};
    return masks[number];
}

// For these, operands.c puts vd in the place of vs.
INLINE lanes write_lane(const rsp_operands *op, accumulator *acc, lanes value) {
    set_low(acc, op->selected_vt);
    return choose(only_lane(op->immediate), value, op->vs);
}

INLINE lanes divide(glow64_rsp *rsp, const rsp_operands *op, divide_function function, bool may_be_long) {
    rsp_divider *divider = &rsp->divider;
    int32_t input = input_lane(op);
    if (may_be_long && divider->has_high_input)
        input = (int32_t)((uint32_t)divider->high_input << 16 | (uint16_t)input);
    uint32_t result = look_up(divider, function, input);
    divider->has_high_input = false;
    divider->high_output = result >> 16;
    return every_lane((int)result);
}

VECTOR_INSTRUCTION(vrcp) { return write_lane(op, acc, divide(rsp, op, RECIPROCAL, false)); }
VECTOR_INSTRUCTION(vrcpl) { return write_lane(op, acc, divide(rsp, op, RECIPROCAL, true)); }
VECTOR_INSTRUCTION(vrsq) { return write_lane(op, acc, divide(rsp, op, INVERSE_ROOT, false)); }
VECTOR_INSTRUCTION(vrsql) { return write_lane(op, acc, divide(rsp, op, INVERSE_ROOT, true)); }
VECTOR_INSTRUCTION(vmov) { return write_lane(op, acc, t); }

// Also vrsqh: the two functions share their latches.
VECTOR_INSTRUCTION(vrcph) {
    rsp->divider.high_input = input_lane(op);
    rsp->divider.has_high_input = true;
    return write_lane(op, acc, every_lane(rsp->divider.high_output));
}
