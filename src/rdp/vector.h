// Vectors of 16-bit lanes, as wide as the instruction set being compiled for. A mask has -1 in its true lanes.
// Signed lanes wrap: the stages are compiled with -fwrapv.
//
// Arithmetic is C's own operators. The few operations that C cannot spell are here, each as the x86 instruction
// and as its definition, which compilers turn into NEON.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined __AVX2__
#include <immintrin.h>
#define VECTOR_BYTES 32
#define X86(name) _mm256_##name
typedef __m256i x86v;
#elif defined __SSE2__
#include <emmintrin.h>
#define VECTOR_BYTES 16
#define X86(name) _mm_##name
typedef __m128i x86v;
#else
#define VECTOR_BYTES 16
#endif

enum { LANES = VECTOR_BYTES / 2, WIDE_LANES = VECTOR_BYTES / 4 };

typedef int16_t i16v __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t u16v __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t i32v __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t u32v __attribute__((vector_size(VECTOR_BYTES)));
typedef float f32v __attribute__((vector_size(VECTOR_BYTES)));
typedef uint8_t lane_bytes __attribute__((vector_size(LANES)));

#define INLINE static inline __attribute__((always_inline))

// The vector whose lane i is `expression`.
#define LANEWISE(type, expression)                                                                                     \
    ({                                                                                                                 \
        type lanewise_ = {0};                                                                                          \
        _Pragma("GCC unroll 16") for (int i = 0; i < (int)(sizeof(type) / sizeof lanewise_[0]); i++) lanewise_[i] =    \
            (expression);                                                                                              \
        lanewise_;                                                                                                     \
    })

#ifdef X86
#define BINARY(type, instruction, a, b, definition) ((type)X86(instruction)((x86v)(a), (x86v)(b)))
#else
#define BINARY(type, instruction, a, b, definition) LANEWISE(type, definition)
#endif

INLINE i16v splat(int value) { return (i16v){0} + (int16_t)value; }
INLINE i32v splat_wide(int32_t value) { return (i32v){0} + value; }
INLINE i16v lane_numbers(void) { return LANEWISE(i16v, i); }
INLINE i32v wide_lane_numbers(void) { return LANEWISE(i32v, i); }

// Unlike memcpy, these tell the compiler that a store leaves the plan's pointers and flags alone.
typedef i16v unaligned_i16v __attribute__((aligned(1)));
typedef i32v unaligned_i32v __attribute__((aligned(1)));
INLINE i16v load(const void *from) { return *(const unaligned_i16v *)from; }
INLINE void store(void *to, i16v value) { *(unaligned_i16v *)to = value; }
INLINE void store_wide(int32_t *to, i32v value) { *(unaligned_i32v *)to = value; }

INLINE i16v choose(i16v mask, i16v yes, i16v no) {
#ifdef __AVX2__
    if (!__builtin_constant_p(mask[0])) return (i16v)_mm256_blendv_epi8((x86v)no, (x86v)yes, (x86v)mask);
#endif
    return (mask & yes) | (~mask & no);
}

INLINE i32v choose_wide(i32v mask, i32v yes, i32v no) { return (i32v)choose((i16v)mask, (i16v)yes, (i16v)no); }
INLINE i16v shift_down(i16v value, int count) { return (i16v)((u16v)value >> count); }

INLINE i16v min(i16v a, i16v b) { return BINARY(i16v, min_epi16, a, b, a[i] < b[i] ? a[i] : b[i]); }
INLINE i16v max(i16v a, i16v b) { return BINARY(i16v, max_epi16, a, b, a[i] > b[i] ? a[i] : b[i]); }

INLINE i32v min_wide(i32v a, i32v b) {
#ifdef __AVX2__
    return (i32v)_mm256_min_epi32((x86v)a, (x86v)b);
#else
    return choose_wide(a < b, a, b);
#endif
}

INLINE i32v max_wide(i32v a, i32v b) {
#ifdef __AVX2__
    return (i32v)_mm256_max_epi32((x86v)a, (x86v)b);
#else
    return choose_wide(a > b, a, b);
#endif
}

INLINE i32v clamp_wide(i32v value, int32_t low, int32_t high) {
    return min_wide(max_wide(value, splat_wide(low)), splat_wide(high));
}

// (a * b + 0x4000) >> 15, where |a| < 0x4000.
INLINE i16v multiply_round(i16v a, i16v b) {
#ifdef __AVX2__
    return (i16v)_mm256_mulhrs_epi16((x86v)a, (x86v)b);
#else
    i16v quadruple = a << 2;
    return (BINARY(i16v, mulhi_epi16, quadruple, b, quadruple[i] * b[i] >> 16) + 1) >> 1;
#endif
}

// The position of the highest set bit, for values from 1 to 2^24.
INLINE i32v log2_wide(i32v value) { return ((i32v) __builtin_convertvector(value, f32v) >> 23) - 127; }

// Values that need 32 bits are worked on as two halves: the even lanes (0) and the odd lanes (1).
INLINE i32v half_signed(i16v value, int half) { return (half ? (i32v)value : (i32v)value << 16) >> 16; }
INLINE i32v half_unsigned(i16v value, int half) { return (i32v)(half ? (u32v)value >> 16 : (u32v)value & 0xFFFF); }

