#include "outline.h"

#include <math.h>
#include <stdlib.h>

enum {
    PIXEL = ADDBLEND_PIXEL,
    FARTHEST_LOG2 = 20,       // of a position or a scale, so that an edge's x fits 53 bits
    RDP_REACH = 2047 * PIXEL, // of an edge, to either side
};

static int limited(int64_t value, int low, int high) { return value < low ? low : value > high ? high : (int)value; }

// A position within 2^30, rounded up.
static int round_up(float position) {
    int whole = (int)position;
    return whole + ((float)whole < position);
}

// ---- Placing ----

static bool is_turned(addblend_direction direction) { return direction.sine != 0 && direction.cosine != 0; }

static float middle_texel(const addblend_axis *axis) { return 0.5F * (float)(axis->texels.start + axis->texels.end); }
static float middle_distance(const addblend_axis *axis) { return axis->origin + middle_texel(axis) * axis->per_texel; }
static float length_of(const addblend_axis *axis) {
    return fabsf(axis->per_texel) * (float)(axis->texels.end - axis->texels.start);
}

static addblend_axis axis_of(glow64_texel_range texels, int hotspot, float scale, bool flipped) {
    float per_texel = flipped ? -scale : scale;
    float at_position = flipped ? (float)texels.end - (float)hotspot : (float)texels.start + (float)hotspot;
    // A texel's centre is at its whole coordinate. The RDP truncates to 1/32 of a texel, so half of that rounds.
    return (addblend_axis){.texels = texels,
                           .per_texel = per_texel,
                           .origin = -at_position * per_texel,
                           .per_pixel = 1 / per_texel,
                           .texel = at_position - (float)flipped + 1.0F / 64};
}

// A sprite that is thinner than a pixel could fall between pixels. So this makes such an axis one pixel long, about the
// same middle, and shows the texture's middle there. `towards` is 1 or -1 if the axis runs along x or y, whose value at
// the sprite's position is `position`; it then centres on the nearest pixel. Returns the share that it had of its
// length.
static float widen(addblend_axis *axis, float position, float towards) {
    float length = length_of(axis), middle = middle_distance(axis);
    if (length >= 1) return 1;
    if (towards != 0 && addblend_is_below(middle, FARTHEST_LOG2 + 1))
        middle = ((float)round_up(position + towards * middle - 0.5F) - position) * towards;
    axis->per_texel = 1 / (float)(axis->texels.end - axis->texels.start);
    axis->origin = middle - middle_texel(axis) * axis->per_texel;
    axis->per_pixel = 0;
    axis->texel = middle_texel(axis) - 0.5F;
    return length;
}

// About its middle, which stays where it is.
static void stand_upright(addblend_outline *outline) {
    float s = middle_distance(&outline->s), t = middle_distance(&outline->t);
    if (!addblend_is_below(s, FARTHEST_LOG2) || !addblend_is_below(t, FARTHEST_LOG2)) return;
    float sine = outline->direction.sine, cosine = outline->direction.cosine;
    outline->x += s * (cosine - 1) + t * sine;
    outline->y += t * (cosine - 1) - s * sine;
    outline->direction = (addblend_direction){.cosine = 1};
}

typedef struct {
    float low, high;
} interval;

// No further than is needed to pass the target from any position.
static float distance_to(const addblend_axis *axis, int texel) {
    float distance = axis->origin + (float)texel * axis->per_texel, farthest = 4 << FARTHEST_LOG2;
    return addblend_is_below(distance, FARTHEST_LOG2 + 2) ? distance : distance < 0 ? -farthest : farthest;
}

// The distances of two edges, times a factor.
static interval between(const addblend_axis *axis, glow64_texel_range texels, float factor) {
    float start = distance_to(axis, texels.start) * factor, end = distance_to(axis, texels.end) * factor;
    return start < end ? (interval){start, end} : (interval){end, start};
}

