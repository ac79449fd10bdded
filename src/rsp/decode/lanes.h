// A vector register on the host, and the few operations that C's vector extensions cannot spell.
#pragma once

#include <stdint.h>

#if defined(__SSE4_1__)
#include <smmintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

// Lane 0 comes first. A flag or a comparison is a mask: -1 in the lanes where it holds.
typedef int16_t lanes __attribute__((vector_size(16)));
typedef uint16_t unsigned_lanes __attribute__((vector_size(16)));
typedef int8_t bytes __attribute__((vector_size(16)));
typedef uint64_t halves __attribute__((vector_size(16)));

#define LANE_NUMBERS ((lanes){0, 1, 2, 3, 4, 5, 6, 7})
#define LANE_BITS ((lanes){1, 2, 4, 8, 16, 32, 64, 128})
#define BYTE_NUMBERS ((bytes){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
// The RSP numbers a register's bytes from the high half of lane 0, and the host from the low half.
#define REGISTER_BYTE_NUMBERS (BYTE_NUMBERS ^ 1)

static inline lanes every_lane(int value) { return (lanes){0} + (int16_t)value; }

static inline lanes choose(lanes mask, lanes if_set, lanes if_clear) {
#if defined(__SSE4_1__) && !defined(__AVX512VL__)
    return (lanes)_mm_blendv_epi8((__m128i)if_clear, (__m128i)if_set, (__m128i)mask);
#else
    return (if_set & mask) | (if_clear & ~mask);
#endif
}

// Sums and products that wrap, which those of signed lanes may not.
static inline lanes plus(lanes a, lanes b) { return (lanes)((unsigned_lanes)a + (unsigned_lanes)b); }
static inline lanes minus(lanes a, lanes b) { return (lanes)((unsigned_lanes)a - (unsigned_lanes)b); }
static inline lanes product_low(lanes a, lanes b) { return (lanes)((unsigned_lanes)a * (unsigned_lanes)b); }
static inline lanes shift_left(lanes a, int count) { return (lanes)((unsigned_lanes)a << count); }
static inline lanes shift_right_unsigned(lanes a, int count) { return (lanes)((unsigned_lanes)a >> count); }
static inline lanes below_unsigned(lanes a, lanes b) { return (a ^ INT16_MIN) < (b ^ INT16_MIN); }

// A function of two vectors that is one instruction of SSE2 and of NEON, and elsewhere an expression.
#if defined(__SSE2__)
#define PRIMITIVE(name, sse2, neon, expression)                                                                        \
    static inline lanes name(lanes a, lanes b) { return (lanes)sse2((__m128i)a, (__m128i)b); }
#elif defined(__aarch64__)
#define PRIMITIVE(name, sse2, neon, expression)                                                                        \
    static inline lanes name(lanes a, lanes b) { return (lanes)neon((int16x8_t)a, (int16x8_t)b); }
#else
#define PRIMITIVE(name, sse2, neon, expression)                                                                        \
    static inline lanes name(lanes a, lanes b) { return expression; }
#endif

PRIMITIVE(smaller, _mm_min_epi16, vminq_s16, choose(a < b, a, b))
PRIMITIVE(larger, _mm_max_epi16, vmaxq_s16, choose(a < b, b, a))
// A sum can only overflow away from zero, and only if both operands are on the same side of it.
PRIMITIVE(plus_saturated, _mm_adds_epi16, vqaddq_s16,
          choose((~(a ^ b) & (a ^ plus(a, b))) >> 15, a >> 15 ^ INT16_MAX, plus(a, b)))
PRIMITIVE(minus_saturated, _mm_subs_epi16, vqsubq_s16, ~plus_saturated(~a, b))

static inline lanes product_high_signed(lanes a, lanes b) {
#if defined(__SSE2__)
    return (lanes)_mm_mulhi_epi16((__m128i)a, (__m128i)b);
#else
    typedef int32_t wide __attribute__((vector_size(32)));
    return __builtin_convertvector(__builtin_convertvector(a, wide) * __builtin_convertvector(b, wide) >> 16, lanes);
#endif
}

static inline lanes product_high_unsigned(lanes a, lanes b) {
#if defined(__SSE2__)
    return (lanes)_mm_mulhi_epu16((__m128i)a, (__m128i)b);
#else
    return plus(product_high_signed(a, b), plus(a & b >> 15, b & a >> 15));
#endif
}

// Bits 30-15 of the product, rounded.
static inline lanes product_rounded(lanes a, lanes b) {
#if defined(__SSE4_1__)
    return (lanes)_mm_mulhrs_epi16((__m128i)a, (__m128i)b);
#else
    return plus(shift_left(product_high_signed(a, b), 1), (shift_right_unsigned(product_low(a, b), 14) + 1) >> 1);
#endif
}

// A bit for each lane of two masks, the first in the low byte.
static inline uint16_t bits_of_masks(lanes low, lanes high) {
#if defined(__SSE2__)
    return _mm_movemask_epi8(_mm_packs_epi16((__m128i)low, (__m128i)high));
#else
    halves bits = (halves)((low & LANE_BITS) | (high & shift_left(LANE_BITS, 8)));
    return (bits[0] | bits[1]) * 0x0001000100010001 >> 48; // the sum of four lanes that have no bit in common
#endif
}

// The 32-bit values high:low, clamped to 16 signed bits.
static inline lanes saturate(lanes high, lanes low) {
#if defined(__SSE2__)
    return (lanes)_mm_packs_epi32(_mm_unpacklo_epi16((__m128i)low, (__m128i)high),
                                  _mm_unpackhi_epi16((__m128i)low, (__m128i)high));
#else
    return choose(high == low >> 15, low, high >> 15 ^ INT16_MAX);
#endif
}

// Byte i is from[index[i] % 16], or zero where the index is negative.
static inline bytes pick_bytes(bytes from, bytes index) {
#if defined(__SSE4_1__)
    return (bytes)_mm_shuffle_epi8((__m128i)from, (__m128i)index);
#elif defined(__aarch64__)
    return (bytes)vqtbl1q_s8((int8x16_t)from, (uint8x16_t)(index & (INT8_MIN | 15)));
#else
    uint64_t low = 0, high = 0;
    for (int i = 7; i >= 0; i--) {
        low = low << 8 | (uint8_t)from[index[i] & 15];
        high = high << 8 | (uint8_t)from[index[8 + i] & 15];
    }
    return (bytes)(halves){low, high} & (index >= 0);
#endif
}

static inline bytes choose_by_sign(bytes sign, bytes if_negative, bytes otherwise) {
#if defined(__SSE4_1__)
    return (bytes)_mm_blendv_epi8((__m128i)otherwise, (__m128i)if_negative, (__m128i)sign);
#else
    return (bytes)choose((lanes)(sign < 0), (lanes)if_negative, (lanes)otherwise);
#endif
}
