#pragma once

#include <stdint.h>

static inline int64_t glow64_limited(int64_t value, int64_t low, int64_t high) {
    return value < low ? low : value > high ? high : value;
}

// Toward zero, and within ±2^30; NaN gives the lowest. A conversion that overflows is an exception on the console,
// where a look at the exponent is quicker than two comparisons of floats.
static inline int32_t glow64_truncated(float value) {
    const union {
        float number;
        uint32_t bits;
    } view = {value};
    enum { EXPONENT_BIAS = 127, BITS = 30 };
    if (__builtin_expect((view.bits >> 23 & 255) < EXPONENT_BIAS + BITS, 1)) return (int32_t)value;
    return value > 0 ? 1 << BITS : -(1 << BITS);
}
