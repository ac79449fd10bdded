// Loads and stores some of a vector's lanes. AVX-512 touches no other memory. The rest read the whole vector, and
// write it back.
#pragma once

#include "rdp/vector/vector.h"

#if VECTOR_BYTES == 64

enum { TOUCHES_WHOLE_VECTORS = false };
typedef __mmask32 lane_set;
typedef __m256i lane_bytes;

INLINE lane_set lanes_of(i16v mask) { return lane_bits(mask); }
INLINE lane_set lanes_equal(i16v a, i16v b, lane_set among) {
    return _mm512_mask_cmpeq_epi16_mask(among, (x86v)a, (x86v)b);
}
INLINE uint32_t bits_of(lane_set set) { return set; }

INLINE lane_bytes to_bytes(i16v value) { return _mm512_cvtepi16_epi8((x86v)value); }
INLINE i16v load_bytes_where(lane_set set, const uint8_t *from, i16v others) {
    return (i16v)_mm512_mask_cvtepu8_epi16((x86v)others, set, _mm256_maskz_loadu_epi8(set, from));
}
INLINE void store_bytes_where(lane_set set, uint8_t *to, lane_bytes value) { _mm256_mask_storeu_epi8(to, set, value); }

INLINE i16v load_where(lane_set set, const void *from, i16v others) {
    return (i16v)_mm512_mask_loadu_epi16((x86v)others, set, from);
}
INLINE void store_where(lane_set set, void *to, i16v value) { _mm512_mask_storeu_epi16(to, set, (x86v)value); }

// For memory with two words per lane, which takes two vectors: `which` is 0 or 1.
INLINE i16v load_pairs_where(lane_set set, int which, const uint8_t *from, i16v others) {
    return (i16v)_mm512_mask_loadu_epi32((x86v)others, set >> which * WIDE_LANES, from + which * VECTOR_BYTES);
}
INLINE void store_pairs_where(lane_set set, int which, uint8_t *to, i16v value) {
    _mm512_mask_storeu_epi32(to + which * VECTOR_BYTES, set >> which * WIDE_LANES, (x86v)value);
}

#else

enum { TOUCHES_WHOLE_VECTORS = true };
typedef i16v lane_set;
typedef uint8_t lane_bytes __attribute__((vector_size(LANES), aligned(1)));

INLINE lane_set lanes_of(i16v mask) { return mask; }
INLINE lane_set lanes_equal(i16v a, i16v b, lane_set among) { return (a == b) & among; }
INLINE uint32_t bits_of(lane_set set) { return lane_bits(set); }

// Lanes must be from -128 to 127.
INLINE lane_bytes to_bytes(i16v value) {
#if VECTOR_BYTES == 32
    return (lane_bytes)_mm_packs_epi16(_mm256_castsi256_si128((x86v)value), _mm256_extracti128_si256((x86v)value, 1));
#else
    return __builtin_convertvector(value, lane_bytes);
#endif
}

INLINE i16v load_bytes_where(lane_set set, const uint8_t *from, i16v others) {
#if VECTOR_BYTES == 32
    return choose(set, (i16v)_mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)from)), others);
#else
    return choose(set, __builtin_convertvector(*(const lane_bytes *)from, i16v), others);
#endif
}

INLINE void store_bytes_where(lane_set set, uint8_t *to, lane_bytes value) {
    *(lane_bytes *)to ^= (*(lane_bytes *)to ^ value) & to_bytes(set);
}

INLINE i16v load_where(lane_set set, const void *from, i16v others) { return choose(set, load(from), others); }
INLINE void store_where(lane_set set, void *to, i16v value) { store(to, choose(set, value, load(to))); }

INLINE i16v load_pairs_where(lane_set set, int which, const uint8_t *from, i16v others) {
    return load_where(zip(set, set, which), from + which * VECTOR_BYTES, others);
}
INLINE void store_pairs_where(lane_set set, int which, uint8_t *to, i16v value) {
    store_where(zip(set, set, which), to + which * VECTOR_BYTES, value);
}

#endif

INLINE i16v first_lanes(int32_t count) { return lane_numbers() < splat(count < LANES ? count : LANES); }
