// Texture coordinates: interpolated at each pixel and at the points that measure its level of detail, and divided.
#include "rdp/raster/attributes.h"
#include "rdp/texture/lod.h"

// Whether the level of detail is measured from another point than the pixel.
INLINE bool has_own_origin(const pipeline *p) { return !p->plan.two_cycles || p->plan.needs.next_row; }

// 1-cycle mode measures between the next two pixels. 2-cycle mode measures from this pixel to the next, and down.
INLINE void place_lod_points(pipeline *p, size_t lane, lane_places at, int axis, pair pixel) {
    lane_list *b = &p->lanes;
    const gradients *from = &p->primitives.of[ATTRIBUTE_S + axis];
    const pair forwards = pair_of(&from->forwards, at);
    const pair origin = p->plan.two_cycles ? pixel : add_pairs(pixel, forwards);
    if (has_own_origin(p)) store(b->stw[POINT_LOD_ORIGIN][axis] + lane, origin.high);
    store(b->stw[POINT_LOD_ACROSS][axis] + lane, high_of_sum(origin, forwards));
    if (!p->plan.two_cycles) return;
    store(b->stw[POINT_LOD_DOWN][axis] + lane, high_of_sum(pixel, pair_of(&from->down, at)));
}

INLINE void place_points(pipeline *p, int axes, bool lod) {
    lane_list *b = &p->lanes;
    FOR_VECTORS(lane, b) {
        const lane_places at = places_at(p, lane);
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            if (axis == axes) break;
            const pair pixel = interpolate(p, ATTRIBUTE_S + axis, at);
            store(b->stw[POINT_PIXEL][axis] + lane, lod ? pixel.high : interpolate_high(p, ATTRIBUTE_S + axis, at));
            if (lod) place_lod_points(p, lane, at, axis, pixel);
        }
    }
}

INLINE int32_t joined(int16_t high, uint16_t low) { return high * 0x10000 + low; }

// Moves one lane's point to `steps` pixels, in drawing order, from where a row starts. POINT_LOD_DOWN lies below that.
static void move_point(pipeline *p, int point, int32_t lane, int32_t row, int32_t steps) {
    const row_list *rows = &p->rows;
    const int32_t primitive = rows->primitive[row];
    for (int axis = 0; axis < 3; axis++) {
        const int attribute = ATTRIBUTE_S + axis;
        const gradients *from = &p->primitives.of[attribute];
        const int32_t start = joined(rows->start_high[attribute][row], rows->start_low[attribute][row]);
        const int32_t step = joined(from->forwards.high[primitive], from->forwards.low[primitive]);
        const int32_t down = joined(from->down.high[primitive], from->down.low[primitive]);
        const int32_t value = start + step * steps + (point == POINT_LOD_DOWN ? down : 0);
        p->lanes.stw[point][axis][lane] = value >> 16;
    }
}

// In 1-cycle mode a pixel's level of detail comes from the two pixels after it, so the end of a long span sees the
// start of the next row. A span counts as long from 9 pixels.
static void look_into_next_row_in_one_cycle(pipeline *p, const span *s) {
    const int32_t length = uncut_length(p, s), early = min32(length - 9, 0), next_row = s->row + 1;
    if (!early && p->plan.lanes_past) move_point(p, POINT_PIXEL, s->last_lane + s->direction, next_row, 0);
    if (!p->plan.needs.lod) return;
    for (int32_t past = s->pixels > 1 ? -1 : 0; past <= p->plan.lanes_past; past++) {
        const int32_t lane = s->last_lane + past * s->direction, into_row = past + early;
        if (into_row == -1) {
            move_point(p, POINT_LOD_ACROSS, lane, s->row, length + past - 2);
        } else if (into_row >= 0) {
            move_point(p, POINT_LOD_ORIGIN, lane, next_row, into_row);
            move_point(p, POINT_LOD_ACROSS, lane, next_row, into_row + 1);
        }
    }
}

