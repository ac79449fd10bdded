// The colour image's formats.
//
//   32 bits   rrrrrrrr gggggggg bbbbbbbb ccc00000    c: coverage
//   16 bits   rrrrr ggggg bbbbb c, hidden cc         in any format but RGBA: rrrrrrrr ccc00000
//    8 bits   red at even addresses, green at odd
//    4 bits   a zero byte
#pragma once

#include "rdp/memory/window.h"
#include "rdp/pixel/blender.h"

INLINE unsigned pixel_shift_of(pixel_format format) { return format == PIXELS_32 ? 2 : format <= PIXELS_8 ? 0 : 1; }

// A vector's pixels, as memory holds them.
typedef struct {
    i16v first, second; // the second is the hidden bits, or with 32 bits the rest of the pixels
} raw_pixels;

// Adds the lanes of one row to those that have been read.
INLINE raw_pixels read_raw(pixel_format format, window view, lane_set set, raw_pixels so_far) {
    if (format == PIXELS_32)
        return (raw_pixels){load_pairs_where(set, 0, view.bytes, so_far.first),
                            load_pairs_where(set, 1, view.bytes, so_far.second)};
    if (format == PIXELS_8) return (raw_pixels){.first = load_bytes_where(set, view.bytes, so_far.first)};
    return (raw_pixels){load_where(set, view.bytes, so_far.first), load_bytes_where(set, view.hidden, so_far.second)};
}

INLINE void set_colors(memory_pixels *to, i16v red, i16v green, i16v blue, i16v coverage) {
    to->color[RED] = red;
    to->color[GREEN] = green;
    to->color[BLUE] = blue;
    to->coverage = coverage;
}

INLINE void decode_colors(memory_pixels *to, pixel_format format, raw_pixels raw) {
    if (format == PIXELS_32) {
        const i16v green_red = unzip(raw.first, raw.second, 0), coverage_blue = unzip(raw.first, raw.second, 1);
        set_colors(to, green_red & 0xFF, shift_down(green_red, 8), coverage_blue & 0xFF, shift_down(coverage_blue, 13));
    } else if (format == PIXELS_RGBA16) {
        const i16v word = swap_bytes(raw.first);
        set_colors(to, raw.first & 0xF8, word >> 3 & 0xF8, word << 2 & 0xF8, (word & 1) << 2 | (raw.second & 3));
    } else {
        const i16v value = raw.first & 0xFF;
        set_colors(to, value, value, value, format == PIXELS_8 ? splat(7) : shift_down(raw.first, 13));
    }
}

typedef struct {
    stored_words narrow;
    i16v wide[2], wide_hidden;
    i16v even, odd; // of an 8-bit image
} encoded_colors;

INLINE encoded_colors encode_colors(pixel_format format, const i16v color[3], i16v coverage) {
    if (format == PIXELS_32) {
        const i16v green_red = color[GREEN] << 8 | color[RED], coverage_blue = coverage << 13 | color[BLUE];
        return (encoded_colors){.wide = {zip(green_red, coverage_blue, 0), zip(green_red, coverage_blue, 1)},
                                .wide_hidden = (color[GREEN] & 1) * 3};
    }
    if (format == PIXELS_RGBA16) {
        const i16v word =
            (color[RED] & 0xF8) << 8 | (color[GREEN] & 0xF8) << 3 | (color[BLUE] & 0xF8) >> 2 | coverage >> 2;
        return (encoded_colors){.narrow = to_stored(word, coverage & 3)};
    }
    if (format == PIXELS_IA16) return (encoded_colors){.narrow = to_stored(color[RED] << 8 | coverage << 5, splat(0))};
    return (encoded_colors){.even = color[RED], .odd = color[GREEN]};
}

static inline void write_bytes(pipeline *p, uint32_t address, uint32_t lanes_written, i16v even, i16v odd) {
    glow64_rdram *rdram = p->unit.rdram;
    for (uint32_t bits = lanes_written; bits; bits &= bits - 1) {
        const uint32_t lane = __builtin_ctz(bits), at = (address + lane) & RDP_ADDRESS_MASK;
        if (p->plan.format == PIXELS_8)
            write_byte(rdram, at, at & 1 ? odd[lane] : even[lane]);
        else if (at < rdram->size)
            rdram->bytes[at] = 0;
    }
}

INLINE void write_colors(pipeline *p, pixel_format format, image_view image, ptrdiff_t pixel, lane_set set,
                         const encoded_colors *colors) {
    if (format == PIXELS_32) {
        const window view = open_window(p, image, pixel);
        UNROLLED for (int part = 0; part < 2; part++) store_pairs_where(set, part, view.bytes, colors->wide[part]);
        store_where(set, view.hidden, colors->wide_hidden);
        close_window(p, image, view);
    } else if (format > PIXELS_8) {
        write_words(p, image, pixel, set, colors->narrow);
    } else {
        write_bytes(p, rdp_pixel_address(image.layout, pixel), bits_of(set), colors->even, colors->odd);
    }
}
