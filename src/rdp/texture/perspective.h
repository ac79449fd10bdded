// The perspective division.
#pragma once

#include "rdp/pipeline.h"

// Half a vector of points after division. Coordinates are s11.5, but only while `overflows` is clear.
typedef struct {
    i32v s, t, overflows;
} projected;

// 2^20 / w, for a w from 64 to 128 that is the mantissa of `normal`. The divider interpolates between two entries of
// its ROM, which are rounded, except for one that is rounded down.
INLINE i32v reciprocal_of(i32v normal) {
    enum { INDEX_BITS = 63 << 17, SIXTY_FOUR = 0x42800000 };
    const f32v w = (f32v)((normal & INDEX_BITS) | SIXTY_FOUR), next_w = w + 1;
    const f32v difference = 1048576.0F / (w * next_w); // one division serves both entries
    const i32v below = __builtin_convertvector(difference * next_w + 0.5F, i32v) + (w == 70);
    const i32v above = __builtin_convertvector(difference * w + 0.5F, i32v) + (next_w == 70);
    return below + (multiply_half((i16v)(above - below), 0, normal >> 9 & 255) >> 8);
}

INLINE projected project(const lanes *stw, size_t lane, int half, bool perspective) {
    const i16v s = load(stw[0] + lane), t = load(stw[1] + lane);
    if (!perspective) return (projected){.s = half_signed(s, half), .t = half_signed(t, half)};
    // The divider normalises w, as a float does.
    const i32v w = half_signed(load(stw[2] + lane), half), behind = (w - 1) >> 31;
    const i32v normal = (i32v) __builtin_convertvector(max_wide(w, splat_wide(1)), f32v);
    const i32v exponent = (normal >> 23) - 127, reciprocal = reciprocal_of(normal);
    const i32v far_s = multiply_half(s, half, reciprocal) * 2 >> exponent,
               far_t = multiply_half(t, half, reciprocal) * 2 >> exponent;
    const i32v too_far = ((far_s + 0x10000) | (far_t + 0x10000)) >> 17 != 0, largest = splat_wide(INT16_MAX);
    return (projected){.s = choose_wide(behind, largest, far_s),
                       .t = choose_wide(behind, largest, far_t),
                       .overflows = behind | too_far};
}