// The pixels that some texels can touch: exactly those, unless the sprite is turned.
static addblend_box box_of(const addblend_outline *outline, glow64_texel_range s, glow64_texel_range t) {
    float sine = outline->direction.sine, cosine = outline->direction.cosine, margin = 0;
    interval s_x = between(&outline->s, s, cosine), s_y = between(&outline->s, s, -sine);
    interval t_x = between(&outline->t, t, sine), t_y = between(&outline->t, t, cosine);
    interval x = {s_x.low + t_x.low, s_x.high + t_x.high}, y = {s_y.low + t_y.low, s_y.high + t_y.high};
    // For rounding, which grows with the numbers.
    if (is_turned(outline->direction)) margin = 0.25F + (x.high - x.low + y.high - y.low) * 0x1p-20F;
    return (addblend_box){round_up(outline->x + x.low - margin), round_up(outline->y + y.low - margin),
                          round_up(outline->x + x.high + margin), round_up(outline->y + y.high + margin)};
}

// 0 means 1. Returns 0 if it is unusable.
static float usable_scale(float scale) {
    if (addblend_is_below(scale, -FARTHEST_LOG2)) return addblend_is_below(scale, -126) ? 1 : 0;
    return addblend_is_below(scale, FARTHEST_LOG2) ? scale : 0;
}

bool addblend_outline_place(addblend_outline *outline, const addblend_crop *crop, const rdpq_blitparms_t *parms,
                            float x, float y, float zoom) {
    float scale_x = usable_scale(parms->scale_x), scale_y = usable_scale(parms->scale_y);
    if (!addblend_is_below(x, FARTHEST_LOG2) || !addblend_is_below(y, FARTHEST_LOG2) ||
        !addblend_is_below(parms->theta, 24) || scale_x == 0 || scale_y == 0)
        return false;

    *outline = (addblend_outline){.x = x * zoom,
                                  .y = y * zoom,
                                  .direction = addblend_direction_of(parms->theta),
                                  .s = axis_of(crop->s, parms->cx, scale_x * zoom, parms->flip_x),
                                  .t = axis_of(crop->t, parms->cy, scale_y * zoom, parms->flip_y)};
    // Turned, a sprite this small could miss every pixel even when it is widened.
    if (length_of(&outline->s) < 1.5F && length_of(&outline->t) < 1.5F) stand_upright(outline);
    float sine = outline->direction.sine, cosine = outline->direction.cosine, aligned = !is_turned(outline->direction);
    outline->fullness = widen(&outline->s, cosine != 0 ? outline->x : outline->y, aligned * (cosine - sine));
    outline->fullness *= widen(&outline->t, cosine != 0 ? outline->y : outline->x, aligned * (cosine + sine));
    outline->box = box_of(outline, crop->s, crop->t);
    return true;
}

// ---- Drawing ----

// In s47.16 pixels.
typedef struct {
    int64_t x, slope; // on row 0, and for each further one
} line;

// Some rows of a line. If it is beside the target on all of them, it moves to the target's side. Returns whether the
// RDP can follow it.
static bool cut_edge(addblend_edge *edge, line whole, int first_row, int end_row) {
    int64_t first = whole.x + first_row * whole.slope, end = whole.x + end_row * whole.slope, last = end - whole.slope;
    const int32_t right_side = ADDBLEND_TARGET_SIZE * PIXEL;
    if (first_row == end_row || (first <= 0 && last <= 0))
        *edge = (addblend_edge){0};
    else if (first >= right_side && last >= right_side)
        *edge = (addblend_edge){.x = right_side};
    else if (end_row - first_row == 1)
        *edge = (addblend_edge){.x = (int32_t)first};
    else if (llabs(first) < RDP_REACH && llabs(end) < RDP_REACH)
        *edge = (addblend_edge){.x = (int32_t)first, .slope = (int32_t)whole.slope};
    else
        return false;
    return true;
}

typedef struct {
    addblend_ramp s, t;
    line left, upper_right, lower_right;
    int right_row; // the first of lower_right
} shape;

