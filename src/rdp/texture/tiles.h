// From a texture coordinate to a word of TMEM: shift, clamp, mirror, wrap and address.
#pragma once

#include "rdp/pipeline.h"

typedef struct {
    i16v scale_up, shift_down, low, least, last, clamped, mask, mirror_bit;
} axis_lanes;

// The tile of each lane. A step is left out if none of the tiles needs it.
typedef struct {
    axis_lanes s, t;
    i16v line, address;
    bool shifts, clamps, wraps;
} tile_lanes;

// Which tile the lanes use: one for all, or each its own.
typedef struct {
    bool varies;
    unsigned index;
    i16v selectors;
} tile_choice;

INLINE i16v tile_field(const int16_t *field, tile_choice which) {
    return which.varies ? select_from(field, which.selectors) : splat(field[which.index]);
}

INLINE axis_lanes axis_lanes_of(const axis_tables *from, tile_choice which) {
    return (axis_lanes){.scale_up = tile_field(from->scale_up, which),
                        .shift_down = tile_field(from->shift_down, which),
                        .low = tile_field(from->low, which),
                        .least = tile_field(from->least, which),
                        .last = tile_field(from->last, which),
                        .clamped = tile_field(from->clamped, which),
                        .mask = tile_field(from->mask, which),
                        .mirror_bit = tile_field(from->mirror_bit, which)};
}

// `used` is the set of tiles that the choice is from.
INLINE tile_lanes tile_lanes_of(const tile_tables *from, unsigned used, tile_choice which) {
    return (tile_lanes){.s = axis_lanes_of(&from->s, which),
                        .t = axis_lanes_of(&from->t, which),
                        .line = tile_field(from->line, which),
                        .address = tile_field(from->address, which),
                        .shifts = from->shifted & used,
                        .clamps = from->clamped & used,
                        .wraps = from->wrapped & used};
}

INLINE i16v shift_coordinate(const tile_lanes *tile, const axis_lanes *axis, i16v coordinate) {
    return tile->shifts ? shift_each_down(coordinate * axis->scale_up, axis->shift_down) : coordinate;
}

// u11.5 from the tile's corner.
INLINE i16v place_in_tile(const tile_lanes *tile, const axis_lanes *axis, i16v coordinate) {
    coordinate = shift_coordinate(tile, axis, coordinate);
    if (!tile->clamps) return coordinate - axis->low;
    return choose(coordinate > axis->last, axis->clamped, max(coordinate, axis->least) - axis->low);
}

// Copy mode takes whole texels, and does not clamp.
INLINE i16v copied_texel(const tile_lanes *tile, const axis_lanes *axis, i16v coordinate) {
    return ((shift_coordinate(tile, axis, coordinate) >> 3) - (axis->low >> 3)) >> 2;
}

INLINE i16v wrap_texel(const tile_lanes *tile, const axis_lanes *axis, i16v texel) {
    return tile->wraps ? (texel ^ -(texel & axis->mirror_bit) >> 15) & axis->mask : texel;
}

// How texels lie in TMEM.
typedef struct {
    int texel_shift; // log2 of the texels in a word
    i16v word_mask;
} tmem_layout;

// Palettes, and the second halves of split texels, leave the texels only the lower half.
INLINE tmem_layout layout_of(const rdp_tile *tile, bool has_palette) {
    const bool is_split = tile->format == FORMAT_YUV || (tile->format == FORMAT_RGBA && tile->size == SIZE_32);
    return (tmem_layout){.texel_shift = rdp_texel_shift(tile),
                         .word_mask = splat((is_split || has_palette ? TMEM_HALF : TMEM_WORDS) - 1)};
}

typedef struct {
    i16v address, swap; // in words
} tmem_row;

INLINE tmem_row row_at(const tile_lanes *tile, i16v t) {
    return (tmem_row){tile->address + t * tile->line, t << 1 & 2};
}

INLINE i16v word_address(tmem_layout layout, tmem_row row, i16v s) {
    return ((row.address + (s >> layout.texel_shift)) ^ row.swap) & layout.word_mask;
}

INLINE i16v byte_of(i16v word, i16v s) { return shift_down(word * ((s & 1) * 255 + 1), 8); }

INLINE i16v nibble_of(i16v word, i16v s) {
    static const table to_top = {1, 0x10, 0x100, 0x1000};
    return shift_down(word * pick(to_top, s & 3), 12);
}

INLINE i16v widen_4_bits(i16v value) { return value * 0x11; }
INLINE i16v widen_3_bits(i16v value) { return value * 0x49 >> 1; }

// Copies the lanes whose tile is in the set.
static inline void merge_tiles(const lane_list *b, const int16_t *lane_tiles, unsigned tiles, const int16_t *from,
                               int16_t *to) {
    FOR_VECTORS(lane, b) {
        const i16v chosen = (power_of_two(load(lane_tiles + lane)) & splat(tiles)) != 0;
        store(to + lane, choose(chosen, load(from + lane), load(to + lane)));
    }
}
