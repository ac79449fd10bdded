// The pixel pipeline. Each stage is a loop over a batch (batch.h), which may hold several primitives:
//
//   edges ─► rows ─► lanes ─► coverage, depth, dither ─► shade ──────────────────┬─► combiner ─► alpha ─┐
//                                                   └──► coordinates ─► sampler ─┘                      │
//        images ◄─ dither ◄─ blender ◄─ coverage ◄─ depth test ◄─ images ◄──────────────────────────────┘
//
// Primitives overlap, so the second line, which reads and writes memory, takes them one after another. Rows that are
// already known to fail the depth test leave before dither.
#pragma once

#include "rdp/batch.h"
#include "rdp/commands/needs.h"
#include "rdp/commands/primitive.h"
#include "rdp/unit.h"

// A stage's input: one of the batch's arrays of lanes.
typedef const int16_t *operand;

// The combiner's values have nine bits, and stand for -128 to 383: room to overshoot on either side of a byte.
INLINE i16v nine_bits(i16v value) { return ((value + 128) & 511) - 128; }
INLINE i16v clamp_to_byte(i16v value) { return min(max(value, splat(0)), splat(255)); }

typedef struct {
    operand a, b, c, d;
    bool just_d;
} equation_plan;

// P and Q are not read from here where they select memory.
typedef struct {
    rdp_blend_cycle selectors;
    operand p[3], q[3], a;
} blend_plan;

typedef enum { PIXELS_4, PIXELS_8, PIXELS_RGBA16, PIXELS_IA16, PIXELS_32 } pixel_format;

// Which of a row's pixels get lanes. Those that cannot be written matter only to their neighbours, and in the last row
// to the next primitive.
typedef enum { KEEPS_ALL, KEEPS_COVERED, KEEPS_CORNERS } kept_pixels;

// The modes, decoded once into where each stage finds its inputs.
typedef struct {
    rdp_needs needs;
    bool two_cycles, copies;
    unsigned attributes; // a bit for each that is interpolated
    uint32_t constants;  // and for each that is used
    int direction;       // of the one primitive that a batch has with feedback: 1 or -1
    int lanes_past;      // to compute beyond each row's end
    kept_pixels kept_pixels;
    bool counts_samples; // more matters of a pixel's coverage than whether it has any
    bool tests_depth_early;
    bool in_order;          // a pixel depends on the memory of those before it in its own primitive, or is observed
    bool images_are_inside; // RDRAM
    bool usual;             // they are, and have RGBA pixels of 16 or 32 bits
    pixel_format format;
    rdp_layout color_layout, depth_layout;
    rdp_extent color_reach, depth_reach; // the memory that this unit's band may touch
    rdp_row_range inner_rows;            // whose vectors stay inside those, with all their lanes

    equation_plan equations[2][CHANNELS];
    operand combined[2][CHANNELS]; // each cycle's nine-bit result
    operand unclamped[3], color[3];
    rdp_overflows overflows;
    bool finds_overflows, finds_wraps;

    operand coverage, alpha_dither;
    blend_plan blend[2]; // 1-cycle mode uses the second
    enum { FIRST_BLEND_SKIPPED, FIRST_BLEND_BEFORE_MEMORY, FIRST_BLEND_WITH_MEMORY } first_blend;
    bool skips_opaque; // the usual transparency leaves a pixel of alpha 255 alone, where 31/32 would darken it
} plan;

// A constant's lanes hold this value, up to `end`.
typedef struct {
    int16_t value;
    uint16_t end;
} filled_lanes;

// The eight tile descriptors, decoded into tables, so that each lane can use another.
typedef struct {
    table scale_up, shift_down;      // a factor, and a count
    table low, least, last, clamped; // s10.5
    table mask, mirror_bit;
} axis_tables;

typedef struct {
    uint8_t current, yuv, shifted, clamped, wrapped; // bit sets
    axis_tables s, t;
    table line, address; // in 16-bit words
} tile_tables;

// The commands that take effect while the batch's last rectangle is still being drawn.
typedef struct {
    const uint64_t *words;
    int32_t count;
    rdp_row_range rows; // of the rectangle
} late_commands;

typedef struct {
    rdp_unit unit;
    bool plan_is_current;
    bool observed, traced; // for its work, and for its pixels
    glow64_rdp_work work;
    late_commands late;
    plan plan;
    filled_lanes filled[CONSTANTS];
    tile_tables tiles;
    uint8_t spare_bytes[2 * VECTOR_BYTES], spare_hidden[VECTOR_BYTES];
    primitive_list primitives;
    lane_list lanes;
    row_list rows;
} pipeline;

