// The colour image's formats.
//
//   32 bits   rrrrrrrr gggggggg bbbbbbbb ccc00000    c: coverage
//   16 bits   rrrrr ggggg bbbbb c, hidden cc         in any format but RGBA: rrrrrrrr ccc00000
//    8 bits   red at even addresses, green at odd
//    4 bits   a zero byte
#include "rdp/window.h"

typedef enum { PIXELS_4, PIXELS_8, PIXELS_RGBA16, PIXELS_IA16, PIXELS_32 } pixel_format;

INLINE pixel_format format_of(const rdp_image *image) {
    if (image->size == SIZE_16) return image->format == FORMAT_RGBA ? PIXELS_RGBA16 : PIXELS_IA16;
    return image->size == SIZE_32 ? PIXELS_32 : image->size == SIZE_8 ? PIXELS_8 : PIXELS_4;
}

INLINE void set_memory(batch *b, size_t lane, i16v red, i16v green, i16v blue, i16v coverage) {
    store(b->memory[RED] + lane, red);
    store(b->memory[GREEN] + lane, green);
    store(b->memory[BLUE] + lane, blue);
    store(b->memory[ALPHA] + lane, coverage);
}

INLINE void read_runs(pipeline *p, const slice *part, pixel_format format) {
    batch *b = &p->batch;
    const rdp_layout layout = {p->plan.color_layout.address, format == PIXELS_32 ? 2 : format == PIXELS_8 ? 0 : 1};
    const rdp_extent reach = p->plan.color_reach;
    FOR_RUNS(r, part) {
        window view = open_window(p, reach, rdp_pixel_address(layout, r->pixel), r->count << layout.pixel_shift,
                                  LANES << layout.pixel_shift);
        if (format == PIXELS_32) {
            i16v first = load(view.bytes), second = load(view.bytes + VECTOR_BYTES);
            i16v green_red = unzip(first, second, 0), coverage_blue = unzip(first, second, 1);
            set_memory(b, r->lane, green_red & 0xFF, shift_down(green_red, 8), coverage_blue & 0xFF,
                       shift_down(coverage_blue, 13));
        } else if (format == PIXELS_8) {
            i16v value = load_bytes(view.bytes);
            set_memory(b, r->lane, value, value, value, splat(7));
        } else if (format == PIXELS_IA16) {
            i16v word = load(view.bytes), value = word & 0xFF;
            set_memory(b, r->lane, value, value, value, shift_down(word, 13));
        } else {
            i16v word = swap_bytes(load(view.bytes));
            set_memory(b, r->lane, word >> 8 & 0xF8, word >> 3 & 0xF8, word << 2 & 0xF8,
                       (word & 1) << 2 | (load_bytes(view.hidden) & 3));
        }
    }
}

void read_colors(pipeline *p, const slice *part) {
    const pixel_format format = format_of(&p->unit.state.color_image);
    if (format == PIXELS_4 || !p->unit.state.modes.image_read) {
        // Nothing is read, so the register keeps its colour. Coverage counts as full.
        static const int16_t black[3];
        const int16_t *kept = format == PIXELS_4   ? black
                              : p->plan.two_cycles ? p->unit.carry.read_ahead
                                                   : p->unit.carry.memory;
        const i16v red = splat(kept[RED]), green = splat(kept[GREEN]), blue = splat(kept[BLUE]);
        FOR_VECTORS(lane, part) set_memory(&p->batch, lane, red, green, blue, splat(7));
    } else if (format == PIXELS_RGBA16) {
        read_runs(p, part, PIXELS_RGBA16);
    } else if (format == PIXELS_32) {
        read_runs(p, part, PIXELS_32);
    } else {
        read_runs(p, part, format);
    }
}

INLINE void write_32_bits(pipeline *p, rdp_extent reach, uint32_t address, int32_t count, i16v mask,
                          const i16v color[CHANNELS]) {
    window view = open_window(p, reach, address, 4 * count, 2 * VECTOR_BYTES);
    i16v green_red = color[GREEN] << 8 | color[RED], coverage_blue = color[ALPHA] << 13 | color[BLUE];
    for (int part = 0; part < 2; part++)
        merge(view.bytes + part * VECTOR_BYTES, zip(mask, mask, part), zip(green_red, coverage_blue, part));
    merge(view.hidden, mask, (color[GREEN] & 1) * 3);
    close_window(p, view, reach, address, 4 * count);
}

static void write_bytes(pipeline *p, uint32_t address, i16v mask, i16v even, i16v odd) {
    glow64_rdram *rdram = p->unit.rdram;
    for (uint32_t bits = lane_bits(mask); bits; bits &= bits - 1) {
        uint32_t lane = __builtin_ctz(bits), at = (address + lane) & RDP_ADDRESS_MASK;
        if (p->unit.state.color_image.size == SIZE_8)
            write_byte(rdram, at, at & 1 ? odd[lane] : even[lane]);
        else if (at < rdram->size)
            rdram->bytes[at] = 0;
    }
}

INLINE void write_runs(pipeline *p, const slice *part, pixel_format format) {
    const batch *b = &p->batch;
    const rdp_layout layout = p->plan.color_layout;
    const rdp_extent reach = p->plan.color_reach;
    const operand red = p->plan.output[RED], green = p->plan.output[GREEN], blue = p->plan.output[BLUE];
    FOR_RUNS(r, part) {
        const uint32_t address = rdp_pixel_address(layout, r->pixel);
        const i16v mask = lanes_to_write(b->written, r), coverage = load(b->new_coverage + r->lane);
        const i16v color[CHANNELS] = {fetch(red, r->lane), fetch(green, r->lane), fetch(blue, r->lane), coverage};
        if (format == PIXELS_32) {
            write_32_bits(p, reach, address, r->count, mask, color);
        } else if (format == PIXELS_RGBA16) {
            i16v word =
                (color[RED] & 0xF8) << 8 | (color[GREEN] & 0xF8) << 3 | (color[BLUE] & 0xF8) >> 2 | coverage >> 2;
            write_words(p, reach, address, r->count, mask, word, coverage & 3);
        } else if (format == PIXELS_IA16) {
            write_words(p, reach, address, r->count, mask, color[RED] << 8 | coverage << 5, splat(0));
        } else {
            write_bytes(p, address, mask, color[RED], color[GREEN]);
        }
    }
}

void write_colors(pipeline *p, const slice *part) {
    const pixel_format format = format_of(&p->unit.state.color_image);
    if (format == PIXELS_RGBA16)
        write_runs(p, part, PIXELS_RGBA16);
    else if (format == PIXELS_32)
        write_runs(p, part, PIXELS_32);
    else
        write_runs(p, part, format);
}
