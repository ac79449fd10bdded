// The texture formats: from words of TMEM to red, green, blue and alpha. A YUV texel is U, V, Y, Y.
#pragma once

#include "rdp/texture/tiles.h"

typedef struct {
    i16v channel[CHANNELS];
} texels;

// Passed by value, so that the compiler can fix `kind` and `along_rows` for a whole loop.
typedef struct {
    const rdp_unit *unit;
    const tile_plan *tile;
    texel_kind kind;
    bool along_rows;
} texture;

INLINE i16v high_byte(i16v word) { return shift_down(word, 8); }
INLINE i16v low_byte(i16v word) { return word & 0xFF; }
INLINE texels grey(i16v intensity, i16v alpha) { return (texels){{intensity, intensity, intensity, alpha}}; }

INLINE texels from_rgba16(i16v word) {
    // Five bits widen as v << 3 | v >> 2.
    return (texels){
        {shift_down(word, 11) * 33 >> 2, (word >> 6 & 31) * 33 >> 2, (word >> 1 & 31) * 33 >> 2, (word & 1) * 255}};
}

INLINE texels from_ia16(i16v word) { return grey(high_byte(word), low_byte(word)); }

INLINE texels from_yuv(i16v u, i16v v, i16v y, i16v alpha) { return (texels){{u - 128, v - 128, y, alpha}}; }

INLINE i16v palette_index(const tile_plan *tile, i16v word, i16v s) {
    if (tile->yuv) return tile->size == SIZE_4 ? tile->palette | byte_of(word, s) >> 4 : byte_of(word, s);
    if (tile->size == SIZE_4) return tile->palette | nibble_of(word, s);
    return tile->size == SIZE_8 ? byte_of(word, s) : high_byte(word);
}

// Each texel of a filter's square reads the palette from a `bank` of its own.
INLINE texels fetch_texels(texture from, tmem_row row, i16v s, int bank) {
    const uint16_t *tmem = from.unit->tmem.words;
    const tile_plan *tile = from.tile;
    const texel_kind kind = from.kind;
    i16v address = word_address(tile, row, s), word = read_words(tmem, address, from.along_rows);
    switch (kind) {
    case TEXELS_RGBA16: return from_rgba16(word);
    case TEXELS_RGBA32: {
        i16v rest = read_words(tmem + TMEM_HALF, address, from.along_rows);
        return (texels){{high_byte(word), low_byte(word), high_byte(rest), low_byte(rest)}};
    }
    case TEXELS_I4: return grey(widen_4_bits(nibble_of(word, s)), widen_4_bits(nibble_of(word, s)));
    case TEXELS_I8: return grey(byte_of(word, s), byte_of(word, s));
    case TEXELS_IA4: return grey(widen_3_bits(nibble_of(word, s) >> 1), (nibble_of(word, s) & 1) * 255);
    case TEXELS_IA8: return grey(widen_4_bits(byte_of(word, s) >> 4), widen_4_bits(byte_of(word, s) & 15));
    case TEXELS_IA16: return from_ia16(word);
    case TEXELS_INDEX4: return grey(tile->palette | nibble_of(word, s), tile->palette | nibble_of(word, s));
    case TEXELS_RAW16: return (texels){{high_byte(word), low_byte(word), high_byte(word), low_byte(word)}};
    case TEXELS_YUV4:
    case TEXELS_YUV8: {
        i16v value = kind == TEXELS_YUV4 ? widen_4_bits(byte_of(word, s) >> 4) : byte_of(word, s);
        return from_yuv(value, value, value, value);
    }
    case TEXELS_YUV16:
    case TEXELS_YUV32: {
        i16v lumas = read_words(tmem + TMEM_HALF, address, from.along_rows), y = byte_of(lumas, s), alpha = y;
        if (kind == TEXELS_YUV32) alpha = choose((s & 1) == 0, (lumas & 0xF0) | (y & 0xF), y);
        return from_yuv(high_byte(word), low_byte(word), y, alpha);
    }
    default: {
        i16v entry = palette_entry(tmem, palette_index(tile, word, s), splat(bank));
        return from.unit->state.modes.palette_is_ia ? from_ia16(entry) : from_rgba16(entry);
    }
    }
}