// NOLINTNEXTLINE(misc-no-recursion): it halves the rows, and one row is always within reach
static void draw_rows(const shape *whole, int first_row, int end_row) {
    if (first_row >= end_row) return;
    int middle_row = limited(whole->right_row, first_row, end_row);
    addblend_triangle part = {
        .first_row = first_row, .middle_row = middle_row, .end_row = end_row, .s = whole->s, .t = whole->t};
    if (!cut_edge(&part.left, whole->left, first_row, end_row) ||
        !cut_edge(&part.upper_right, whole->upper_right, first_row, middle_row) ||
        !cut_edge(&part.lower_right, whole->lower_right, middle_row, end_row)) {
        draw_rows(whole, first_row, (first_row + end_row) / 2);
        draw_rows(whole, (first_row + end_row) / 2, end_row);
        return;
    }
    addblend_platform_send(addblend_write_triangle(addblend_platform_room(), &part));
}

typedef struct {
    line left, right;
} strip;

// The two edges across an axis that runs along (x, y). An edge depends on its texel alone, and has only the bits that
// the RDP keeps, so the parts of a sprite agree on it to the pixel.
static strip strip_of(const addblend_outline *outline, const addblend_axis *axis, glow64_texel_range texels, float x,
                      float y) {
    float per_distance = PIXEL / x, slope = -y * per_distance;
    float through_position = outline->x * PIXEL - slope * outline->y;
    interval offsets = between(axis, texels, per_distance);
    int64_t kept_slope = (int64_t)slope / 8 * 8;
    return (strip){{(int64_t)(through_position + offsets.low) & ~1, kept_slope},
                   {(int64_t)(through_position + offsets.high) & ~1, kept_slope}};
}

// The first row on which a line that runs down to the right has reached one that runs down to the left.
static int crossing(line rightward, line leftward) {
    int64_t gap = leftward.x - rightward.x, closing = rightward.slope - leftward.slope;
    return gap <= 0 ? 0 : limited((gap + closing - 1) / closing, 0, ADDBLEND_TARGET_SIZE);
}

static void draw_turned(shape *whole, strip s, strip t) {
    strip rightward = s.left.slope > t.left.slope ? s : t, leftward = s.left.slope > t.left.slope ? t : s;
    int top = crossing(rightward.right, leftward.left), left_row = crossing(rightward.left, leftward.left);
    whole->right_row = crossing(rightward.right, leftward.right);
    whole->upper_right = rightward.right, whole->lower_right = leftward.right;
    whole->left = leftward.left;
    draw_rows(whole, top, left_row);
    whole->left = rightward.left;
    draw_rows(whole, left_row, crossing(rightward.left, leftward.right));
}

static addblend_ramp ramp_along(const addblend_outline *outline, const addblend_axis *axis, float x, float y) {
    float per_x = axis->per_pixel * x, per_y = axis->per_pixel * y;
    float at_origin = axis->texel - per_x * outline->x - per_y * outline->y;
    if (!addblend_is_below(at_origin, 31)) at_origin = 0; // then the sprite is nowhere near the target
    return (addblend_ramp){.at_origin = (uint32_t)(int64_t)(at_origin * ADDBLEND_TEXEL),
                           .per_x = (int32_t)(int64_t)(per_x * ADDBLEND_TEXEL),
                           .per_y = (int32_t)(int64_t)(per_y * ADDBLEND_TEXEL)};
}

void addblend_outline_draw(const addblend_outline *outline, glow64_texel_range s, glow64_texel_range t) {
    float sine = outline->direction.sine, cosine = outline->direction.cosine;
    shape whole = {.s = ramp_along(outline, &outline->s, cosine, -sine),
                   .t = ramp_along(outline, &outline->t, sine, cosine)};
    if (is_turned(outline->direction)) {
        draw_turned(&whole, strip_of(outline, &outline->s, s, cosine, -sine),
                    strip_of(outline, &outline->t, t, sine, cosine));
        return;
    }
    addblend_box box = addblend_box_within(box_of(outline, s, t), ADDBLEND_TARGET_SIZE, ADDBLEND_TARGET_SIZE);
    if (addblend_box_is_empty(box)) return;
    whole.left = (line){.x = (int64_t)box.x0 * PIXEL};
    whole.upper_right = (line){.x = (int64_t)box.x1 * PIXEL - PIXEL / 4};
    whole.right_row = box.y1;
    draw_rows(&whole, box.y0, box.y1);
}