// In 2-cycle mode, the pixel after a span of four or more is a mixture. Its first texel is its own, at the level that
// the next row's vertical distance gives. Its second is the next row's first texel, which gets the lane after it.
static void look_into_next_row_in_two_cycles(pipeline *p, const span *s) {
    for (int32_t past = 1; past <= 2; past++) {
        const int32_t lane = s->last_lane + past * s->direction, next_row = s->row + 1;
        if (past == 2) move_point(p, POINT_PIXEL, lane, next_row, 0);
        if (!p->plan.needs.lod) continue;
        move_point(p, POINT_LOD_ORIGIN, lane, next_row, 0);
        move_point(p, POINT_LOD_ACROSS, lane, next_row, past - 1);
        move_point(p, POINT_LOD_DOWN, lane, next_row, 0);
    }
}

INLINE i16v measure_lod(const pipeline *p, size_t lane, const projected *pixel, bool perspective) {
    const lane_list *b = &p->lanes;
    const projected origin = has_own_origin(p) ? project(b, POINT_LOD_ORIGIN, lane, perspective) : *pixel;
    const projected across = project(b, POINT_LOD_ACROSS, lane, perspective);
    const bool extreme = any(is_extreme(&origin));
    if (!p->plan.two_cycles) return distance(&origin, &across, extreme);
    const projected down = project(b, POINT_LOD_DOWN, lane, perspective);
    return max(distance(&origin, &across, extreme), distance(&origin, &down, extreme));
}

INLINE void divide_points(pipeline *p, bool perspective, bool lod) {
    lane_list *b = &p->lanes;
    const bool is_used[POINTS] = {[POINT_PIXEL] = true,
                                  [POINT_LOD_ORIGIN] = lod && has_own_origin(p),
                                  [POINT_LOD_ACROSS] = lod,
                                  [POINT_LOD_DOWN] = lod && p->plan.two_cycles};
    for (int point = 0; perspective && point < POINTS; point++)
        if (is_used[point]) find_reciprocals(b, point);
    FOR_VECTORS(lane, b) {
        const projected pixel = project(b, POINT_PIXEL, lane, perspective);
        store(b->stw[POINT_PIXEL][0] + lane, clamped_coordinate(pixel.s, pixel.behind));
        store(b->stw[POINT_PIXEL][1] + lane, clamped_coordinate(pixel.t, pixel.behind));
        if (lod) store(b->lod + lane, measure_lod(p, lane, &pixel, perspective));
    }
}

static void choose_tiles(pipeline *p) {
    lane_list *b = &p->lanes;
    const i16v first_tile = splat(p->primitives.tile);
    i16v tiles_used[2] = {0};
    FOR_VECTORS(lane, b) {
        const level_choice levels = choose_levels(&p->unit.state, load(b->lod + lane), p->primitives.max_level);
        store(b->lod_fraction + lane, levels.fraction);
        UNROLLED for (int cycle = 0; cycle < 2; cycle++) {
            const i16v tile = (levels.tiles[cycle] + first_tile) & 7;
            store(b->tile[cycle] + lane, tile);
            tiles_used[cycle] |= power_of_two(tile);
        }
    }
    for (int cycle = 0; p->unit.state.modes.mipmap && cycle < 2; cycle++)
        b->tiles_used[cycle] = union_of(tiles_used[cycle]);
}

void find_coordinates(pipeline *p) {
    const bool perspective = p->unit.state.modes.perspective, lod = p->plan.needs.lod;
    for (int cycle = 0; cycle < 2; cycle++) p->lanes.tiles_used[cycle] = 1U << ((p->primitives.tile + cycle) & 7);
    lod ? place_points(p, 2 + perspective, true) : place_points(p, 2 + perspective, false);
    if (p->plan.needs.next_row) {
        FOR_SPANS(s, p) {
            if (sees_next_row(p, &s))
                (p->plan.two_cycles ? look_into_next_row_in_two_cycles : look_into_next_row_in_one_cycle)(p, &s);
        }
    }
    if (lod) {
        perspective ? divide_points(p, true, true) : divide_points(p, false, true);
        choose_tiles(p);
    } else if (perspective) {
        divide_points(p, true, false);
    }
}
