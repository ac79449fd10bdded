// Shade, texture coordinates and depth, stepped along each row. Their 32 bits take two vectors.
#pragma once

#include "rdp/pipeline.h"

typedef struct {
    i16v high, low;
} pair;

INLINE pair add_pairs(pair a, pair b) {
    const i16v low = a.low + b.low, carries = below_unsigned(low, a.low);
    return (pair){.high = a.high + b.high - carries, .low = low};
}

// Not for depth: the other attributes are even, so that the top bit of a mean is their carry.
INLINE i16v high_of_sum(pair a, pair b) { return a.high + b.high + shift_down(mean(a.low, b.low), 15); }

// What a vector's lanes need to find any of their attributes.
typedef struct {
    spreader by_row;
    i16v by_primitive, steps;
} lane_places;

INLINE lane_places places_at(const pipeline *p, size_t lane) {
    return (lane_places){.by_row = rows_of(&p->lanes, lane),
                         .by_primitive = load(p->lanes.primitive_selectors + lane),
                         .steps = load(p->lanes.steps + lane)};
}

INLINE pair pair_of(const table_pair *from, lane_places at) {
    return (pair){.high = select_from(from->high, at.by_primitive), .low = select_from(from->low, at.by_primitive)};
}

INLINE pair start_of(const pipeline *p, int attribute, lane_places at) {
    return (pair){.high = spread(p->rows.start_high[attribute], at.by_row),
                  .low = spread(p->rows.start_low[attribute], at.by_row)};
}

INLINE pair change_of(const pipeline *p, int attribute, lane_places at) {
    const gradients *from = &p->primitives.of[attribute];
    const i16v high = select_from(from->step.high, at.by_primitive);
    const i16v low = select_from(from->step.low, at.by_primitive);
    return (pair){.high = high * at.steps + multiply_high_signed(low, at.steps), .low = low * at.steps};
}

INLINE pair interpolate(const pipeline *p, int attribute, lane_places at) {
    return add_pairs(start_of(p, attribute, at), change_of(p, attribute, at));
}

INLINE i16v interpolate_high(const pipeline *p, int attribute, lane_places at) {
    return high_of_sum(start_of(p, attribute, at), change_of(p, attribute, at));
}

// A partly covered pixel takes its shade and depth at its first covered sample, not at its corner.
INLINE i16v sample_x(i16v first_sample) { return first_sample & 3; }
INLINE i16v sample_y(i16v first_sample) { return first_sample >> 2 & 3; }

// A span's length in pixels, with those that the scissor cut from its start.
INLINE int32_t uncut_length(const pipeline *p, const span *s) {
    const int32_t origin = p->rows.origin[s->row];
    return s->direction > 0 ? s->left + s->pixels - origin : origin + 1 - s->left;
}

// Whether the pipeline reaches the next row while a span's last pixels are still in it.
INLINE bool sees_next_row(const pipeline *p, const span *s) {
    return p->rows.valid[s->row + 1] && uncut_length(p, s) >= 4;
}
