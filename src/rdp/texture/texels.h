// The texture formats: from words of TMEM to red, green, blue and alpha. A YUV texel is U, V, Y, Y.
#pragma once

#include "rdp/texture/tiles.h"

typedef enum {
    TEXELS_RGBA16,
    TEXELS_RGBA32,
    TEXELS_I4,
    TEXELS_I8,
    TEXELS_IA4,
    TEXELS_IA8,
    TEXELS_IA16,
    TEXELS_INDEX4,
    TEXELS_RAW16,
    TEXELS_YUV4,
    TEXELS_YUV8,
    TEXELS_YUV16,
    TEXELS_YUV32,
} texel_kind;

// With a palette, this is the kind of its entries.
INLINE texel_kind kind_of(const rdp_tile *tile, const rdp_modes *modes) {
    // Most combinations of format and size have no name of their own, but all of them sample something.
    static const texel_kind kinds[][4] = {
        [FORMAT_RGBA] = {TEXELS_I4, TEXELS_I8, TEXELS_RGBA16, TEXELS_RGBA32},
        [FORMAT_YUV] = {TEXELS_YUV4, TEXELS_YUV8, TEXELS_YUV16, TEXELS_YUV32},
        [FORMAT_CI] = {TEXELS_INDEX4, TEXELS_I8, TEXELS_RAW16, TEXELS_RAW16},
        [FORMAT_IA] = {TEXELS_IA4, TEXELS_IA8, TEXELS_IA16, TEXELS_RAW16},
        [FORMAT_I] = {TEXELS_I4, TEXELS_I8, TEXELS_RAW16, TEXELS_RAW16},
    };
    if (modes->palette) return modes->palette_is_ia ? TEXELS_IA16 : TEXELS_RGBA16;
    return kinds[min32(tile->format, FORMAT_I)][tile->size];
}

// Whether a texel has a second word, at the same place in the upper half of TMEM.
INLINE bool has_two_words(texel_kind kind) { return kind == TEXELS_RGBA32 || kind >= TEXELS_YUV16; }

typedef struct {
    i16v channel[CHANNELS];
} texels;

INLINE i16v high_byte(i16v word) { return shift_down(word, 8); }
INLINE i16v low_byte(i16v word) { return word & 0xFF; }
INLINE texels grey(i16v intensity, i16v alpha) { return (texels){{intensity, intensity, intensity, alpha}}; }

// Five bits widen as v << 3 | v >> 2, which is v * 8.25.
INLINE texels from_rgba16(i16v word) {
    return (texels){{multiply_high(word & ~0x7FF, splat(33 << 3)), multiply_high(word & 0x7C0, splat(33 << 8)),
                     (word & 0x3E) * 33 >> 3, (word & 1) * 255}};
}

INLINE texels from_yuv(i16v u, i16v v, i16v y, i16v alpha) { return (texels){{u - 128, v - 128, y, alpha}}; }

INLINE i16v palette_index(const rdp_tile *tile, i16v word, i16v s) {
    const i16v palette = splat(tile->palette << 4);
    if (tile->format == FORMAT_YUV) return tile->size == SIZE_4 ? palette | byte_of(word, s) >> 4 : byte_of(word, s);
    if (tile->size == SIZE_4) return palette | nibble_of(word, s);
    return tile->size == SIZE_8 ? byte_of(word, s) : high_byte(word);
}

INLINE texels decode_texels(texel_kind kind, const rdp_tile *tile, i16v word, i16v rest, i16v s) {
    switch (kind) {
    case TEXELS_RGBA16: return from_rgba16(word);
    case TEXELS_RGBA32: return (texels){{high_byte(word), low_byte(word), high_byte(rest), low_byte(rest)}};
    case TEXELS_I4: return grey(widen_4_bits(nibble_of(word, s)), widen_4_bits(nibble_of(word, s)));
    case TEXELS_I8: return grey(byte_of(word, s), byte_of(word, s));
    case TEXELS_IA4: return grey(widen_3_bits(nibble_of(word, s) >> 1), (nibble_of(word, s) & 1) * 255);
    case TEXELS_IA8: return grey(widen_4_bits(byte_of(word, s) >> 4), widen_4_bits(byte_of(word, s) & 15));
    case TEXELS_IA16: return grey(high_byte(word), low_byte(word));
    case TEXELS_INDEX4: return grey(palette_index(tile, word, s), palette_index(tile, word, s));
    case TEXELS_RAW16: return (texels){{high_byte(word), low_byte(word), high_byte(word), low_byte(word)}};
    case TEXELS_YUV4:
    case TEXELS_YUV8: {
        const i16v value = kind == TEXELS_YUV4 ? widen_4_bits(byte_of(word, s) >> 4) : byte_of(word, s);
        return from_yuv(value, value, value, value);
    }
    default: {
        const i16v y = byte_of(rest, s);
        const i16v alpha = kind == TEXELS_YUV32 ? choose((s & 1) == 0, (rest & 0xF0) | (y & 0xF), y) : y;
        return from_yuv(high_byte(word), low_byte(word), y, alpha);
    }
    }
}
