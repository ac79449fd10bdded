// Bit fields and the console's byte order.
#pragma once

#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "glow64 needs a little-endian host");

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// The `width` bits (at most 32) of `word` that start at bit `low`.
static inline uint32_t bit_field(uint64_t word, unsigned low, unsigned width) {
    return (uint32_t)(word >> low & ((UINT64_C(1) << width) - 1));
}

static inline int32_t sign_extend(uint32_t value, unsigned width) {
    return (int32_t)(value << (32 - width)) >> (32 - width);
}

static inline int32_t min32(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t max32(int32_t a, int32_t b) { return a > b ? a : b; }
static inline int32_t clamp32(int32_t value, int32_t low, int32_t high) { return min32(max32(value, low), high); }

// Defines load_be16, store_be16 and their 32- and 64-bit kin, for any alignment.
#define DEFINE_BIG_ENDIAN_ACCESS(bits)                                                                                 \
    static inline uint##bits##_t load_be##bits(const void *from) {                                                     \
        uint##bits##_t value;                                                                                          \
        memcpy(&value, from, sizeof value);                                                                            \
        return __builtin_bswap##bits(value);                                                                           \
    }                                                                                                                  \
    static inline void store_be##bits(void *to, uint##bits##_t value) {                                                \
        value = __builtin_bswap##bits(value);                                                                          \
        memcpy(to, &value, sizeof value);                                                                              \
    }
DEFINE_BIG_ENDIAN_ACCESS(16)
DEFINE_BIG_ENDIAN_ACCESS(32)
DEFINE_BIG_ENDIAN_ACCESS(64)
