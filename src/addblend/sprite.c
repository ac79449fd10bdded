// The RDP's "triangle" is the rows between one major edge and two minor ones, which need not meet. So a parallelogram
// is two commands, cut at the lower of its side corners, and an upright one is a single command:
//
//               top
//              /   \ upper edge
//    major    /     high
//     edge   /     /
//          low - -/  lower edge
//             \  /
//            bottom
//
// Without antialiasing, a pixel is drawn if its top left corner is inside. So edges matter only on whole rows.
#include "sprite.h"

#include "numbers.h"
#include "queue.h"
#include "sine.h"

#include <stdlib.h>

enum {
    PIXEL = 1 << 16,
    TEXEL = 1 << 21,
    FARTHEST = 8000 * PIXEL,  // of a corner, so that differences fit in 32 bits
    RDP_REACH = 2047 * PIXEL, // of an edge, to either side
    TARGET_SIZE = 1023,       // no scissor is wider or higher
};

// ---- Placing ----

// Points an axis of the texture along (x, y) on the target.
static inline void point_axis(addblend_sprite_axis *axis, float scale, float x, float y) {
    float pixels = scale * PIXEL;
    // Any smaller, and the RDP could not step over the texels of one pixel.
    bool visible = abs(glow64_truncated(pixels)) >= PIXEL / 512;
    float texels = visible ? (axis->flipped ? -(float)TEXEL : TEXEL) / scale : 0;
    axis->step_x = visible ? glow64_truncated(x * pixels) : 0;
    axis->step_y = visible ? glow64_truncated(y * pixels) : 0;
    axis->per_x = glow64_truncated(x * texels);
    axis->per_y = glow64_truncated(y * texels);
}

static int mirrored(const addblend_sprite_axis *axis, int texel) {
    return axis->flipped ? axis->texels.start + axis->texels.end - texel : texel;
}

static inline addblend_point near_enough(int64_t x, int64_t y) {
    return (addblend_point){(int32_t)glow64_limited(x, -FARTHEST, FARTHEST),
                            (int32_t)glow64_limited(y, -FARTHEST, FARTHEST)};
}

static void find_corners(const addblend_placed_sprite *sprite, glow64_texel_range s, glow64_texel_range t,
                         addblend_point out[4]) {
    const addblend_sprite_axis *across = &sprite->s, *down = &sprite->t;
    int64_t s0 = mirrored(across, s.start) - across->hotspot, s1 = mirrored(across, s.end) - across->hotspot;
    int64_t t0 = mirrored(down, t.start) - down->hotspot, t1 = mirrored(down, t.end) - down->hotspot;
    int64_t x0 = sprite->position.x + s0 * across->step_x, y0 = sprite->position.y + s0 * across->step_y;
    int64_t x1 = sprite->position.x + s1 * across->step_x, y1 = sprite->position.y + s1 * across->step_y;
    out[0] = near_enough(x0 + t0 * down->step_x, y0 + t0 * down->step_y);
    out[1] = near_enough(x1 + t0 * down->step_x, y1 + t0 * down->step_y);
    out[2] = near_enough(x1 + t1 * down->step_x, y1 + t1 * down->step_y);
    out[3] = near_enough(x0 + t1 * down->step_x, y0 + t1 * down->step_y);
}

