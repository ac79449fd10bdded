// Vectors of 16-bit lanes, as wide as the instruction set being compiled for. A mask has -1 in its true lanes.
// Signed lanes wrap: the stages are compiled with -fwrapv.
//
// Arithmetic is C's own operators. The few operations that C cannot spell are in this folder, each as x86
// instructions and as its definition, which compilers turn into NEON.
#pragma once

#include "base/simd.h"

enum { LANES = VECTOR_BYTES / 2, WIDE_LANES = VECTOR_BYTES / 4, WIDEST_LANES = 32 };

INLINE i16v splat(int value) { return (i16v){0} + (int16_t)value; }
INLINE i32v splat_wide(int32_t value) { return (i32v){0} + value; }

// Unlike memcpy, these tell the compiler that a store leaves the plan's pointers and flags alone.
typedef i16v unaligned_i16v __attribute__((aligned(1)));
typedef i32v unaligned_i32v __attribute__((aligned(1)));
INLINE i16v load(const void *from) { return *(const unaligned_i16v *)from; }
INLINE i32v load_wide(const int32_t *from) { return *(const unaligned_i32v *)from; }
INLINE void store(void *to, i16v value) { *(unaligned_i16v *)to = value; }
INLINE void store_wide(int32_t *to, i32v value) { *(unaligned_i32v *)to = value; }

#define EIGHT_FROM(n) (n), (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6, (n) + 7

INLINE i16v lane_numbers(void) {
    static const int16_t numbers[] = {EIGHT_FROM(0), EIGHT_FROM(8), EIGHT_FROM(16), EIGHT_FROM(24)};
    return load(numbers);
}

// Between WIDE_LANES values of 16 bits in memory and wide lanes.
typedef int16_t narrow_lanes __attribute__((vector_size(VECTOR_BYTES / 2), aligned(2)));

INLINE i32v load_widened(const int16_t *from) {
#if VECTOR_BYTES == 64
    return (i32v)_mm512_cvtepi16_epi32(_mm256_loadu_si256((const __m256i *)from));
#else
    return __builtin_convertvector(*(const narrow_lanes *)from, i32v);
#endif
}

INLINE void store_narrowed(int16_t *to, i32v value) {
#if VECTOR_BYTES == 64
    *(narrow_lanes *)to = (narrow_lanes)_mm512_cvtepi32_epi16((x86v)value);
#elif VECTOR_BYTES == 32
    const x86v low_words = _mm256_shuffle_epi8((x86v)value, _mm256_set1_epi64x(0x0D0C090805040100));
    *(narrow_lanes *)to = (narrow_lanes)_mm256_castsi256_si128(_mm256_permute4x64_epi64(low_words, 8));
#else
    *(narrow_lanes *)to = __builtin_convertvector(value, narrow_lanes);
#endif
}

INLINE i16v choose(i16v mask, i16v yes, i16v no) {
#if VECTOR_BYTES == 32
    if (!__builtin_constant_p(mask[0])) {
        // Given the intrinsic, GCC 12 first compares the mask with zero.
        i16v chosen;
        __asm__("vpblendvb %3, %2, %1, %0" : "=x"(chosen) : "x"(no), "xm"(yes), "x"(mask));
        return chosen;
    }
#endif
    return no ^ ((no ^ yes) & mask);
}

// Adds one to the lanes of a mask.
INLINE i16v count_where(i16v mask, i16v count) {
    return VECTOR_BYTES == 64 ? choose(mask, count + 1, count) : count - mask;
}

INLINE i32v choose_wide(i32v mask, i32v yes, i32v no) { return (i32v)choose((i16v)mask, (i16v)yes, (i16v)no); }
INLINE i16v shift_down(i16v value, int count) { return (i16v)((u16v)value >> count); }

// A multiplication, where GCC would take three or four slower steps to avoid one.
INLINE i16v times(i16v value, int constant) {
    i16v factor = splat(constant);
#ifdef __AVX2__
    __asm__("vpmullw %2, %1, %0" : "=v"(factor) : "v"(value), "vm"(factor));
    return factor;
#else
    return value * factor;
#endif
}

