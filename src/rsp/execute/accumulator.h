// The 48-bit accumulator, the products that go into it, and the ways out of it.
//
// Mostly it is three slices of 16 bits. Native code for AVX-512 keeps each lane whole instead, in the top of 64 bits,
// which needs no carries. There a value has both forms, and the compiler leaves out the one that is not used.
#pragma once

#include "rsp/decode/op.h"

#define INLINE static inline __attribute__((always_inline))

#if defined(STENCILS) && defined(__AVX512BW__)
#include <immintrin.h>

typedef uint64_t whole_lanes __attribute__((vector_size(64)));

typedef struct {
    lanes low, middle, high;
    whole_lanes whole;
} accumulator;
#define AND_WHOLE(value) .whole = (value)

INLINE whole_lanes as_signed(lanes value) { return (whole_lanes)_mm512_cvtepi16_epi64((__m128i)value); }
INLINE whole_lanes as_unsigned(lanes value) { return (whole_lanes)_mm512_cvtepu16_epi64((__m128i)value); }
// Of the signed low 32 bits.
INLINE whole_lanes times(whole_lanes a, whole_lanes b) { return (whole_lanes)_mm512_mul_epi32((__m512i)a, (__m512i)b); }

// In bits 31-16, where the low slice is.
INLINE whole_lanes raised(lanes value) {
    const whole_lanes from = (whole_lanes){0, 1, 2, 3, 4, 5, 6, 7} << 16 | 0x0008000800000008; // 8 is a zero
    return (whole_lanes)_mm512_permutexvar_epi16((__m512i)from, _mm512_zextsi128_si512((__m128i)value));
}

INLINE lanes slice_of(whole_lanes whole, int16_t number) {
    __m512i from = _mm512_castsi128_si512((__m128i)(4 * LANE_NUMBERS + 1 + number));
    return (lanes)_mm512_castsi512_si128(_mm512_permutexvar_epi16(from, (__m512i)whole));
}

INLINE accumulator of_whole(whole_lanes whole) {
    return (accumulator){
        .low = slice_of(whole, 0), .middle = slice_of(whole, 1), .high = slice_of(whole, 2), .whole = whole};
}

INLINE accumulator sum(accumulator a, accumulator b) { return of_whole(a.whole + b.whole); }

INLINE lanes clamp_signed(accumulator acc) {
    return (lanes)_mm512_cvtsepi64_epi16(_mm512_srai_epi64((__m512i)acc.whole, 32));
}

INLINE lanes clamp_low(accumulator acc) {
    __m512i least = _mm512_set1_epi64(INT32_MIN * INT64_C(0x10000)),
            most = _mm512_set1_epi64(INT32_MAX * INT64_C(0x10000));
    return slice_of((whole_lanes)_mm512_min_epi64(_mm512_max_epi64((__m512i)acc.whole, least), most), 0);
}
#else
typedef rsp_accumulator accumulator;
#define AND_WHOLE(value)

INLINE accumulator sum(accumulator a, accumulator b) {
    lanes low = plus(a.low, b.low), low_carry = below_unsigned(low, b.low);
    lanes partial = plus(a.middle, b.middle);
    lanes middle_carry = below_unsigned(partial, b.middle) | (low_carry & (partial == -1));
    return (accumulator){
        .low = low, .middle = minus(partial, low_carry), .high = minus(plus(a.high, b.high), middle_carry)};
}

INLINE lanes clamp_signed(accumulator acc) { return saturate(acc.high, acc.middle); }
INLINE lanes clamp_low(accumulator acc) { return choose(acc.high == acc.middle >> 15, acc.low, acc.high > -1); }
#endif

INLINE lanes clamp_unsigned(accumulator acc) {
    return (acc.middle | acc.middle >> 15 | (acc.high > 0)) & ~(acc.high >> 15);
}

INLINE accumulator of_slices(lanes low, lanes middle, lanes high) {
    return (accumulator){
        .low = low, .middle = middle, .high = high, AND_WHOLE(raised(low) | raised(middle) << 16 | raised(high) << 32)};
}

// Returns `low`.
INLINE lanes set_low(accumulator *acc, lanes low) {
    *acc = (accumulator){.low = low,
                         .middle = acc->middle,
                         .high = acc->high,
                         AND_WHOLE((acc->whole & ~UINT64_C(0xFFFF0000)) | raised(low))};
    return low;
}

// Twice the product. Only -1 times -1 overflows 32 bits, so the sign is taken before the doubling.
INLINE accumulator fractions(lanes s, lanes t) {
    lanes low = product_low(s, t), high = product_high_signed(s, t);
    return (accumulator){.low = shift_left(low, 1),
                         .middle = shift_left(high, 1) | shift_right_unsigned(low, 15),
                         .high = high >> 15,
                         AND_WHOLE(times(raised(s), as_signed(t)) << 1)};
}

// The same and a half of the middle slice. Only -1 times -1 makes that look like -1.
INLINE accumulator rounded_fractions(lanes s, lanes t) {
    lanes middle = product_rounded(s, t);
    return (accumulator){.low = fractions(s, t).low ^ INT16_MIN,
                         .middle = middle,
                         .high = (middle >> 15) ^ (middle == INT16_MIN),
                         AND_WHOLE(fractions(s, t).whole + 0x80000000)};
}

INLINE accumulator low_by_low(lanes s, lanes t) {
    lanes low = product_high_unsigned(s, t);
    return (accumulator){.low = low, AND_WHOLE(raised(low))};
}

INLINE accumulator high_by_low(lanes high, lanes low) {
    lanes middle = minus(product_high_unsigned(high, low), low & high >> 15);
    return (accumulator){.low = product_low(high, low),
                         .middle = middle,
                         .high = middle >> 15,
                         AND_WHOLE(times(raised(high), as_unsigned(low)))};
}

INLINE accumulator high_by_high(lanes s, lanes t) {
    return (accumulator){
        .middle = product_low(s, t), .high = product_high_signed(s, t), AND_WHOLE(times(raised(s), raised(t)))};
}
