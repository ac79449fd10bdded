// What is being drawn, at three levels. Each has one array per value, so that a stage is a loop over vectors that are
// full however small the triangles are.
//
//   primitives   ╱A╲  ╱B╲            those that follow each other with the same modes, tiles and TMEM
//   rows         A A A B B           every row of each
//   lanes        a aaa aaaaa b bbb   every pixel of each row, from left to right
//
// A row takes its values from its primitive, and a lane from its row, by a shuffle.
#pragma once

#include "rdp/commands/footprint.h"
#include "rdp/vector/tables.h"

// Attributes are s15.16: red, green, blue and alpha, then these.
enum { ATTRIBUTE_S = CHANNELS, ATTRIBUTE_T, ATTRIBUTE_W, ATTRIBUTE_Z, ATTRIBUTES };

// Shade has nine whole bits, which stand for -128 to 383. It is made positive and shifted up, so that one vector holds
// all that a row starts with.
enum { SHADE_BIAS = 128, SHADE_SHIFT = 7 };
INLINE int attribute_shift(int attribute) { return attribute < CHANNELS ? SHADE_SHIFT : 0; }

enum { MOST_PRIMITIVES = WIDE_TABLE_ENTRIES };
typedef int32_t per_primitive[MOST_PRIMITIVES] __attribute__((aligned(VECTOR_BYTES)));
typedef uint64_t word_per_primitive[MOST_PRIMITIVES] __attribute__((aligned(VECTOR_BYTES)));

// 32 bits for each primitive, as lanes take them.
typedef struct {
    table high, low;
} table_pair;

// How one attribute changes over each primitive.
typedef struct {
    per_primitive at_top, per_edge_row;
    per_primitive to_row_top, per_x_fraction; // move a value from the major edge to its pixel's corner
    table_pair step;                          // from one pixel to the next on its right, with a signed lower half
    table_pair forwards, down;                // of texture coordinates: to the next pixel drawn, and to the one below
    table_pair per_sample_x, per_sample_y;    // of shade and depth: the change over a quarter of a pixel
} gradients;

// The fields of rdp_outline, in 16 bits each.
enum { EDGE_X, EDGE_X_FRACTION, EDGE_SLOPE, EDGE_SLOPE_FRACTION, EDGE_FIELDS };
enum {
    OUTLINE_TOP,
    OUTLINE_MIDDLE,
    OUTLINE_BOTTOM,
    OUTLINE_LEFTWARDS,    // a mask
    OUTLINE_LAST_QUARTER, // a mask: attributes are taken there, and not in the first
    OUTLINE_MAJOR,
    OUTLINE_UPPER = OUTLINE_MAJOR + EDGE_FIELDS,
    OUTLINE_LOWER = OUTLINE_UPPER + EDGE_FIELDS,
    OUTLINE_FIELDS = OUTLINE_LOWER + EDGE_FIELDS,
};

typedef struct {
    int32_t count;
    unsigned tile, max_level; // which they share
    int32_t first_row[MOST_PRIMITIVES + 1];

    // As the commands give them.
    table outline[OUTLINE_FIELDS];
    word_per_primitive shade_words[8], texture_words[8], depth_words[2];
    table row_to_y, end_y;
    per_primitive prim_color, env_color;
    per_primitive depth_slope;

    gradients of[ATTRIBUTES];
} primitive_list;

// Primitives are taken until there are USUAL_ROWS. The last may be as high as an image, and have a row to look into.
enum { USUAL_ROWS = 256, ROW_CAPACITY = 43 * 32 };
_Static_assert(USUAL_ROWS + RDP_MAX_ROWS + 1 + LANES <= ROW_CAPACITY, "room for the last primitive");
typedef int16_t per_row[ROW_CAPACITY] __attribute__((aligned(64)));
typedef int32_t wide_per_row[ROW_CAPACITY] __attribute__((aligned(64)));

typedef struct {
    int32_t count;
    int32_t last; // that has pixels, or -1
    per_row primitive, y, valid;
    per_row left, right, pixels; // `pixels` counts those that the plan keeps, and is 0 in a row that is not drawn
    per_row origin;              // the x at which the major edge's attributes hold, which the scissor may have cut
    per_row start_high[ATTRIBUTES], start_low[ATTRIBUTES]; // there

    // Coverage, with x counted from the origin.
    per_row solid_left, solid_end; // the pixels whose samples are all covered
    per_row is_partial;            // a mask: some lane is no pixel, or has samples that must be counted
    // Per quarter row: the quarter pixel at which a pixel's left sample is first covered, and INT16_MIN plus how many
    // quarters are.
    per_row sample_start[4], sample_count[4];

    // Where it lies in the lanes. A row without pixels takes one lane all the same, so that no shuffle has to skip it.
    per_row first_x, lane_count, first_lane, lane_to_x, lane_to_steps;
    wide_per_row lane_to_pixel; // gives y * width + x
} row_list;