INLINE i16v alternate(i16v even, i16v odd) {
#ifdef __AVX2__
    return (i16v)_mm256_blend_epi16((x86v)even, (x86v)odd, 0xAA);
#else
    return choose((i16v)splat_wide(0xFFFF), even, odd);
#endif
}

INLINE i16v join_low(i32v even, i32v odd) { return alternate((i16v)even, (i16v)(odd << 16)); }
INLINE i16v join_high(i32v even, i32v odd) { return alternate((i16v)((u32v)even >> 16), (i16v)odd); }

// Bit i is lane i of the mask.
INLINE uint32_t lane_bits(i16v mask) {
#if defined __AVX2__
    return _mm_movemask_epi8(
        _mm_packs_epi16(_mm256_castsi256_si128((x86v)mask), _mm256_extracti128_si256((x86v)mask, 1)));
#elif defined X86
    return _mm_movemask_epi8(_mm_packs_epi16((x86v)mask, _mm_setzero_si128()));
#else
    i16v weighted = mask & LANEWISE(i16v, 1 << i);
    uint32_t bits = 0;
    for (int i = 0; i < LANES; i++) bits += weighted[i];
    return bits;
#endif
}

INLINE bool any(i16v mask) {
#ifdef X86
    return X86(movemask_epi8)((x86v)mask) != 0;
#else
    return lane_bits(mask) != 0;
#endif
}

INLINE i16v swap_bytes(i16v value) {
#ifdef __AVX2__
    return (i16v)_mm256_shuffle_epi8((x86v)value, (x86v)LANEWISE(i16v, (2 * i % 16) << 8 | (2 * i % 16 + 1)));
#else
    return value << 8 | shift_down(value, 8);
#endif
}

INLINE i16v load_bytes(const uint8_t *from) {
#ifdef __AVX2__
    return (i16v)_mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)from));
#else
    lane_bytes bytes;
    memcpy(&bytes, from, sizeof bytes);
    return __builtin_convertvector(bytes, i16v);
#endif
}

// Lanes must be 0 to 255.
INLINE void store_bytes(uint8_t *to, i16v value) {
#ifdef __AVX2__
    _mm_storeu_si128((__m128i *)to,
                     _mm_packus_epi16(_mm256_castsi256_si128((x86v)value), _mm256_extracti128_si256((x86v)value, 1)));
#else
    lane_bytes bytes = __builtin_convertvector(value, lane_bytes);
    memcpy(to, &bytes, sizeof bytes);
#endif
}

// AVX2 packs and unpacks each 128 bits apart. This puts the 64-bit quarters back in order.
INLINE i16v across_halves(i16v value) {
#ifdef __AVX2__
    return (i16v)_mm256_permute4x64_epi64((x86v)value, 0xD8);
#else
    return value;
#endif
}

// Word `which` (0 or 1) of each pair of 16-bit words in two vectors.
INLINE i16v unzip(i16v first, i16v second, int which) {
    i32v a = half_signed(first, which), b = half_signed(second, which);
    return across_halves(BINARY(i16v, packs_epi32, a, b, (i < WIDE_LANES ? a : b)[i % WIDE_LANES]));
}

// Vector `which` (0 or 1) of the two that hold the pairs (a[i], b[i]).
INLINE i16v zip(i16v a, i16v b, int which) {
    a = across_halves(a);
    b = across_halves(b);
    return which ? BINARY(i16v, unpackhi_epi16, a, b, (i & 1 ? b : a)[WIDE_LANES + i / 2])
                 : BINARY(i16v, unpacklo_epi16, a, b, (i & 1 ? b : a)[i / 2]);
}

// table[index[i]]. The table needs GATHER_SLACK spare entries at its end.
enum { GATHER_SLACK = 24 };

INLINE i16v gather(const uint16_t *table, i16v index) {
#ifdef __AVX2__
    return join_low((i32v)_mm256_i32gather_epi32((const int *)table, (x86v)half_unsigned(index, 0), 2),
                    (i32v)_mm256_i32gather_epi32((const int *)table, (x86v)half_unsigned(index, 1), 2));
#else
    return LANEWISE(i16v, table[(uint16_t)index[i]]);
#endif
}

// The same, but quicker when the indices run on from the first, as along a row of a sprite.
INLINE i16v gather_nearby(const uint16_t *table, i16v index) {
#ifdef __AVX2__
    const int first = index[0] & ~3;
    const i16v offset = index - ((i16v)_mm256_broadcastw_epi16(_mm256_castsi256_si128((x86v)index)) & ~3);
    if (!any((offset < 0) | (offset >= GATHER_SLACK))) {
        i16v selectors = offset * 0x202 + 0x100, found = {0};
        for (int part = 0; part < GATHER_SLACK; part += 8) {
            x86v entries = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)(table + first + part)));
            i16v picked = (i16v)_mm256_shuffle_epi8(entries, (x86v)selectors);
            found = part ? choose(offset >= splat(part), picked, found) : picked;
        }
        return found;
    }
#endif
    return gather(table, index);
}
