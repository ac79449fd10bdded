// Texture coordinates: the perspective division, and the level of detail that chooses tiles.
#include "rdp/raster/attributes.h"

// Half a vector of points after division. Coordinates are s11.5, but only while `overflows` is clear.
typedef struct {
    i32v s, t, overflows;
} projected;

// The divider's ROM holds 2^20 / (64 + index), rounded, except for one entry that is rounded down.
INLINE i32v reciprocal_rom(i32v index) {
    f32v quotient = 1048576.0F / __builtin_convertvector(index + 64, f32v);
    return __builtin_convertvector(quotient + 0.5F, i32v) + (index == 6);
}

INLINE projected project(const lanes *stw, size_t lane, int half, bool perspective) {
    i32v s = half_signed(load(stw[0] + lane), half), t = half_signed(load(stw[1] + lane), half);
    if (!perspective) return (projected){s, t, {0}};
    // The divider normalises w, as a float does, and interpolates between two entries of its ROM.
    i32v w = half_signed(load(stw[2] + lane), half), behind = w < 1;
    i32v normal = (i32v) __builtin_convertvector(max_wide(w, splat_wide(1)), f32v);
    i32v exponent = (normal >> 23) - 127, index = normal >> 17 & 63, between = normal >> 9 & 255;
    i32v below = reciprocal_rom(index), above = reciprocal_rom(index + 1);
    i32v reciprocal = (below + ((above - below) * between >> 8)) << 1;
    s = s * reciprocal >> exponent;
    t = t * reciprocal >> exponent;
    i32v too_far = ((s + 0x10000) | (t + 0x10000)) >> 17 != 0;
    i32v largest = splat_wide(INT16_MAX);
    return (projected){choose_wide(behind, largest, s), choose_wide(behind, largest, t), behind | too_far};
}

// Texels per pixel, in u10.5, from which on the RDP stops counting.
enum { LOD_ONE = 32, LOD_DISTANT = 0x2000, LOD_SATURATED = 0x4000 };

INLINE i32v distance(projected from, projected to) {
    i32v s = to.s - from.s, t = to.t - from.t;
    i32v longer = min_wide(max_wide(s ^ s >> 31, t ^ t >> 31), splat_wide(LOD_SATURATED));
    return choose_wide(from.overflows | to.overflows, splat_wide(LOD_SATURATED), longer);
}

static void choose_levels(pipeline *p, size_t lane, const i32v lods[2]) {
    batch *b = &p->batch;
    const rdp_modes *modes = &p->unit.state.modes;
    i32v levels[2], fractions[2];
    for (int half = 0; half < 2; half++) {
        levels[half] = log2_wide((lods[half] >> 5 & 0xFF) | 1);
        fractions[half] = lods[half] << 3 >> levels[half] & 0xFF;
    }
    i16v lod = join_low(lods[0], lods[1]), level = join_low(levels[0], levels[1]);
    i16v fraction = join_low(fractions[0], fractions[1]), max_level = splat(p->primitive.max_level);
    i16v magnified = lod < LOD_ONE, distant = (lod >= LOD_DISTANT) | (level >= max_level);

    if (modes->sharpen || modes->detail) {
        // Sharpening extrapolates, with a negative fraction.
        i16v close = max(lod, splat(p->unit.state.min_lod)) << 3 | splat(modes->sharpen ? 0x100 : 0);
        fraction = choose(magnified, close, fraction | ((lod == LOD_SATURATED) & 0xFF));
    } else {
        fraction = (fraction & ~magnified) | (distant & 0xFF);
    }
    store(b->lod_fraction + lane, fraction);

    // A detail texture takes the first tile, and pushes the mipmaps up by one. Masks subtract as ones.
    i16v tile = splat(p->primitive.tile) + choose(distant, max_level, level), between = ~distant & ~magnified;
    store(b->tile[0] + lane, (modes->detail ? tile - ~magnified : tile) & 7);
    store(b->tile[1] + lane, (modes->detail ? tile + 1 - between : tile - (modes->sharpen ? ~distant : between)) & 7);
}

static void interpolate(pipeline *p, int point, const attributes *offset) {
    batch *b = &p->batch;
    const int count = p->unit.state.modes.perspective ? 3 : 2;
    ramp ramps[3];
    for (int axis = 0; axis < 3; axis++) {
        ramps[axis] = ramp_of(p, p->primitive.step[ATTRIBUTE_S + axis]);
        for (int half = 0; half < 2; half++) ramps[axis].half[half] += (*offset)[ATTRIBUTE_S + axis];
    }
    FOR_RUNS(r, &b->whole) {
        size_t lane = r->lane;
        for (int axis = 0; axis < 3; axis++)
            if (axis < count) store(b->stw[point][axis] + lane, ramp_high(ramps[axis], r->at[ATTRIBUTE_S + axis]));
    }
}

