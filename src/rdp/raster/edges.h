// The edge walker: where each row of a primitive starts and ends. It looks at four quarters of each row, and here a
// vector holds one quarter of several rows.
#pragma once

#include "rdp/pipeline.h"

// An edge's x and slope are s12.16, and even. Each is kept as its quarter pixels and the 13 bits below those.
enum { EDGE_FRACTION_BITS = 13, EDGE_FRACTION = (1 << EDGE_FRACTION_BITS) - 1 };

INLINE void list_edge(int16_t *to, size_t stride, rdp_edge edge) {
    to[EDGE_X * stride] = edge.x >> 14;
    to[EDGE_X_FRACTION * stride] = edge.x >> 1 & EDGE_FRACTION;
    to[EDGE_SLOPE * stride] = edge.slope >> 14;
    to[EDGE_SLOPE_FRACTION * stride] = edge.slope >> 1 & EDGE_FRACTION;
}

// Writes field f to `to[f * stride]`.
INLINE void list_outline(int16_t *to, size_t stride, rdp_cycle_type cycle_type, const uint64_t *words) {
    rdp_outline shape;
    rdp_read_outline(&shape, cycle_type, words);
    to[OUTLINE_TOP * stride] = shape.top;
    to[OUTLINE_MIDDLE * stride] = shape.middle;
    to[OUTLINE_BOTTOM * stride] = shape.bottom;
    to[OUTLINE_LEFTWARDS * stride] = shape.rightwards - 1;
    to[OUTLINE_LAST_QUARTER * stride] = -(shape.attribute_quarter != 0);
    list_edge(to + OUTLINE_MAJOR * stride, stride, shape.major);
    list_edge(to + OUTLINE_UPPER * stride, stride, shape.upper);
    list_edge(to + OUTLINE_LOWER * stride, stride, shape.lower);
}

// The fraction has room to grow for a whole row before it must carry.
typedef struct {
    i16v quarters, fraction;
} edge_x;

INLINE edge_x edge_after(const i16v edge[EDGE_FIELDS], i16v steps) {
    const i16v low = edge[EDGE_SLOPE_FRACTION] * steps, high = multiply_high_signed(edge[EDGE_SLOPE_FRACTION], steps);
    const i16v carried = high << (16 - EDGE_FRACTION_BITS) | shift_down(low, EDGE_FRACTION_BITS);
    return (edge_x){.quarters = edge[EDGE_X] + edge[EDGE_SLOPE] * steps + carried,
                    .fraction = edge[EDGE_X_FRACTION] + (low & EDGE_FRACTION)};
}

INLINE void step_edge(edge_x *x, const i16v edge[EDGE_FIELDS]) {
    x->quarters += edge[EDGE_SLOPE];
    x->fraction += edge[EDGE_SLOPE_FRACTION];
}

INLINE edge_x choose_edge(i16v mask, edge_x yes, edge_x no) {
    return (edge_x){choose(mask, yes.quarters, no.quarters), choose(mask, yes.fraction, no.fraction)};
}

// s12.3, where the lowest bit only says that the edge is past the quarter.
INLINE i16v to_eighths(edge_x x) {
    return (x.quarters + shift_down(x.fraction, EDGE_FRACTION_BITS)) << 2 >> 1 |
           min(x.fraction & EDGE_FRACTION, splat(1));
}

typedef struct {
    i16v valid;                          // a mask
    i16v left, right;                    // the outermost pixels
    i16v last_covered;                   // `right` may lie just beyond the last sample
    i16v major_pixel, major_fraction;    // s12 and u0.8, unscissored, where attributes are taken
    i16v first_sample[4], end_sample[4]; // per quarter row, in quarter pixels
} walked_rows;

INLINE void walk_edges(walked_rows *rows, const i16v shape[OUTLINE_FIELDS], const rdp_scissor *scissor, i16v y) {
    const i16v clip_left = splat(2 * scissor->top_left.x), clip_right = splat(2 * scissor->bottom_right.x);
    const i16v top = max(shape[OUTLINE_TOP], splat(scissor->top_left.y));
    const i16v last_line = min(shape[OUTLINE_BOTTOM], splat(scissor->bottom_right.y)) - 1;
    // The walker starts at the top of the first row, and switches edges only if it passes `middle`.
    const i16v start = shape[OUTLINE_TOP] & ~3;
    const i16v middle = choose(shape[OUTLINE_MIDDLE] < start, splat(INT16_MAX), shape[OUTLINE_MIDDLE]);

    i16v line = 4 * y;
    edge_x major_x = edge_after(shape + OUTLINE_MAJOR, line - start), attribute_x = major_x;
    edge_x upper_x = edge_after(shape + OUTLINE_UPPER, line - start);
    edge_x lower_x = edge_after(shape + OUTLINE_LOWER, line - middle);
    i16v leftmost = splat(INT16_MAX), rightmost = splat(-1), lowest = leftmost, highest = splat(INT16_MIN);
    UNROLLED for (int quarter = 0; quarter < 4; quarter++) {
        if (quarter == 3) attribute_x = choose_edge(shape[OUTLINE_LAST_QUARTER], major_x, attribute_x);
        const i16v major = to_eighths(major_x), minor = to_eighths(choose_edge(line < middle, upper_x, lower_x));
        i16v left = choose(shape[OUTLINE_LEFTWARDS], minor, major), right = major ^ minor ^ left;
        const i16v outside = ((line - top) | (last_line - line) | ((right | 1) - left)) >> 15;
        lowest = min(lowest, min(left, right));
        highest = max(highest, max(left, right));
        left = min(max(left, clip_left), clip_right);
        right = min(max(right, clip_left), clip_right) | outside;
        leftmost = min(leftmost, left | (outside & INT16_MAX));
        rightmost = max(rightmost, right);
        rows->first_sample[quarter] = (left + 1) >> 1;
        rows->end_sample[quarter] = (right + 1) >> 1;

        line += 1;
        step_edge(&major_x, shape + OUTLINE_MAJOR);
        step_edge(&upper_x, shape + OUTLINE_UPPER);
        step_edge(&lower_x, shape + OUTLINE_LOWER);
    }
    const i16v in_scissor = (highest >= clip_left) & (max(lowest, clip_left) < clip_right);
    const i16v in_field = (y & splat(scissor->interlaced)) == splat(scissor->interlaced && scissor->odd_rows);
    rows->valid = (rightmost >= 0) & in_scissor & in_field;
    rows->left = leftmost >> 3;
    rows->right = rightmost >> 3;
    rows->last_covered = (rightmost - 1) >> 3;
    const i16v eighths = to_eighths(attribute_x);
    rows->major_pixel = eighths >> 3;
    rows->major_fraction = (eighths & 6) << 5 | (attribute_x.fraction & EDGE_FRACTION) >> (EDGE_FRACTION_BITS - 6);
}