INLINE i16v below_unsigned(i16v a, i16v b) { return (u16v)a < (u16v)b; }

INLINE i16v min(i16v a, i16v b) { return BINARY(i16v, min_epi16, a, b, a[i] < b[i] ? a[i] : b[i]); }
INLINE i16v max(i16v a, i16v b) { return BINARY(i16v, max_epi16, a, b, a[i] > b[i] ? a[i] : b[i]); }

// How much greater a is than b, both unsigned, or zero.
INLINE i16v excess(i16v a, i16v b) {
    return BINARY(i16v, subs_epu16, a, b, (uint16_t)a[i] > (uint16_t)b[i] ? a[i] - b[i] : 0);
}

// (a + b + 1) / 2, both unsigned.
INLINE i16v mean(i16v a, i16v b) { return BINARY(i16v, avg_epu16, a, b, ((uint16_t)a[i] + (uint16_t)b[i] + 1) >> 1); }

INLINE i32v min_wide(i32v a, i32v b) {
#ifdef __AVX2__
    return (i32v)X86(min_epi32)((x86v)a, (x86v)b);
#else
    return choose_wide(a < b, a, b);
#endif
}

INLINE i32v max_wide(i32v a, i32v b) {
#ifdef __AVX2__
    return (i32v)X86(max_epi32)((x86v)a, (x86v)b);
#else
    return choose_wide(a > b, a, b);
#endif
}

INLINE i32v clamp_wide(i32v value, int32_t low, int32_t high) {
    return min_wide(max_wide(value, splat_wide(low)), splat_wide(high));
}

// (a * b) >> 16, both unsigned.
INLINE i16v multiply_high(i16v a, i16v b) {
    return BINARY(i16v, mulhi_epu16, a, b, (uint32_t)(uint16_t)a[i] * (uint16_t)b[i] >> 16);
}

INLINE i16v multiply_high_signed(i16v a, i16v b) { return BINARY(i16v, mulhi_epi16, a, b, a[i] * b[i] >> 16); }

// (a * b + 0x4000) >> 15, where |a| < 0x4000.
INLINE i16v multiply_round(i16v a, i16v b) {
#ifdef __AVX2__
    return (i16v)X86(mulhrs_epi16)((x86v)a, (x86v)b);
#else
    return (multiply_high_signed(a << 2, b) + 1) >> 1;
#endif
}

// Values that need 32 bits are worked on as two halves: the even lanes (0) and the odd lanes (1).
INLINE i32v half_signed(i16v value, int half) { return (half ? (i32v)value : (i32v)value << 16) >> 16; }
INLINE i32v half_unsigned(i16v value, int half) { return (i32v)(half ? (u32v)value >> 16 : (u32v)value & 0xFFFF); }

// The sum of each even lane's product and the next lane's.
INLINE i32v multiply_pairs(i16v a, i16v b) {
#ifdef X86
    return (i32v)X86(madd_epi16)((x86v)a, (x86v)b);
#else
    return half_signed(a, 0) * half_signed(b, 0) + half_signed(a, 1) * half_signed(b, 1);
#endif
}

INLINE i16v alternate(i16v even, i16v odd) {
#if VECTOR_BYTES == 32
    return (i16v)_mm256_blend_epi16((x86v)even, (x86v)odd, 0xAA);
#else
    return choose((i16v)splat_wide(0xFFFF), even, odd);
#endif
}

INLINE i16v join_low(i32v even, i32v odd) { return alternate((i16v)even, (i16v)(odd << 16)); }
INLINE i16v join_high(i32v even, i32v odd) { return alternate((i16v)((u32v)even >> 16), (i16v)odd); }

// The pairs (a[i], b[i]) from part 0 or 1 of each 128 bits.
INLINE i16v interleave(i16v a, i16v b, int part) {
    return part ? BINARY(i16v, unpackhi_epi16, a, b, (i & 1 ? b : a)[WIDE_LANES + i / 2])
                : BINARY(i16v, unpacklo_epi16, a, b, (i & 1 ? b : a)[i / 2]);
}