// Moves one lane's point to `steps` pixels, in drawing order, from `from`.
static void move_point(pipeline *p, int point, int32_t lane, const attributes *from, int32_t steps) {
    attributes at = *from + p->primitive.step * (steps * p->plan.direction);
    for (int axis = 0; axis < 3; axis++) p->batch.stw[point][axis][lane] = at[ATTRIBUTE_S + axis] >> 16;
}

// In 1-cycle mode a pixel's level of detail comes from the two pixels after it, so the end of a long span sees the
// start of the next row. A span counts as long from 9 pixels, with those that the scissor cut from its start.
static void look_into_next_row_in_one_cycle(pipeline *p, const span *s, const attributes *next_row, int32_t length) {
    const int32_t last = last_lane_drawn(p, s), direction = p->plan.direction, early = min32(length - 9, 0);
    if (!early && p->plan.lanes_past) move_point(p, POINT_PIXEL, last + direction, next_row, 0);
    if (!p->plan.needs.lod) return;
    for (int32_t past = s->pixels > 1 ? -1 : 0; past <= p->plan.lanes_past; past++) {
        int32_t lane = last + past * direction, into_row = past + early;
        if (into_row == -1) {
            attributes this_row;
            row_start(p, s->y, &this_row);
            move_point(p, POINT_LOD_ACROSS, lane, &this_row, length + past - 2);
        } else if (into_row >= 0) {
            move_point(p, POINT_LOD_ORIGIN, lane, next_row, into_row);
            move_point(p, POINT_LOD_ACROSS, lane, next_row, into_row + 1);
        }
    }
}

// In 2-cycle mode, the pixel after a span of four or more is a mixture. Its first texel is its own, at the level that
// the next row's vertical distance gives. Its second is the next row's first texel, which gets the lane after it.
static void look_into_next_row_in_two_cycles(pipeline *p, const span *s, const attributes *next_row) {
    attributes below = *next_row + (p->primitive.per_y & ~0x7FFF);
    for (int32_t past = 1; past <= 2; past++) {
        int32_t lane = last_lane_drawn(p, s) + past * p->plan.direction;
        if (past == 2) move_point(p, POINT_PIXEL, lane, next_row, 0);
        move_point(p, POINT_LOD_ORIGIN, lane, next_row, 0);
        move_point(p, POINT_LOD_ACROSS, lane, next_row, past - 1);
        move_point(p, POINT_LOD_DOWN, lane, &below, 0);
    }
}

static void look_into_next_rows(pipeline *p) {
    FOR_SPANS(s, &p->batch.whole) {
        if (!sees_next_row(p, s)) continue;
        attributes next_row;
        row_start(p, s->y + 1, &next_row);
        if (p->plan.two_cycles)
            look_into_next_row_in_two_cycles(p, s, &next_row);
        else
            look_into_next_row_in_one_cycle(p, s, &next_row, pixels_cut(p, s->y) + s->pixels);
    }
}

void find_coordinates(pipeline *p) {
    batch *b = &p->batch;
    const bool perspective = p->unit.state.modes.perspective, two_cycles = p->plan.two_cycles, lod = p->plan.needs.lod;
    const bool own_origin = !two_cycles || p->plan.needs.next_row;
    interpolate(p, POINT_PIXEL, &(attributes){0});
    if (lod) {
        attributes step = p->primitive.step * p->plan.direction, down = p->primitive.per_y & ~0x7FFF;
        attributes origin = step * (two_cycles ? 0 : 1), across = origin + step;
        if (own_origin) interpolate(p, POINT_LOD_ORIGIN, &origin);
        interpolate(p, POINT_LOD_ACROSS, &across);
        if (two_cycles) interpolate(p, POINT_LOD_DOWN, &down);
    }
    if (p->plan.needs.next_row) look_into_next_rows(p);
    if (!perspective && !lod) return;

    FOR_VECTORS(lane, &b->whole) {
        i32v s[2], t[2], lods[2] = {0};
#pragma GCC unroll 2
        for (int half = 0; half < 2; half++) {
            projected pixel = project(b->stw[POINT_PIXEL], lane, half, perspective);
            s[half] = clamp_wide(pixel.s, INT16_MIN, INT16_MAX);
            t[half] = clamp_wide(pixel.t, INT16_MIN, INT16_MAX);
            if (!lod) continue;
            projected origin = own_origin ? project(b->stw[POINT_LOD_ORIGIN], lane, half, perspective) : pixel;
            lods[half] = distance(origin, project(b->stw[POINT_LOD_ACROSS], lane, half, perspective));
            if (two_cycles)
                lods[half] =
                    max_wide(lods[half], distance(origin, project(b->stw[POINT_LOD_DOWN], lane, half, perspective)));
        }
        store(b->stw[POINT_PIXEL][0] + lane, join_low(s[0], s[1]));
        store(b->stw[POINT_PIXEL][1] + lane, join_low(t[0], t[1]));
        if (lod) choose_levels(p, lane, lods);
    }
}
