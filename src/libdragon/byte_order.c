#include "byte_order.h"

#include <string.h>

enum { VECTOR = 16 };
typedef uint16_t halves __attribute__((vector_size(VECTOR)));
typedef uint32_t words __attribute__((vector_size(VECTOR)));
typedef uint8_t hidden_bits __attribute__((vector_size(VECTOR / 2)));

// Each loop is compiled once per word size, and its body once more for the last, short vector.
#define INLINE static inline __attribute__((always_inline))

INLINE halves load(const uint8_t *from, size_t size) {
    halves vector = {0};
    memcpy(&vector, from, size);
    return vector;
}

// Shifts, because baseline x86-64 has no byte shuffle.
INLINE halves swapped(halves vector, unsigned word) {
    if (word == 4) vector = (halves)((words)vector << 16 | (words)vector >> 16);
    return vector << 8 | vector >> 8;
}

INLINE bool differ(const uint8_t *native, const uint8_t *big_endian, size_t size, unsigned word) {
    size_t tail = size % VECTOR, end = size - tail;
    halves difference = {0};
#pragma GCC unroll 4
    for (size_t at = 0; at < end; at += VECTOR)
        difference |= swapped(load(native + at, VECTOR), word) ^ load(big_endian + at, VECTOR);
    if (tail) difference |= swapped(load(native + end, tail), word) ^ load(big_endian + end, tail);
    words any = (words)difference;
    return any[0] | any[1] | any[2] | any[3];
}

bool glow64_words_differ(const uint8_t *native, const uint8_t *big_endian, size_t size, unsigned word) {
    if (word == 1) return memcmp(native, big_endian, size) != 0;
    return word == 2 ? differ(native, big_endian, size, 2) : differ(native, big_endian, size, 4);
}

INLINE void swap_vector(uint8_t *to, const uint8_t *from, size_t size, unsigned word) {
    halves vector = swapped(load(from, size), word);
    memcpy(to, &vector, size);
}

INLINE void swap(uint8_t *to, const uint8_t *from, size_t size, unsigned word) {
    size_t tail = size % VECTOR, end = size - tail;
#pragma GCC unroll 4
    for (size_t at = 0; at < end; at += VECTOR) swap_vector(to + at, from + at, VECTOR, word);
    if (tail) swap_vector(to + end, from + end, tail, word);
}

void glow64_words_swap(uint8_t *to, const uint8_t *from, size_t size, unsigned word) {
    if (word == 1)
        memmove(to, from, size);
    else if (word == 2)
        swap(to, from, size, 2);
    else
        swap(to, from, size, 4);
}

INLINE void store_vector(uint8_t *bytes, uint8_t *hidden, const uint8_t *native, size_t size, unsigned word) {
    halves old = load(bytes, size), new = swapped(load(native, size), word);
    halves changed = word == 4 ? (halves)((words)old != (words) new) : (halves)(old != new);
    halves lowest_bit = new >> 8 & 1; // of a big-endian half, in a little-endian lane
    hidden_bits bits = {0};
    memcpy(&bits, hidden, size / 2);
    bits &= ~__builtin_convertvector(changed, hidden_bits);
    bits |= __builtin_convertvector(lowest_bit * 3 & changed, hidden_bits);
    memcpy(hidden, &bits, size / 2);
    memcpy(bytes, &new, size);
}

void glow64_words_store_changed(glow64_rdram *rdram, uint32_t address, const uint8_t *native, size_t size,
                                unsigned word) {
    // Images of bytes have no use for their hidden bits.
    if (word == 1) {
        glow64_rdram_write(rdram, address, native, size);
        return;
    }
    uint8_t *bytes = rdram->bytes + address, *hidden = rdram->hidden + address / 2;
    size_t tail = size % VECTOR, end = size - tail;
    for (size_t at = 0; at < end; at += VECTOR) store_vector(bytes + at, hidden + at / 2, native + at, VECTOR, word);
    if (tail) store_vector(bytes + end, hidden + end / 2, native + end, tail, word);
}