// Puts the lanes of those two parts back in their places, clamped to 16 bits.
INLINE i16v pack_clamped(i32v first, i32v second) {
#ifndef X86
    first = clamp_wide(first, INT16_MIN, INT16_MAX);
    second = clamp_wide(second, INT16_MIN, INT16_MAX);
#endif
    return BINARY(i16v, packs_epi32, first, second, (i < WIDE_LANES ? first : second)[i % WIDE_LANES]);
}

// Swaps the two pairs in each four lanes.
INLINE i16v swap_halves(i16v value) { return (i16v)((u64v)value << 32 | (u64v)value >> 32); }

// Signed, by a count from 0 to 15 for each lane.
INLINE i16v shift_each_down(i16v value, i16v counts) {
#if VECTOR_BYTES == 32
    return join_high((i32v)value << 16 >> half_unsigned(counts, 0), (i32v)value >> half_unsigned(counts, 1));
#else
    return value >> counts;
#endif
}

// Bit i is lane i of the mask.
INLINE uint32_t lane_bits(i16v mask) {
#if VECTOR_BYTES == 64
    return _mm512_movepi16_mask((x86v)mask);
#elif VECTOR_BYTES == 32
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
#if defined X86 && VECTOR_BYTES < 64
    return X86(movemask_epi8)((x86v)mask) != 0;
#else
    return lane_bits(mask) != 0;
#endif
}

// All the lanes' bits together.
INLINE uint16_t union_of(i16v value) {
#if VECTOR_BYTES == 64
    const uint32_t bits = _mm512_reduce_or_epi32((x86v)value);
#else
    uint32_t bits = 0;
    for (int i = 0; i < WIDE_LANES; i++) bits |= ((i32v)value)[i];
#endif
    return bits | bits >> 16;
}

INLINE i16v swap_bytes(i16v value) {
#ifdef __AVX2__
    return (i16v)X86(shuffle_epi8)((x86v)value, (x86v)((lane_numbers() & 7) * 0x202 + 1));
#else
    return value << 8 | shift_down(value, 8);
#endif
}

// AVX2 packs and unpacks each 128 bits apart. This puts the 64-bit quarters back in order.
INLINE i16v across_halves(i16v value) {
#if VECTOR_BYTES == 32
    return (i16v)_mm256_permute4x64_epi64((x86v)value, 0xD8);
#else
    return value;
#endif
}

// Word `which` (0 or 1) of each pair of 16-bit words in two vectors.
INLINE i16v unzip(i16v first, i16v second, int which) {
#if VECTOR_BYTES == 64
    return (i16v)_mm512_permutex2var_epi16((x86v)first, (x86v)(2 * lane_numbers() + splat(which)), (x86v)second);
#else
    return across_halves(pack_clamped(half_signed(first, which), half_signed(second, which)));
#endif
}

// The upper or lower 32 bits of WIDE_LANES words.
INLINE i32v load_halves(const uint64_t *words, bool upper) {
    const u64v *from = (const u64v *)words;
#if VECTOR_BYTES == 64
    const i32v even = half_unsigned(lane_numbers(), 0);
    return (i32v)_mm512_permutex2var_epi32((x86v)from[0], (x86v)(even + splat_wide(upper)), (x86v)from[1]);
#elif VECTOR_BYTES == 32
    const __m256 first = (__m256)from[0], second = (__m256)from[1];
    return (i32v)across_halves(
        (i16v)(upper ? _mm256_shuffle_ps(first, second, 0xDD) : _mm256_shuffle_ps(first, second, 0x88)));
#else
    return LANEWISE(i32v, (int32_t)(from[i / 2][i % 2] >> 32 * upper));
#endif
}

// Vector `which` (0 or 1) of the two that hold the pairs (a[i], b[i]).
INLINE i16v zip(i16v a, i16v b, int which) {
#if VECTOR_BYTES == 64
    const i16v sources = (lane_numbers() >> 1) + (lane_numbers() & 1) * LANES + splat(which * WIDE_LANES);
    return (i16v)_mm512_permutex2var_epi16((x86v)a, (x86v)sources, (x86v)b);
#else
    return interleave(across_halves(a), across_halves(b), which);
#endif
}
