#include "order/byte_order.h"

#include <string.h>

enum { VECTOR = 16 };
typedef uint8_t octets __attribute__((vector_size(VECTOR)));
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

INLINE halves swapped(halves vector, unsigned word) {
    octets in = (octets)vector;
    if (word == 2) return (halves)__builtin_shufflevector(in, in, 1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14);
    return (halves)__builtin_shufflevector(in, in, 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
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

INLINE void store(uint8_t *bytes, uint8_t *hidden, const uint8_t *native, size_t size, unsigned word) {
    size_t tail = size % VECTOR, end = size - tail;
    for (size_t at = 0; at < end; at += VECTOR) store_vector(bytes + at, hidden + at / 2, native + at, VECTOR, word);
    if (tail) store_vector(bytes + end, hidden + end / 2, native + end, tail, word);
}

// Baseline x86-64 has no byte shuffle, so there the loops are compiled a second time, for processors that have one.

typedef struct {
    enum { DIFFER, SWAP, STORE } loop;
    const uint8_t *from, *other;
    uint8_t *to, *hidden;
    size_t size;
} job;

INLINE bool run_on_words(job work, unsigned word) {
    if (work.loop == DIFFER) return differ(work.from, work.other, work.size, word);
    if (work.loop == SWAP) swap(work.to, work.from, work.size, word);
    if (work.loop == STORE) store(work.to, work.hidden, work.from, work.size, word);
    return false;
}

INLINE bool run_on_baseline(job work, unsigned word) {
    return word == 2 ? run_on_words(work, 2) : run_on_words(work, 4);
}

#ifdef __x86_64__
__attribute__((target("ssse3"))) static bool run_with_shuffles(job work, unsigned word) {
    return run_on_baseline(work, word);
}
#endif

static bool run(job work, unsigned word) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("ssse3")) return run_with_shuffles(work, word);
#endif
    return run_on_baseline(work, word);
}

bool glow64_words_differ(const uint8_t *native, const uint8_t *big_endian, size_t size, unsigned word) {
    if (word == 1) return memcmp(native, big_endian, size) != 0;
    return run((job){DIFFER, .from = native, .other = big_endian, .size = size}, word);
}

void glow64_words_swap(uint8_t *to, const uint8_t *from, size_t size, unsigned word) {
    if (word == 1) {
        memmove(to, from, size);
    } else if (word == 8) {
        for (uint64_t at = 0, number; at < size; at += 8)
            memcpy(&number, from + at, 8), number = __builtin_bswap64(number), memcpy(to + at, &number, 8);
    } else {
        run((job){SWAP, .from = from, .to = to, .size = size}, word);
    }
}

// Images of bytes have no use for their hidden bits.
void glow64_words_store_changed(glow64_rdram *rdram, uint32_t address, const uint8_t *native, size_t size,
                                unsigned word) {
    uint8_t *bytes = rdram->bytes + address, *hidden = rdram->hidden + address / 2;
    if (word == 1)
        glow64_rdram_write(rdram, address, native, size);
    else
        run((job){STORE, .from = native, .to = bytes, .hidden = hidden, .size = size}, word);
}