// A row's pixels, for the rare work that goes row by row.
typedef struct {
    int32_t row, y, left, pixels;
    int32_t direction;             // 1 or -1: the way it is drawn
    int32_t first_lane, last_lane; // in drawing order
    int32_t left_lane;
} span;

INLINE bool is_leftwards(const pipeline *p, int32_t primitive) {
    return p->primitives.outline[OUTLINE_LEFTWARDS][primitive];
}

INLINE span span_at(const pipeline *p, int32_t row) {
    const row_list *rows = &p->rows;
    const bool leftwards = is_leftwards(p, rows->primitive[row]);
    const int32_t left_lane = rows->first_lane[row] + rows->left[row] - rows->first_x[row];
    const int32_t right_lane = left_lane + rows->pixels[row] - 1;
    return (span){.row = row,
                  .y = rows->y[row],
                  .left = rows->left[row],
                  .pixels = rows->pixels[row],
                  .direction = leftwards ? -1 : 1,
                  .first_lane = leftwards ? right_lane : left_lane,
                  .last_lane = leftwards ? left_lane : right_lane,
                  .left_lane = left_lane};
}

// Goes through the rows of the batch's lanes that have pixels.
#define FOR_SPANS(s, p)                                                                                                \
    for (span s = {.row = (p)->lanes.first_row}; (s).row < (p)->lanes.end_row; (s).row++)                              \
        if (((s) = span_at(p, (s).row)).pixels)

// The values of the pixel that is drawn after each lane's.
INLINE i16v fetch_next(const pipeline *p, operand from, size_t lane) {
    return choose(of_primitives(p->primitives.outline[OUTLINE_LEFTWARDS], &p->lanes, lane), load(from + lane - 1),
                  load(from + lane + 1));
}

INLINE i16v alpha_threshold(const pipeline *p, size_t lane) {
    return p->unit.state.modes.alpha_test_noise ? load(p->lanes.noise + lane) >> 5 & 0xFF
                                                : splat(p->unit.state.blend_color[ALPHA]);
}

INLINE i16v passes_alpha_test(const pipeline *p, i16v alpha, size_t lane) { return alpha >= alpha_threshold(p, lane); }

// The stages are compiled once per instruction set, so each symbol carries the set's name.
#define STAGE(name) __asm__("glow64_" #name "_" RDP_INSTRUCTION_SET)

// plan.c
void make_plan(pipeline *p) STAGE(make_plan);
// draw.c
void draw_primitives(pipeline *p) STAGE(draw_primitives);

// raster/
void add_primitive(pipeline *p, const uint64_t *words, rdp_row_range range) STAGE(add_primitive);
void find_gradients(pipeline *p) STAGE(find_gradients);
void find_rows(pipeline *p) STAGE(find_rows);
rdp_shape_size measure(const rdp_scissor *scissor, rdp_cycle_type cycle_type, const uint64_t *words) STAGE(measure);
void lay_out_lanes(pipeline *p, int32_t first_row) STAGE(lay_out_lanes);
void find_coverage(pipeline *p) STAGE(find_coverage);
void find_shade(pipeline *p) STAGE(find_shade);
void find_depth(pipeline *p) STAGE(find_depth);

// texture/
void load_tmem(rdp_unit *unit, uint64_t word) STAGE(load_tmem);
unsigned uneven_palettes(rdp_tmem *tmem) STAGE(uneven_palettes);
void look_up(const uint16_t *words, const lane_list *b, const int16_t *indices, int16_t *found) STAGE(look_up);
void plan_tiles(pipeline *p, unsigned wanted) STAGE(plan_tiles);
void find_coordinates(pipeline *p) STAGE(find_coordinates);
void sample_textures(pipeline *p) STAGE(sample_textures);
void copy_texels(pipeline *p) STAGE(copy_texels);
bool copy_sprite(pipeline *p, const uint64_t *words, rdp_row_range range) STAGE(copy_sprite); // false if it is none

// pixel/
void find_dither(pipeline *p) STAGE(find_dither);
int32_t count_late_commands(const uint64_t *next, const uint64_t *horizon) STAGE(count_late_commands);
void find_constants(pipeline *p) STAGE(find_constants);
void combine(pipeline *p) STAGE(combine);
void find_overflows(pipeline *p) STAGE(find_overflows);
void find_alpha(pipeline *p) STAGE(find_alpha);

// memory/
void skip_occluded_rows(pipeline *p) STAGE(skip_occluded_rows);
void blend_into_images(pipeline *p) STAGE(blend_into_images);
void fill_rows(pipeline *p) STAGE(fill_rows);
void report_raw_pixel(pipeline *p, int32_t x, int32_t y, bool written) STAGE(report_raw_pixel);
