// The perspective division.
#pragma once

#include "rdp/pipeline.h"

// Points after division, in the two parts that `interleave` gives. Coordinates are s11.5.
typedef struct {
    i32v s[2], t[2];
    i16v behind; // a mask: w is not positive, and s and t mean nothing
} projected;

// The divider's ROM holds 2^20 / n for n from 64 to 128, rounded, except for one entry that is rounded down.
enum { ROUNDED_DOWN = 70 };

typedef struct {
    i16v entry, next;
} rom_entries;

#if VECTOR_BYTES == 64

#define ENTRY(n) (((1 << 21) / (n) + 1) / 2 - ((n) == ROUNDED_DOWN))
#define FOUR(n) ENTRY(n), ENTRY((n) + 1), ENTRY((n) + 2), ENTRY((n) + 3)
#define SIXTEEN(n) FOUR(n), FOUR((n) + 4), FOUR((n) + 8), FOUR((n) + 12)
#define ROM(n)                                                                                                         \
    { SIXTEEN(n), SIXTEEN((n) + 16), SIXTEEN((n) + 32), SIXTEEN((n) + 48) }

INLINE rom_entries read_rom(i16v n) {
    static const _Alignas(64) int16_t entries[64] = ROM(64), next_entries[64] = ROM(65);
    return (rom_entries){.entry = pick_of_64(entries, n), .next = pick_of_64(next_entries, n)};
}

#else

// Adding 2^23 rounds a float to a whole number, and leaves that in its lowest bits.
INLINE i32v rounded(f32v value) { return (i32v)(value + 8388608.0F); }

// No shuffle is wide enough for the table, and one division gives both entries sooner than sixteen shuffles.
INLINE rom_entries read_rom(i16v n) {
    i32v entries[2], next_entries[2];
    UNROLLED for (int half = 0; half < 2; half++) {
        const f32v divisor = __builtin_convertvector(half_unsigned(n, half), f32v), next = divisor + 1;
        const f32v difference = 1048576.0F / (divisor * next);
        entries[half] = rounded(difference * next);
        next_entries[half] = rounded(difference * divisor);
    }
    return (rom_entries){.entry = join_low(entries[0], entries[1]) + (n == ROUNDED_DOWN),
                         .next = join_low(next_entries[0], next_entries[1]) + (n == ROUNDED_DOWN - 1)};
}

#endif

// 2^28 / normal, for a `normal` from 2^14 up to 2^15. The divider interpolates between two entries of its ROM.
INLINE i16v reciprocal_of(i16v normal) {
    const rom_entries rom = read_rom(normal >> 8);
    return rom.entry - shift_down((rom.entry - rom.next) * (normal & 0xFF) + 0xFF, 8);
}

// The divider normalises w, as a float does. Each step has a loop of its own, since the processor overlaps the
// iterations of a short loop, and waits for the results within a long one.
static inline void find_reciprocals(lane_list *b, int point) {
    int16_t *exponents = b->w_exponent[point], *reciprocals = b->w_reciprocal[point];
    FOR_VECTORS(lane, b) {
        const i16v w = max(load(b->stw[point][2] + lane), splat(1));
        i32v floats[2];
        UNROLLED for (int half = 0; half < 2; half++) floats[half] =
            (i32v) __builtin_convertvector(half_unsigned(w, half), f32v);
        const i16v exponent = (join_high(floats[0], floats[1]) >> 7) - 127;
        store(exponents + lane, exponent);
        store(reciprocals + lane, shift_each_up(w, 14 - exponent));
    }
    FOR_VECTORS(lane, b) store(reciprocals + lane, reciprocal_of(load(reciprocals + lane)));
}

INLINE i32v project_part(const lane_list *b, int point, int axis, size_t lane, bool perspective, int part) {
    const i16v value = load(b->stw[point][axis] + lane), twice = interleave(value, value, part);
    if (!perspective) return (i32v)twice >> 16;
    const i16v reciprocal = load(b->w_reciprocal[point] + lane), exponent = load(b->w_exponent[point] + lane);
    return multiply_pairs(twice, interleave(reciprocal, reciprocal, part)) >>
           (i32v)interleave(exponent, splat(0), part);
}

INLINE projected project(const lane_list *b, int point, size_t lane, bool perspective) {
    projected result = {.behind = perspective ? load(b->stw[point][2] + lane) < 1 : splat(0)};
    UNROLLED for (int part = 0; part < 2; part++) {
        result.s[part] = project_part(b, point, 0, lane, perspective, part);
        result.t[part] = project_part(b, point, 1, lane, perspective, part);
    }
    return result;
}

INLINE i16v clamped_coordinate(const i32v parts[2], i16v behind) {
    return choose(behind, splat(INT16_MAX), pack_clamped(parts[0], parts[1]));
}

// A mask of the lanes whose coordinates reach the ends of 16 bits.
INLINE i16v is_extreme(const projected *point) {
    const i16v s = pack_clamped(point->s[0], point->s[1]), t = pack_clamped(point->t[0], point->t[1]);
    return (max(s, t) == INT16_MAX) | (min(s, t) == INT16_MIN);
}

// And of those that need more than the divider's 17.
INLINE i16v overflows_divider(const projected *point) {
    i32v beyond[2];
    UNROLLED for (int part = 0; part < 2; part++) beyond[part] =
        ((point->s[part] + 0x10000) | (point->t[part] + 0x10000)) >> 17;
    return pack_clamped(beyond[0], beyond[1]) != 0;
}
