// A vector's view of RDRAM. Whole vectors are read and written back, also where a run is shorter. That must not reach
// past the end of memory or into another thread's rows, so near either the run is copied aside.
#pragma once

#include "rdp/pipeline.h"

typedef struct {
    uint8_t *bytes, *hidden;
} window;

void copy_window(pipeline *p, rdp_extent reach, uint32_t address, uint32_t size, bool back) STAGE(copy_window);

// The first `size` bytes are wanted, and `vector_size` may be touched.
INLINE window open_window(pipeline *p, rdp_extent reach, uint32_t address, uint32_t size, uint32_t vector_size) {
    const glow64_rdram *rdram = p->unit.rdram;
    if (__builtin_expect((uint64_t)(address - reach.address) + vector_size <= reach.size, true))
        return (window){rdram->bytes + address, rdram->hidden + address / 2};
    copy_window(p, reach, address, size, false);
    return (window){p->spare_bytes, p->spare_hidden};
}

// Only needed after writing.
INLINE void close_window(pipeline *p, window view, rdp_extent reach, uint32_t address, uint32_t size) {
    if (__builtin_expect(view.bytes == p->spare_bytes, false)) copy_window(p, reach, address, size, true);
}

INLINE i16v lanes_to_write(const int16_t *mask, const run *r) {
    return load(mask + r->lane) & (lane_numbers() < splat(r->count));
}

INLINE void merge(void *to, i16v mask, i16v value) { store(to, choose(mask, value, load(to))); }

// Big-endian words, each with its two hidden bits.
INLINE void write_words(pipeline *p, rdp_extent reach, uint32_t address, int32_t count, i16v mask, i16v words,
                        i16v hidden) {
    window view = open_window(p, reach, address, 2 * count, VECTOR_BYTES);
    merge(view.bytes, mask, swap_bytes(words));
    store_bytes(view.hidden, choose(mask, hidden, load_bytes(view.hidden)));
    close_window(p, view, reach, address, 2 * count);
}

// One byte, anywhere. Writing the low byte of a word sets its hidden bits.
INLINE void write_byte(glow64_rdram *rdram, uint32_t address, uint8_t value) {
    address &= RDP_ADDRESS_MASK;
    if (address >= rdram->size) return;
    rdram->bytes[address] = value;
    if (address & 1) rdram->hidden[address / 2] = value & 1 ? 3 : 0;
}
