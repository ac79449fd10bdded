// Shade, texture coordinates and depth, stepped down the major edge and then along each span.
#pragma once

#include "rdp/pipeline.h"

// The values at the corner of the pixel that the major edge is in, whether or not the scissor keeps it.
INLINE void row_start(const pipeline *p, int32_t y, attributes *start) {
    const primitive *shape = &p->primitive;
    int32_t fraction = p->rows.major_x[y - p->rows.first] >> 8 & 0xFF;
    attributes on_edge = shape->at_top + shape->per_edge_row * (y - (shape->outline.top >> 2));
    *start = ((on_edge & ~0x1FF) + shape->to_row_top - shape->per_x_fraction * fraction) & ~0x3FF;
}

// How many pixels the scissor cut from the start of a row.
INLINE int32_t pixels_cut(const pipeline *p, int32_t y) {
    const edge_rows *rows = &p->rows;
    int32_t index = y - rows->first, major = rows->major_x[index] >> 16;
    return (p->primitive.outline.rightwards ? rows->left[index] - major : major - rows->right[index]) & 0xFFF;
}

// Whether the pipeline reaches the next row while a span's last pixels are still in it.
INLINE bool sees_next_row(const pipeline *p, const span *s) {
    return p->rows.valid[s->y + 1 - p->rows.first] && pixels_cut(p, s->y) + s->pixels >= 4;
}

// What to add to a run's first value to get the even lanes' values and the odd lanes'.
typedef struct {
    i32v half[2];
} ramp;

INLINE ramp ramp_of(const pipeline *p, int32_t step) {
    // Copy mode takes one step per four lanes, which are in drawing order.
    if (p->unit.state.modes.cycle_type == CYCLE_COPY) {
        i32v steps = (wide_lane_numbers() >> 1) * (step * p->plan.direction);
        return (ramp){{steps, steps}};
    }
    i32v even = wide_lane_numbers() * (2 * step);
    return (ramp){{even, even + step}};
}

INLINE i16v ramp_high(ramp steps, int32_t first) { return join_high(steps.half[0] + first, steps.half[1] + first); }
INLINE i16v ramp_low(ramp steps, int32_t first) { return join_low(steps.half[0] + first, steps.half[1] + first); }

// A partly covered pixel takes its shade and depth at its first covered sample, not at its corner.
INLINE i16v sample_x(i16v first_sample) { return first_sample & 3; }
INLINE i16v sample_y(i16v first_sample) { return first_sample >> 2 & 3; }
