// Vectors of bytes, each one channel of one pixel, as wide as the instruction set being compiled for.
#pragma once

#include "base/simd.h"

typedef u8v unaligned_u8v __attribute__((aligned(1), may_alias));
INLINE u8v load(const uint8_t *from) { return *(const unaligned_u8v *)from; }
INLINE void store(uint8_t *to, u8v value) { *(unaligned_u8v *)to = value; }

INLINE u8v min(u8v a, u8v b) { return BINARY(u8v, min_epu8, a, b, a[i] < b[i] ? a[i] : b[i]); }
INLINE u8v max(u8v a, u8v b) { return BINARY(u8v, max_epu8, a, b, a[i] > b[i] ? a[i] : b[i]); }
INLINE u8v choose(u8v mask, u8v yes, u8v no) { return (mask & yes) | (~mask & no); }

// Sums that need more than eight bits are worked on as two halves: the even lanes and the odd lanes.
INLINE i16v even(u8v value) { return (i16v)value & 0xFF; }
INLINE i16v odd(u8v value) { return (i16v)((u16v)value >> 8); }
INLINE u8v join(i16v evens, i16v odds) { return (u8v)((u16v)evens | (u16v)odds << 8); }

// Each pair of neighbouring bytes, weighted and added. The weights must be under 128.
INLINE i16v weigh_pairs(u8v pairs, u8v weights) {
#ifdef __AVX2__
    return (i16v)X86(maddubs_epi16)((x86v)pairs, (x86v)weights);
#else
    return even(pairs) * even(weights) + odd(pairs) * odd(weights);
#endif
}

INLINE f32v square_root(f32v value) {
#ifdef X86
    return X86(sqrt_ps)(value);
#else
    return LANEWISE(f32v, __builtin_sqrtf(value[i]));
#endif
}

// A vector is gathered in windows. Each window's lanes take bytes that lie within WINDOW_BYTES of its start.
enum { WINDOW_BYTES = VECTOR_BYTES == 64 ? 64 : 16, WINDOWS = VECTOR_BYTES / WINDOW_BYTES };

// The definition, for offsets of any size.
INLINE u8v gather_far(const uint8_t *from, const uint16_t starts[WINDOWS], u8v offsets) {
    return LANEWISE(u8v, from[starts[i / WINDOW_BYTES] + offsets[i]]);
}

INLINE u8v gather(const uint8_t *from, const uint16_t starts[WINDOWS], u8v offsets) {
#if VECTOR_BYTES == 64
    return (u8v)_mm512_permutexvar_epi8((__m512i)offsets, (__m512i)load(from + starts[0]));
#elif VECTOR_BYTES == 32
    return (u8v)_mm256_shuffle_epi8(
        _mm256_loadu2_m128i((const __m128i *)(from + starts[1]), (const __m128i *)(from + starts[0])),
        (__m256i)offsets);
#else
    return gather_far(from, starts, offsets);
#endif
}
