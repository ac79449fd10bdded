// The pixel pipeline. A primitive's spans are laid end to end in a batch, with one array per value, and each stage
// is a loop over the batch:
//
//   edges ─► spans ─► coverage, dither ─► shade ──────────────────┬─► combiner ─┐
//                                    └──► coordinates ─► sampler ─┘             │
//            colour image ◄─ dither ◄─ blender ◄─ coverage ◄─ depth ◄─ memory ◄─┘
//
// Lanes run left to right, as memory does. A primitive that is drawn leftwards has its spans laid last to first, so
// that the previous pixel is always one lane against `direction`.
#pragma once

#include "rdp/commands/needs.h"
#include "rdp/commands/primitive.h"
#include "rdp/unit.h"
#include "rdp/vector.h"

// A batch takes spans until it has BATCH_LANES lanes. No span is split.
enum { FIRST_LANE = 32, BATCH_LANES = 256, BATCH_SPANS = 64, LANE_CAPACITY = 43 * 32 };
_Static_assert(FIRST_LANE + BATCH_LANES + RDP_MAX_COLUMNS + 4 + 2 * LANES <= LANE_CAPACITY, "room for the last span");

typedef int16_t lanes[LANE_CAPACITY] __attribute__((aligned(64)));

// A stage's input: an array of the batch, or one vector that serves for every lane.
typedef struct {
    const int16_t *values;
    size_t lane_mask;
} operand;

INLINE operand varying(const int16_t *values) { return (operand){values, SIZE_MAX}; }
INLINE operand uniform(const i16v *value) { return (operand){(const int16_t *)value, 0}; }
INLINE operand shifted(operand from, int by) {
    return (operand){from.values + (from.lane_mask ? by : 0), from.lane_mask};
}
INLINE i16v fetch(operand from, size_t lane) { return load(from.values + (lane & from.lane_mask)); }
INLINE int16_t fetch_one(operand from, size_t lane) { return from.values[lane & from.lane_mask]; }

// The combiner's values have nine bits, and stand for -128 to 383: room to overshoot on either side of a byte.
INLINE i16v nine_bits(i16v value) { return ((value + 128) & 511) - 128; }
INLINE i16v clamp_to_byte(i16v value) { return min(max(value, splat(0)), splat(255)); }

// Attributes are s15.16: red, green, blue and alpha, then these.
enum { ATTRIBUTE_S = CHANNELS, ATTRIBUTE_T, ATTRIBUTE_W, ATTRIBUTE_Z, ATTRIBUTES };
typedef int32_t attributes __attribute__((vector_size(4 * ATTRIBUTES), aligned(32)));

typedef struct {
    rdp_outline outline;
    unsigned tile, max_level;
    attributes at_top, per_x, per_edge_row, per_y; // as the command gives them
    attributes step;                               // per_x, to the precision that spans keep
    attributes to_row_top, per_x_fraction;         // move a value from the major edge to its pixel's corner
    uint16_t depth_slope;
    bool reads_along_rows; // a hint: each span moves slowly forwards through one row of its texture
} primitive;

// The edge walker's result. Index 0 is row `first`.
enum { ROW_CAPACITY = RDP_MAX_ROWS + 16 };
typedef int32_t per_row[ROW_CAPACITY] __attribute__((aligned(64)));
typedef struct {
    int32_t first;
    per_row valid;                 // a mask
    per_row left, right;           // the span's outermost pixels
    per_row last_covered;          // `right` may lie just beyond the last sample
    per_row solid_left, solid_end; // the pixels whose samples are all covered
    per_row major_x;               // s12.16, unscissored, where attributes are taken
    // Per quarter row: the first covered sample column, in quarter pixels, and INT16_MIN plus how many follow.
    // Each is stored twice over, as two 16-bit lanes, which are the cheapest to spread over a vector.
    per_row sample_start[4], sample_count[4];
} edge_rows;

// One row of the primitive, in drawing order. Lanes for the pixels past its end may follow it.
typedef struct {
    int32_t y, left, pixels;
    int32_t lane; // of `left`

} span;

// One vector's worth of a span, in lane order.
typedef struct {
    attributes at;
    int32_t lane, count;
    int32_t x, y, pixel; // y * width + x
} run;

// What the stages that touch memory work on: a batch, or less of it where pixels share memory.
typedef struct {
    const span *spans;
    const run *runs;
    int32_t span_count, run_count;
    size_t begin, end;
} slice;

// Texture coordinates are divided at the pixel, and at up to three points whose distances give the level of detail.
enum { POINT_PIXEL, POINT_LOD_ORIGIN, POINT_LOD_ACROSS, POINT_LOD_DOWN, POINTS };

