// A vector's view of RDRAM. Vectors must not touch memory that the job has not claimed, that lies in another thread's
// rows, or that does not exist. Where one would, its memory is copied aside.
#pragma once

#include "rdp/pipeline.h"
#include "rdp/vector/masked.h"

#include <stddef.h>

// An image, as the vectors of one batch see it.
typedef struct {
    uint8_t *bytes, *hidden; // of all RDRAM
    rdp_layout layout;
    rdp_extent reach;
    bool is_safe; // no access can leave the reach
} image_view;

// `lanes_are_inside` promises that each lane which is read or written lies within the reach.
INLINE image_view view_of(const pipeline *p, rdp_layout layout, rdp_extent reach, bool lanes_are_inside) {
    return (image_view){.bytes = p->unit.rdram->bytes,
                        .hidden = p->unit.rdram->hidden,
                        .layout = layout,
                        .reach = reach,
                        .is_safe = lanes_are_inside && !TOUCHES_WHOLE_VECTORS};
}

typedef struct {
    uint8_t *bytes, *hidden;
    uint32_t address;
    bool is_copy;
} window;

typedef enum { COPY_ASIDE, COPY_BACK } window_copy;
void copy_window(pipeline *p, rdp_extent reach, rdp_extent wanted, window_copy way) STAGE(copy_window);

// `pixel` is that of the vector's first lane.
INLINE window open_window(pipeline *p, image_view image, ptrdiff_t pixel) {
    const uint32_t address = rdp_pixel_address(image.layout, pixel), size = LANES << image.layout.pixel_shift;
    if (image.is_safe)
        return (window){.bytes = image.bytes + image.layout.address + pixel * (1 << image.layout.pixel_shift),
                        .hidden =
                            image.hidden + image.layout.address / 2 + pixel * (1 << image.layout.pixel_shift >> 1)};
    if (__builtin_expect((uint64_t)(address - image.reach.address) + size <= image.reach.size, true))
        return (window){.bytes = image.bytes + address, .hidden = image.hidden + address / 2};
    copy_window(p, image.reach, (rdp_extent){address, size}, COPY_ASIDE);
    return (window){.bytes = p->spare_bytes, .hidden = p->spare_hidden, .address = address, .is_copy = true};
}

// Only needed after writing.
INLINE void close_window(pipeline *p, image_view image, window view) {
    if (view.is_copy)
        copy_window(p, image.reach, (rdp_extent){view.address, LANES << image.layout.pixel_shift}, COPY_BACK);
}

// 16-bit pixels as memory holds them, each with its two hidden bits.
typedef struct {
    i16v words;
    lane_bytes hidden;
} stored_words;

INLINE stored_words to_stored(i16v words, i16v hidden) { return (stored_words){swap_bytes(words), to_bytes(hidden)}; }

INLINE void write_words(pipeline *p, image_view image, ptrdiff_t pixel, lane_set set, stored_words values) {
    const window view = open_window(p, image, pixel);
    store_where(set, view.bytes, values.words);
    store_bytes_where(set, view.hidden, values.hidden);
    close_window(p, image, view);
}

// One byte, anywhere. Writing the low byte of a word sets its hidden bits.
INLINE void write_byte(glow64_rdram *rdram, uint32_t address, uint8_t value) {
    address &= RDP_ADDRESS_MASK;
    if (address >= rdram->size) return;
    rdram->bytes[address] = value;
    if (address & 1) rdram->hidden[address / 2] = value & 1 ? 3 : 0;
}
