// The perspective division.
#pragma once

#include "rdp/pipeline.h"

// Points after division, as their even and odd halves. Coordinates are s11.5.
typedef struct {
    i32v s[2], t[2];
    i16v behind; // a mask: w is not positive, and s and t mean nothing
} projected;

// The divider's ROM holds 2^20 / (64 + index), rounded, except for one entry that is rounded down.
#define RECIPROCAL(index) (((1 << 21) / (64 + (index)) + 1) / 2 - ((index) == 6))
#define DROP(index) (RECIPROCAL(index) - RECIPROCAL((index) + 1))
#define FOUR(entry, n) entry(n), entry((n) + 1), entry((n) + 2), entry((n) + 3)
#define SIXTEEN(entry, n) FOUR(entry, n), FOUR(entry, (n) + 4), FOUR(entry, (n) + 8), FOUR(entry, (n) + 12)
#define ROM(entry)                                                                                                     \
    { SIXTEEN(entry, 0), SIXTEEN(entry, 16), SIXTEEN(entry, 32), SIXTEEN(entry, 48) }

// 2^28 / normal, for a `normal` from 2^14 up to 2^15. The divider interpolates between two entries of its ROM.
INLINE i16v reciprocal_of(i16v normal) {
    static const _Alignas(64) int16_t entries[64] = ROM(RECIPROCAL), drops[64] = ROM(DROP);
    const i16v index = normal >> 8, between = normal & 0xFF;
    return pick_of_64(entries, index) - shift_down(pick_of_64(drops, index) * between + 0xFF, 8);
}

INLINE projected project(const lanes *stw, size_t lane, bool perspective) {
    const i16v s = load(stw[0] + lane), t = load(stw[1] + lane), w = load(stw[2] + lane);
    if (!perspective)
        return (projected){.s = {half_signed(s, 0), half_signed(s, 1)}, .t = {half_signed(t, 0), half_signed(t, 1)}};
    // The divider normalises w, as a float does.
    const i16v positive = max(w, splat(1));
    i32v exponents[2];
    UNROLLED for (int half = 0; half < 2; half++) exponents[half] =
        ((i32v) __builtin_convertvector(half_unsigned(positive, half), f32v) >> 23) - 127;
    const i16v reciprocal = reciprocal_of(shift_each_up(positive, 14 - (i16v)(exponents[0] | exponents[1] << 16)));
    projected point = {.behind = w < 1};
    UNROLLED for (int half = 0; half < 2; half++) {
        point.s[half] = multiply_halves(s, reciprocal, half) * 2 >> exponents[half];
        point.t[half] = multiply_halves(t, reciprocal, half) * 2 >> exponents[half];
    }
    return point;
}

INLINE i16v clamped_coordinate(const i32v halves[2], i16v behind) {
    return choose(behind, splat(INT16_MAX), join_clamped(halves[0], halves[1]));
}

// Not zero in the lanes whose coordinates need more than the divider's 17 bits.
INLINE i16v overflow_of(const projected *point) {
    i32v beyond[2];
    UNROLLED for (int half = 0; half < 2; half++) beyond[half] =
        (point->s[half] + 0x10000) | (point->t[half] + 0x10000);
    return (join_high(beyond[0], beyond[1]) & ~1) | point->behind;
}
