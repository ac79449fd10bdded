// Reads and writes the images for one vector. It holds pixels of one primitive, but of as many rows as fit, and each of
// those is merged in by a masked load.
#pragma once

#include "rdp/memory/color_image.h"
#include "rdp/memory/report.h"
#include "rdp/pixel/coverage.h"

// What the loops over the images are compiled apart for. Passed by value, so that the compiler can fix it for a whole
// loop.
typedef struct {
    pixel_format format;
    bool reads_color, tests_depth, writes_depth;
    bool forced, blends; // `blends` is whether the last cycle can give anything but P
    bool over_memory;    // P is not memory, and Q is
    bool by_order;       // every pixel overflows its coverage, and passes if it is in front
    bool noisy, on_overflow_only;
    bool usual; // see the plan
    image_view color, depth;
} drawing;

INLINE drawing drawing_of(const pipeline *p, pixel_format format, bool usual) {
    const rdp_modes *modes = &p->unit.state.modes;
    const plan *how = &p->plan;
    return (drawing){
        .format = format,
        .reads_color = modes->image_read && format != PIXELS_4,
        .tests_depth = modes->depth_test,
        .writes_depth = modes->depth_write,
        .forced = modes->force_blend,
        .blends = true,
        .noisy = modes->rgb_dither == RGB_DITHER_NOISE,
        .on_overflow_only = modes->color_on_overflow,
        .usual = usual,
        .color = view_of(p, (rdp_layout){how->color_layout.address, pixel_shift_of(format)}, how->color_reach, false),
        .depth = view_of(p, (rdp_layout){how->depth_layout.address, 1}, how->depth_reach, false),
    };
}

// The lanes of one vector that are drawn.
typedef struct {
    ptrdiff_t lane, first_row, last_row;
    i16v wanted; // a mask
} vector_part;

typedef struct {
    i16v tolerated, stored; // the depth slope's log2, as the test takes it and as memory keeps it
} slopes;

INLINE slopes slopes_of(const pipeline *p, int32_t primitive) {
    const uint16_t slope = p->primitives.depth_slope[primitive];
    const int32_t log2 = 31 - __builtin_clz(slope | 1);
    return (slopes){.tolerated = splat(log2), .stored = splat(slope & (slope - 1) ? encode_slope(slope) : log2)};
}

INLINE void read_row(pipeline *p, drawing how, ptrdiff_t pixel, lane_set set, raw_pixels *color, raw_pixels *depth) {
    if (how.reads_color) *color = read_raw(how.format, open_window(p, how.color, pixel), set, *color);
    if (how.tests_depth) *depth = read_raw(PIXELS_RGBA16, open_window(p, how.depth, pixel), set, *depth);
}

INLINE memory_pixels read_images(pipeline *p, drawing how, vector_part part) {
    raw_pixels color = {0}, depth = {0};
    const i16v rows = load(p->lanes.row + part.lane);
    // Usual vectors that are read whole may bring along any lanes.
    const lane_set wanted = lanes_of(TOUCHES_WHOLE_VECTORS && how.usual ? splat(-1) : part.wanted);
    i16v number = splat(part.first_row);
    ptrdiff_t row = part.first_row;
    if (how.reads_color | how.tests_depth) {
        // Later rows replace what a whole vector brings of their lanes.
        const lane_set first = TOUCHES_WHOLE_VECTORS ? wanted : lanes_equal(rows, number, wanted);
        read_row(p, how, p->rows.lane_to_pixel[row] + part.lane, first, &color, &depth);
        while (row++ < part.last_row) {
            number += 1;
            read_row(p, how, p->rows.lane_to_pixel[row] + part.lane, lanes_equal(rows, number, wanted), &color, &depth);
        }
    }
    memory_pixels memory = {.depth_word = swap_bytes(depth.first), .slope = splat(STEEPEST)};
    if (how.tests_depth) memory.slope = (memory.depth_word & 3) << 2 | (depth.second & 3);
    if (how.reads_color) {
        decode_colors(&memory, how.format, color);
    } else {
        // Nothing is read, so the register keeps its colour. Coverage counts as full.
        static const int16_t black[3];
        const int16_t *kept = how.format == PIXELS_4 ? black
                              : p->plan.two_cycles   ? p->unit.carry.read_ahead
                                                     : p->unit.carry.memory;
        set_colors(&memory, splat(kept[RED]), splat(kept[GREEN]), splat(kept[BLUE]), splat(7));
    }
    return memory;
}

INLINE void write_images(pipeline *p, drawing how, vector_part part, const vector_trace *drawn, slopes slope) {
    const encoded_colors colors = encode_colors(how.format, drawn->output, drawn->new_coverage);
    const stored_words depth = to_stored(load(p->lanes.depth_word + part.lane) | slope.stored >> 2, slope.stored & 3);
    const i16v rows = load(p->lanes.row + part.lane);
    const lane_set written = lanes_of(drawn->written);
    i16v number = splat(part.first_row);
    ptrdiff_t row = part.first_row;
    do {
        const lane_set set = lanes_equal(rows, number, written);
        const ptrdiff_t pixel = p->rows.lane_to_pixel[row] + part.lane;
        write_colors(p, how.format, how.color, pixel, set, &colors);
        if (how.writes_depth) write_words(p, how.depth, pixel, set, depth);
        number += 1;
    } while (row++ < part.last_row);
}

// Rows of one primitive that are all usual, or all not.
typedef struct {
    int32_t end_row;
    bool is_usual;
} row_run;

INLINE row_run run_from(const pipeline *p, int32_t row) {
    const int32_t end_row = min32(p->primitives.first_row[p->rows.primitive[row] + 1], p->lanes.end_row);
    if (!TOUCHES_WHOLE_VECTORS) return (row_run){.end_row = end_row, .is_usual = true};
    const rdp_row_range inner = p->plan.inner_rows;
    const int32_t y = p->rows.y[row];
    if (y >= inner.end) return (row_run){.end_row = end_row};
    const bool is_usual = y >= inner.first;
    return (row_run){.end_row = min32(end_row, row + (is_usual ? inner.end : inner.first) - y), .is_usual = is_usual};
}

// The vector that starts at `lane`, in a primitive whose lanes go up to `end`.
INLINE vector_part part_at(const lane_list *b, ptrdiff_t lane, ptrdiff_t end) {
    return (vector_part){.lane = lane,
                         .first_row = b->row[lane],
                         .last_row = b->row[(lane + LANES < end ? lane + LANES : end) - 1],
                         .wanted = load(b->drawn + lane)};
}

INLINE depth_candidate candidate_at(const lane_list *b, size_t lane, slopes slope, i16v coverage, i16v overflows) {
    return (depth_candidate){.depth = {.high = load(b->depth_high + lane), .low = load(b->depth_low + lane)},
                             .word = load(b->depth_word + lane),
                             .slope = slope.tolerated,
                             .coverage = coverage,
                             .overflows = overflows};
}