void addblend_sprite_place(addblend_placed_sprite *sprite, const surface_t *texture, float x, float y,
                           const rdpq_blitparms_t *parms, float zoom) {
    sprite->texture = texture;
    sprite->position = (addblend_point){glow64_truncated(x * zoom * PIXEL), glow64_truncated(y * zoom * PIXEL)};
    sprite->s.texels = glow64_crop(parms->s0, parms->width, texture->width);
    sprite->t.texels = glow64_crop(parms->t0, parms->height, texture->height);
    sprite->s.hotspot = parms->s0 + parms->cx;
    sprite->t.hotspot = parms->t0 + parms->cy;
    sprite->s.flipped = parms->flip_x;
    sprite->t.flipped = parms->flip_y;

    glow64_direction direction = glow64_direction_of(parms->theta);
    float sine = (float)direction.sine, cosine = (float)direction.cosine;
    point_axis(&sprite->s, parms->scale_x != 0 ? parms->scale_x * zoom : zoom, cosine, -sine);
    point_axis(&sprite->t, parms->scale_y != 0 ? parms->scale_y * zoom : zoom, sine, cosine);
    find_corners(sprite, sprite->s.texels, sprite->t.texels, sprite->corners);
}

static int round_up(int32_t position) { return (position + PIXEL - 1) >> 16; }

addblend_box addblend_sprite_box(const addblend_placed_sprite *sprite) {
    addblend_point least = sprite->corners[0], most = least;
#pragma GCC unroll 3
    for (int i = 1; i < 4; i++) {
        addblend_point next = sprite->corners[i];
        least = (addblend_point){next.x < least.x ? next.x : least.x, next.y < least.y ? next.y : least.y};
        most = (addblend_point){next.x > most.x ? next.x : most.x, next.y > most.y ? next.y : most.y};
    }
    return (addblend_box){least.x >> 16, round_up(least.y), round_up(most.x), round_up(most.y)};
}

// ---- Edges ----

typedef struct {
    int first_row, end_row;
    int32_t x, slope; // on the first row, and for each further one, in s15.16 pixels
} edge;

// It drops the low bits that the RDP would, so two pieces of a sprite agree on their common edge to the pixel.
static inline edge make_edge(addblend_point from, addblend_point to) {
    edge made = {round_up(from.y), round_up(to.y), from.x & ~1, 0};
    if (made.first_row == made.end_row || from.x == to.x) return made;
    int64_t slope = (int64_t)(to.x - from.x) * PIXEL / (to.y - from.y);
    made.x = (from.x + (int32_t)(slope * (made.first_row * PIXEL - from.y) / PIXEL)) & ~1;
    if (made.end_row - made.first_row > 1) made.slope = (int32_t)slope / 8 * 8;
    return made;
}

// Some rows of an edge. If it is beside the target on all of them, it moves to the target's side.
static inline edge part_of(const edge *whole, int first_row, int end_row) {
    if (first_row == end_row) return (edge){first_row, end_row, 0, 0};
    edge part = {first_row, end_row, whole->x + (first_row - whole->first_row) * whole->slope, whole->slope};
    int32_t last = part.x + (end_row - 1 - first_row) * part.slope;
    if (part.x <= 0 && last <= 0) part.x = 0, part.slope = 0;
    if (part.x >= TARGET_SIZE * PIXEL && last >= TARGET_SIZE * PIXEL) part.x = TARGET_SIZE * PIXEL, part.slope = 0;
    if (end_row - first_row == 1) part.slope = 0;
    return part;
}

static bool within_reach(const edge *part) {
    int32_t end = part->x + (part->end_row - part->first_row) * part->slope;
    return part->x > -RDP_REACH && part->x < RDP_REACH && end > -RDP_REACH && end < RDP_REACH;
}

// ---- Commands ----

static inline glow64_plane plane_along(const addblend_placed_sprite *sprite, const addblend_sprite_axis *axis,
                                       const edge *major) {
    // A texel's centre is at its whole coordinate. The RDP truncates to 1/32 of a texel, so half of that rounds.
    int64_t at_hotspot = (int64_t)(mirrored(axis, axis->hotspot) - axis->flipped) * TEXEL + TEXEL / 64;
    int64_t further = (int64_t)axis->per_x * (major->x - sprite->position.x) +
                      (int64_t)axis->per_y * (major->first_row * PIXEL - sprite->position.y);
    return (glow64_plane){.start = (uint32_t)(at_hotspot + (further >> 16)),
                          .dx = axis->per_x,
                          .de = (uint32_t)(axis->per_y + ((int64_t)axis->per_x * major->slope >> 16)),
                          .dy = axis->per_y};
}