// Rows are laid out until there are USUAL_LANES. No row is split.
enum { FIRST_LANE = 32, USUAL_LANES = 1024, LANE_CAPACITY = 71 * 32 };
_Static_assert(FIRST_LANE + USUAL_LANES + RDP_MAX_COLUMNS + 8 + 4 * WIDEST_LANES <= LANE_CAPACITY,
               "room for the last row");
typedef int16_t lanes[LANE_CAPACITY] __attribute__((aligned(64)));

// Texture coordinates are divided at the pixel, and at up to three points whose distances give the level of detail.
enum { POINT_PIXEL, POINT_LOD_ORIGIN, POINT_LOD_ACROSS, POINT_LOD_DOWN, POINTS };

// The texels around a coordinate. See texture/filter.h.
enum { SQUARE_CORNER, SQUARE_ACROSS, SQUARE_DOWN, SQUARE_OPPOSITE, SQUARE_TEXELS };

// The registers that the combiner and the blender can select. A colour takes one for each of its channels.
enum {
    CONSTANT_PRIM,
    CONSTANT_ENV = CONSTANT_PRIM + CHANNELS,
    CONSTANT_ONE = CONSTANT_ENV + CHANNELS,
    CONSTANT_K4,
    CONSTANT_K5,
    CONSTANT_LOD_FRACTION,
    CONSTANT_FOG,
    CONSTANT_BLEND = CONSTANT_FOG + CHANNELS,
    CONSTANT_KEY_CENTER = CONSTANT_BLEND + 3,
    CONSTANT_KEY_SCALE = CONSTANT_KEY_CENTER + 3,
    CONSTANTS = CONSTANT_KEY_SCALE + 3,
};

typedef struct {
    int32_t first_row, end_row;
    size_t begin, end;     // the lanes that the stages work on. Those before `begin` are occluded.
    size_t corners_end;    // in the vectors before this lane, pixels take their attributes at their corners
    uint8_t tiles_used[2]; // a bit set for each cycle

    uint16_t first_rows[LANE_CAPACITY / LANES][2]; // with `row_selectors`, each vector's spreader
    lanes row, row_selectors, primitive_selectors;
    lanes steps;        // from the row's origin: pixels, or in copy mode 64 bits
    lanes coverage;     // 0 to 8 samples
    lanes first_sample; // 4 * y + x of the first covered one, in quarter pixels, or 16; from `corners_end` on
    lanes drawn;        // a mask of those that neither coverage nor the alpha test rejects
    lanes pattern, noise, combiner_noise, alpha_dither;
    lanes shade[CHANNELS], shade_alpha[2];
    lanes zero, constants[CONSTANTS];
    lanes depth_high, depth_low, depth_word;

    lanes stw[POINTS][3]; // the division leaves the pixel's s and t in place, as s10.5
    lanes w_reciprocal[POINTS], w_exponent[POINTS];
    lanes lod, lod_fraction, tile[2];
    lanes address[SQUARE_TEXELS], word[2][SQUARE_TEXELS], texel_column[2], weight_across, weight_down;
    lanes texel[2][CHANNELS], next_texel[CHANNELS], spare_texel[CHANNELS];

    lanes combined[2][CHANNELS], color[3], combiner_wrapped;
    lanes key_alpha, alpha, alpha_coverage, tested_alpha;
    lanes first_blend[3], first_blend_wrapped;
} lane_list;

#define FOR_VECTORS(lane, list) for (size_t lane = (list)->begin, end_ = (list)->end; (lane) < end_; (lane) += LANES)

INLINE spreader rows_of(const lane_list *list, size_t lane) {
    const uint16_t *firsts = list->first_rows[lane / LANES];
    return (spreader){.selectors = load(list->row_selectors + lane), .first = firsts[0], .middle = firsts[1]};
}

INLINE i16v of_primitives(const int16_t *entries, const lane_list *list, size_t lane) {
    return select_from(entries, load(list->primitive_selectors + lane));
}
