// Gives each lane its own entry of a table.
#pragma once

#include "rdp/vector/vector.h"

#ifdef __aarch64__
#include <arm_neon.h>
#endif

// A table that one shuffle can read. It has eight entries, or with AVX-512 one for each lane; the rest is padding.
typedef int16_t table[LANES] __attribute__((aligned(VECTOR_BYTES)));

// Indices, in the form that this instruction set shuffles by.
INLINE i16v selectors_of(i16v indices) {
#if VECTOR_BYTES == 32 || defined __aarch64__
    return times(indices, 0x202) + 0x100;
#else
    return indices;
#endif
}

// Lane i gets `low[index]`, or with AVX2, whose shuffles stay within 128 bits, `high[index]` from lane 8 on.
INLINE i16v shuffle(const int16_t *low, const int16_t *high, i16v selectors) {
    (void)high;
#if VECTOR_BYTES == 64
    return (i16v)_mm512_permutexvar_epi16((x86v)selectors, (x86v)load(low));
#elif VECTOR_BYTES == 32
    const x86v entries = __builtin_constant_p(low == high) && low == high
                             ? _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)low))
                             : _mm256_loadu2_m128i((const __m128i *)high, (const __m128i *)low);
    return (i16v)_mm256_shuffle_epi8(entries, (x86v)selectors);
#elif defined __aarch64__
    return (i16v)vqtbl1q_u8((uint8x16_t)load(low), (uint8x16_t)selectors);
#else
    return LANEWISE(i16v, low[selectors[i] & 7]);
#endif
}

INLINE i16v select_from(const int16_t *entries, i16v selectors) { return shuffle(entries, entries, selectors); }
INLINE i16v pick(const int16_t *entries, i16v indices) { return select_from(entries, selectors_of(indices)); }

INLINE i16v pick_of_16(const int16_t *entries, i16v indices) {
    if (VECTOR_BYTES == 64) return pick(entries, indices);
    return choose(indices > 7, pick(entries + 8, indices & 7), pick(entries, indices & 7));
}

#if VECTOR_BYTES == 64
// Only the low six bits of an index count.
INLINE i16v pick_of_64(const int16_t *entries, i16v indices) {
    return (i16v)_mm512_permutex2var_epi16((x86v)load(entries), (x86v)indices, (x86v)load(entries + LANES));
}
#endif

enum { WIDE_TABLE_ENTRIES = VECTOR_BYTES == 64 ? LANES : WIDE_LANES };

INLINE i32v pick_wide(const int32_t *entries, i32v indices) {
#if VECTOR_BYTES == 64
    return (i32v)_mm512_permutex2var_epi32((x86v)load_wide(entries), (x86v)indices,
                                           (x86v)load_wide(entries + WIDE_LANES));
#elif VECTOR_BYTES == 32
    return (i32v)_mm256_permutevar8x32_epi32((x86v)load_wide(entries), (x86v)indices);
#elif defined __aarch64__
    return (i32v)vqtbl1q_u8((uint8x16_t)load_wide(entries), (uint8x16_t)(indices * 0x04040404 + 0x03020100));
#else
    return LANEWISE(i32v, entries[indices[i]]);
#endif
}

// 2^count, for a count from 0 to 15.
INLINE i16v power_of_two(i16v count) {
#if VECTOR_BYTES == 32
    const x86v powers = _mm256_set_epi64x(0, (long long)0x8040201008040201U, 0, (long long)0x8040201008040201U);
    return (i16v)_mm256_shuffle_epi8(powers, (x86v)(times(count, 0x101) ^ 0x800));
#else
    return splat(1) << count;
#endif
}

INLINE i16v shift_each_up(i16v value, i16v counts) {
    return VECTOR_BYTES == 32 ? value * power_of_two(counts) : value << counts;
}

// Reads from a table of any length, by indices that go up by at most one from lane to lane.
typedef struct {
    i16v selectors;
    size_t first, middle;
} spreader;

INLINE spreader spreader_of(const int16_t *indices) {
    const i16v values = load(indices);
#if VECTOR_BYTES == 32
    const i16v firsts = (i16v)_mm256_shuffle_epi8((x86v)values, (x86v)splat(0x100));
    return (spreader){.first = indices[0], .middle = indices[LANES / 2], .selectors = selectors_of(values - firsts)};
#else
    // An aligned load is twice as quick, where it has all the entries.
    const int32_t aligned = indices[0] & -LANES, first = indices[LANES - 1] < aligned + LANES ? aligned : indices[0];
    return (spreader){.first = first, .middle = first, .selectors = selectors_of(values - splat(first))};
#endif
}

INLINE i16v spread(const int16_t *entries, spreader by) {
    return shuffle(entries + by.first, entries + by.middle, by.selectors);
}