typedef struct {
    const addblend_placed_sprite *sprite;
    edge major, upper, lower;
    bool major_is_left;
} outline;

// NOLINTNEXTLINE(misc-no-recursion): it halves the rows, and one row is always within reach
static void draw_rows(const outline *shape, int first_row, int end_row) {
    if (first_row >= end_row) return;
    int middle_row = (int)glow64_limited(shape->lower.first_row, first_row, end_row);
    edge major = part_of(&shape->major, first_row, end_row);
    edge upper = part_of(&shape->upper, first_row, middle_row), lower = part_of(&shape->lower, middle_row, end_row);
    if (!within_reach(&major) || !within_reach(&upper) || !within_reach(&lower)) {
        draw_rows(shape, first_row, (first_row + end_row) / 2);
        draw_rows(shape, (first_row + end_row) / 2, end_row);
        return;
    }
    // Rows are in quarters.
    uint32_t words[GLOW64_EDGE_WORDS + GLOW64_PLANE_WORDS] = {
        (shape->major_is_left ? GLOW64_MAJOR_IS_LEFT : 0) | TILE0 << 16 | 4 * end_row,
        4 * middle_row << 16 | 4 * first_row,
        lower.x,
        lower.slope,
        major.x,
        major.slope,
        upper.x,
        upper.slope,
    };
    const addblend_placed_sprite *sprite = shape->sprite;
    glow64_write_planes(words + GLOW64_EDGE_WORDS, plane_along(sprite, &sprite->s, &major),
                        plane_along(sprite, &sprite->t, &major));
    glow64_triangle_queue(GLOW64_TRIANGLE_OPCODE | GLOW64_TRIANGLE_TEXTURE, words, sizeof words / sizeof *words);
}

static void draw_along_major(const outline *shape) {
    draw_rows(shape, (int)glow64_limited(shape->major.first_row, 0, TARGET_SIZE),
              (int)glow64_limited(shape->major.end_row, 0, TARGET_SIZE));
}

static void draw_between(const addblend_placed_sprite *sprite, const addblend_point corners[4]) {
    // Of several corners on the top row, the one opposite the lowest.
    int first = 0;
    for (int i = 1; i < 4; i++)
        if (corners[i].y - corners[i ^ 2].y < corners[first].y - corners[first ^ 2].y) first = i;
    int higher = corners[first ^ 1].y <= corners[first ^ 3].y ? first ^ 1 : first ^ 3;
    addblend_point top = corners[first], high = corners[higher], low = corners[higher ^ 2], bottom = corners[first ^ 2];

    bool low_is_left = (int64_t)(high.x - top.x) * (low.y - top.y) > (int64_t)(high.y - top.y) * (low.x - top.x);
    outline shape = {sprite, make_edge(top, low), make_edge(top, high), make_edge(high, bottom), low_is_left};
    draw_along_major(&shape);
    shape.major = make_edge(low, bottom);
    draw_along_major(&shape);
}

static void draw_piece(const void *sprite, glow64_texel_range s, glow64_texel_range t) {
    addblend_point corners[4];
    find_corners(sprite, s, t, corners);
    draw_between(sprite, corners);
}

bool addblend_sprite_load_and_draw(const addblend_placed_sprite *sprite) {
    const glow64_pieces pieces = {.surface = sprite->texture,
                                  .s = sprite->s.texels,
                                  .t = sprite->t.texels,
                                  .tile = TILE0,
                                  .filtering = true,
                                  .draw = draw_piece,
                                  .context = sprite};
    return glow64_pieces_draw(&pieces) == 1;
}

void addblend_sprite_draw(const addblend_placed_sprite *sprite) { draw_between(sprite, sprite->corners); }
