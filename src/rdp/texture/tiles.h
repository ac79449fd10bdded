// From a texture coordinate to a word of TMEM: shift, clamp, mirror, wrap and address.
#pragma once

#include "rdp/pipeline.h"

INLINE const tile_plan *tile_at(pipeline *p, unsigned index) {
    if (!(p->current_tiles >> index & 1)) plan_tile(p, index);
    return &p->tiles[index];
}

INLINE i16v shift_coordinate(const axis_plan *axis, i16v coordinate) {
    return axis->shifts ? coordinate << axis->shift_up >> axis->shift_down : coordinate;
}

// u11.5 from the tile's corner.
INLINE i16v place_in_tile(const axis_plan *axis, i16v coordinate) {
    coordinate = shift_coordinate(axis, coordinate);
    if (!axis->clamps) return coordinate - axis->low;
    return choose(coordinate > axis->last, axis->clamped, max(coordinate, axis->low) - axis->low);
}

INLINE i16v wrap_texel(const axis_plan *axis, i16v texel) {
    return !axis->wraps ? texel : (texel ^ ((texel & axis->mirror_bit) > 0)) & axis->mask;
}

typedef struct {
    i16v address, swap; // in words
} tmem_row;

INLINE tmem_row row_at(const tile_plan *tile, i16v t) { return (tmem_row){tile->address + t * tile->line, t << 1 & 2}; }

INLINE i16v word_address(const tile_plan *tile, tmem_row row, i16v s) {
    return ((row.address + (tile->texel_shift ? s >> tile->texel_shift : s)) ^ row.swap) & tile->word_mask;
}

INLINE i16v read_words(const uint16_t *tmem, i16v address, bool along_rows) {
    return along_rows ? gather_nearby(tmem, address) : gather(tmem, address);
}

INLINE i16v byte_of(i16v word, i16v s) { return choose((s & 1) == 0, word >> 8, word) & 0xFF; }

INLINE i16v nibble_of(i16v word, i16v s) {
    i16v byte = byte_of(word, s >> 1);
    return choose((s & 1) == 0, byte >> 4, byte) & 0xF;
}

INLINE i16v widen_4_bits(i16v value) { return value * 0x11; }
INLINE i16v widen_3_bits(i16v value) { return value * 0x49 >> 1; }

INLINE i16v palette_entry(const uint16_t *tmem, i16v index, i16v bank) {
    return gather(tmem + TMEM_HALF, index << 2 | bank);
}

// Goes through the different tiles that the lanes of one vector use.
typedef struct {
    uint32_t pending;
    bool first;
    unsigned index;
    i16v mask;
} tile_cursor;

INLINE bool next_tile(tile_cursor *cursor, const int16_t *lane_tiles, unsigned only_tile) {
    if (!cursor->pending) return false;
    cursor->first = cursor->pending & 1;
    if (!lane_tiles) {
        cursor->index = only_tile;
        cursor->pending = 0;
        return true;
    }
    cursor->index = lane_tiles[__builtin_ctz(cursor->pending)];
    cursor->mask = load(lane_tiles) == splat(cursor->index);
    cursor->pending &= ~lane_bits(cursor->mask);
    return true;
}

INLINE tile_cursor tiles_from(size_t lane, size_t end) {
    return (tile_cursor){.pending = (1U << min32(end - lane, LANES)) - 1};
}

INLINE void store_for_tile(const tile_cursor *cursor, int16_t *to, i16v value) {
    store(to, cursor->first ? value : choose(cursor->mask, value, load(to)));
}
