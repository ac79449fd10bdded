// Reads pixels from RDRAM. A 5-bit channel becomes the top of a byte, whose low bits the filters then fill in.
#pragma once

#include "vi/rows.h"

#include <string.h>

// Coverage is a 16-bit pixel's last bit and its two hidden bits, or the top of a 32-bit pixel's alpha.
INLINE void unpack_16_bits(source_row *restrict row, const uint8_t *restrict pixels, const uint8_t *restrict hidden,
                           size_t first, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint8_t high = pixels[2 * i], low = pixels[2 * i + 1];
        row->color.channel[0][first + i] = high & 0xF8;
        row->color.channel[1][first + i] = (uint8_t)(high << 5) | (low >> 3 & 0x18);
        row->color.channel[2][first + i] = (uint8_t)(low << 2) & 0xF8;
        row->coverage[first + i] = (low & 1) << 2 | (hidden[i] & 3);
    }
}

INLINE void unpack_32_bits(source_row *restrict row, const uint8_t *restrict pixels, size_t first, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (int c = 0; c < CHANNELS; c++) row->color.channel[c][first + i] = pixels[4 * i + c];
        row->coverage[first + i] = pixels[4 * i + 3] >> 5;
    }
}

// Fills `count` entries from index `first`, starting at that pixel of memory. Addresses have 24 bits.
static void fetch_pixels(const vi_field *field, source_row *row, uint32_t pixel, size_t first, size_t count) {
    enum { ADDRESSES = 1 << 24 };
    const glow64_rdram *rdram = field->rdram;
    const uint32_t size = field->is_32_bits ? 4 : 2;
    for (size_t run; count; pixel += run, first += run, count -= run) {
        const uint32_t address = pixel * size % ADDRESSES;
        const bool in_memory = address >= field->memory_start && address < field->memory_end;
        const uint32_t end = in_memory                       ? field->memory_end
                             : address < field->memory_start ? field->memory_start
                                                             : ADDRESSES;
        run = (end - address + size - 1) / size;
        if (run > count) run = count;
        if (!in_memory) {
            for (int c = 0; c < CHANNELS; c++) memset(row->color.channel[c] + first, 0, run);
            memset(row->coverage + first, 0, run);
        } else if (field->is_32_bits) {
            unpack_32_bits(row, rdram->bytes + address, first, run);
        } else {
            unpack_16_bits(row, rdram->bytes + address, rdram->hidden + address / 2, first, run);
        }
    }
}

// `pixel` goes to index MARGIN, and `count` is in whole vectors. One more vector is fetched on each side.
static void fetch_row(const vi_field *field, source_row *row, uint32_t pixel, size_t count) {
    const size_t first = MARGIN - VECTOR_BYTES, length = count + 2 * VECTOR_BYTES;
    fetch_pixels(field, row, pixel - VECTOR_BYTES, first, length);
    for (size_t x = first; x < first + length; x += VECTOR_BYTES) {
        if (field->antialias) store(row->is_covered + x, (u8v)(load(row->coverage + x) == FULL_COVERAGE));
        for (int c = 0; c < CHANNELS && field->dither_filter; c++)
            store(row->level.channel[c] + x, (load(row->color.channel[c] + x) >> 3) + 1);
    }
}