typedef struct {
    span spans[BATCH_SPANS];
    run runs[BATCH_SPANS + LANE_CAPACITY / LANES];
    slice whole;

    lanes coverage;     // 0 to 8 samples
    lanes first_sample; // 4 * y + x of the first covered one, in quarter pixels, or 16
    lanes pattern, noise, combiner_noise, alpha_dither;
    lanes shade[CHANNELS], shade_alpha[2];
    lanes stw[POINTS][3]; // the division leaves the pixel's s and t in place, as s10.5
    lanes lod_fraction, tile[2];
    lanes texel[2][CHANNELS];
    lanes environment[CHANNELS], combiner_wrapped;
    lanes combined[2][CHANNELS], color[3], key_alpha, alpha, alpha_coverage, alpha_passes;
    lanes z_high, z_low, depth_word, memory_depth, memory_slope;
    lanes depth_passes, not_in_front, depth_coverage;
    lanes memory[CHANNELS]; // with coverage, 0 to 7, for alpha
    lanes overflows, blends, written, new_coverage;
    lanes blended[2][3], dithered[3], wrapped;
    struct {
        lanes a, b, sum[3], added;
    } trace[2];
    lanes tested_alpha, depth_tolerance, depth_high, depth_low;
} batch;

typedef struct {
    operand a, b, c, d;
    bool just_d;
} equation_plan;

typedef struct {
    rdp_blend_cycle selectors;
    bool runs; // or else its result is one of its inputs
    operand p[3], q[3], a, memory_coverage, memory_slope;
} blend_plan;

// The modes, decoded once into where each stage finds its inputs.
typedef struct {
    rdp_needs needs;
    bool two_cycles, uses_neighbours, finds_wraps, finds_overflows, has_late_colors;
    rdp_overflows overflows;
    int direction;  // 1 or -1: the way spans are drawn
    int lanes_past; // to compute beyond each span's end
    rdp_layout color_layout, depth_layout;
    rdp_extent color_reach, depth_reach; // the memory that this unit's band may touch

    equation_plan equations[2][CHANNELS];
    operand combined[2][CHANNELS]; // each cycle's nine-bit result
    operand unclamped[3], color[3];
    operand coverage, final_coverage; // after the combiner, and after the depth test
    operand alpha_dither, alpha_passes, depth_passes, not_in_front, memory_slope;
    blend_plan blend[2]; // 1-cycle mode uses the second
    bool skips_opaque;   // the usual transparency leaves a pixel of alpha 255 alone, where 31/32 would darken it
    operand result[3], output[3]; // before and after dither
} plan;

typedef struct {
    i16v inputs[INPUT_COUNT][3];
    i16v fog[CHANNELS], blend[CHANNELS];
    i16v all, steepest_slope;
} constants;

typedef struct {
    i16v low, last, clamped; // s10.5
    i16v mask, mirror_bit;
    int shift_up, shift_down;
    bool shifts, clamps, wraps;
} axis_plan;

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
    TEXELS_PALETTE,
} texel_kind;

typedef struct {
    axis_plan s, t;
    i16v line, address, word_mask; // in 16-bit words
    i16v palette;                  // the upper half of an index
    int texel_shift;               // log2 of the texels in a word
    texel_kind kind;
    rdp_size size;
    bool yuv;
} tile_plan;

// The commands that take effect while a rectangle is still being drawn.
typedef struct {
    const uint64_t *words;
    int32_t count;
    rdp_row_range rows; // of the rectangle
} late_commands;

typedef struct {
    rdp_unit unit;
    const uint64_t *horizon;
    late_commands late;
    bool plan_is_current, constants_are_current;
    uint8_t current_tiles, yuv_tiles; // bit sets
    bool observed, traced;            // for its work, and for its pixels
    glow64_rdp_work work;
    plan plan;
    constants constants;
    tile_plan tiles[8];
    primitive primitive;
    uint8_t spare_bytes[2 * VECTOR_BYTES], spare_hidden[VECTOR_BYTES];
    batch batch;
    edge_rows rows;
} pipeline;

#define FOR_VECTORS(lane, part) for (size_t lane = (part)->begin, end_ = (part)->end; (lane) < end_; (lane) += LANES)
#define FOR_RUNS(r, part) for (const run *(r) = (part)->runs, *end_ = (r) + (part)->run_count; (r) < end_; (r)++)
#define FOR_SPANS(s, part) for (const span *(s) = (part)->spans, *end_ = (s) + (part)->span_count; (s) < end_; (s)++)

INLINE int32_t first_lane_drawn(const pipeline *p, const span *s) {
    return p->plan.direction > 0 ? s->lane : s->lane + s->pixels - 1;
}
INLINE int32_t last_lane_drawn(const pipeline *p, const span *s) {
    return p->plan.direction > 0 ? s->lane + s->pixels - 1 : s->lane;
}

// The stages are compiled once per instruction set, so each symbol carries the set's name.
#define STAGE(name) __asm__("glow64_" #name "_" RDP_INSTRUCTION_SET)

// plan.c
void make_plan(pipeline *p, int direction) STAGE(make_plan);
void spread_constants(pipeline *p) STAGE(spread_constants);
// edges.c
void walk_edges(edge_rows *rows, const rdp_scissor *scissor, const rdp_outline *outline, rdp_row_range range)
    STAGE(walk_edges);
// attributes.c
void decode_attributes(pipeline *p, const uint64_t *words) STAGE(decode_attributes);
// spans.c
int32_t fill_batch(pipeline *p, int32_t y, int32_t end) STAGE(fill_batch);
// coverage.c
void find_coverage(pipeline *p) STAGE(find_coverage);
void merge_coverage(pipeline *p, const slice *part) STAGE(merge_coverage);
// dither.c
void find_dither(pipeline *p) STAGE(find_dither);
void dither_colors(pipeline *p, const slice *part) STAGE(dither_colors);
// shade.c
void find_shade(pipeline *p) STAGE(find_shade);
// coordinates.c
void find_coordinates(pipeline *p) STAGE(find_coordinates);
// tmem.c
void load_tmem(rdp_unit *unit, uint64_t word) STAGE(load_tmem);
bool palette_banks_agree(rdp_tmem *tmem) STAGE(palette_banks_agree);
// tiles.c
void plan_tile(pipeline *p, unsigned index) STAGE(plan_tile);
// sampler.c
void sample_textures(pipeline *p) STAGE(sample_textures);
// combiner.c
void combine(pipeline *p) STAGE(combine);
void find_overflows(pipeline *p, const slice *part) STAGE(find_overflows);
// late_colors.c
unsigned count_late_commands(const uint64_t *next, const uint64_t *horizon) STAGE(count_late_commands);
void find_late_colors(pipeline *p) STAGE(find_late_colors);
// alpha.c
void find_alpha(pipeline *p) STAGE(find_alpha);
// depth.c
void interpolate_depth(pipeline *p) STAGE(interpolate_depth);
void read_depth(pipeline *p, const slice *part) STAGE(read_depth);
void test_depth(pipeline *p, const slice *part) STAGE(test_depth);
void write_depth(pipeline *p, const slice *part) STAGE(write_depth);
// blender.c
void blend(pipeline *p, const slice *part) STAGE(blend);
// color_image.c
void read_colors(pipeline *p, const slice *part) STAGE(read_colors);
void write_colors(pipeline *p, const slice *part) STAGE(write_colors);
// copy.c, fill.c
void copy_batch(pipeline *p) STAGE(copy_batch);
void fill_rows(pipeline *p, rdp_row_range range) STAGE(fill_rows);
// draw.c
void draw_batch(pipeline *p, bool ends_primitive) STAGE(draw_batch);
void read_memory(pipeline *p, const slice *part) STAGE(read_memory);   // reads both images, and then tests
void write_memory(pipeline *p, const slice *part) STAGE(write_memory); // blends, and then writes both
void test_pixels(pipeline *p, const slice *part) STAGE(test_pixels);
void blend_pixels(pipeline *p, const slice *part) STAGE(blend_pixels);
// overlap.c
void draw_overlapping(pipeline *p, const span *whole) STAGE(draw_overlapping);
// report.c
void report(pipeline *p, const slice *part) STAGE(report);
void report_raw_pixel(pipeline *p, int32_t x, int32_t y, bool written) STAGE(report_raw_pixel);

INLINE i16v alpha_threshold(const pipeline *p, size_t lane) {
    return p->unit.state.modes.alpha_test_noise ? load(p->batch.noise + lane) >> 5 & 0xFF : p->constants.blend[ALPHA];
}

// The four bits that memory keeps of a depth slope: its log2, or for several set bits all their positions at once.
INLINE int32_t encode_slope(uint16_t slope) {
    return (slope & 0xFF00 ? 8 : 0) | (slope & 0xF0F0 ? 4 : 0) | (slope & 0xCCCC ? 2 : 0) | (slope & 0xAAAA ? 1 : 0);
}
