// The edge walker: where each row of a primitive starts and ends. It looks at four quarters of each row, and here a
// vector holds one quarter of several rows.
#pragma once

#include "rdp/pipeline.h"

typedef enum {
    OUTLINE_TOP,
    OUTLINE_MIDDLE,
    OUTLINE_BOTTOM,
    OUTLINE_MAJOR_X,
    OUTLINE_MAJOR_SLOPE,
    OUTLINE_UPPER_X,
    OUTLINE_UPPER_SLOPE,
    OUTLINE_LOWER_X,
    OUTLINE_LOWER_SLOPE,
    OUTLINE_RIGHTWARDS,   // a mask
    OUTLINE_LAST_QUARTER, // a mask: attributes are taken there, and not in the first
} outline_field;

// Writes field f to `to[f * stride]`.
INLINE void list_outline(int32_t *to, size_t stride, rdp_cycle_type cycle_type, const uint64_t *words) {
    rdp_outline shape;
    rdp_read_outline(&shape, cycle_type, words);
    const int32_t fields[OUTLINE_FIELDS] = {
        [OUTLINE_TOP] = shape.top,
        [OUTLINE_MIDDLE] = shape.middle,
        [OUTLINE_BOTTOM] = shape.bottom,
        [OUTLINE_MAJOR_X] = shape.major.x,
        [OUTLINE_MAJOR_SLOPE] = shape.major.slope,
        [OUTLINE_UPPER_X] = shape.upper.x,
        [OUTLINE_UPPER_SLOPE] = shape.upper.slope,
        [OUTLINE_LOWER_X] = shape.lower.x,
        [OUTLINE_LOWER_SLOPE] = shape.lower.slope,
        [OUTLINE_RIGHTWARDS] = -shape.rightwards,
        [OUTLINE_LAST_QUARTER] = -(shape.attribute_quarter != 0),
    };
    UNROLLED for (size_t field = 0; field < OUTLINE_FIELDS; field++) to[field * stride] = fields[field];
}

typedef struct {
    i32v valid;                          // a mask
    i32v left, right;                    // the outermost pixels
    i32v last_covered;                   // `right` may lie just beyond the last sample
    i32v major_x;                        // s12.16, unscissored, where attributes are taken
    i32v first_sample[4], end_sample[4]; // per quarter row, in quarter pixels
} walked_rows;

// s12.16 to eighths of a pixel, where the lowest bit only says that the edge is past the quarter.
INLINE i32v to_eighths(i32v x) { return (x >> 13 & ~1) | min_wide(x & 0x3FFE, splat_wide(1)); }

INLINE i32v to_28_bits(i32v x) { return x << 4 >> 4; }

INLINE void walk_edges(walked_rows *rows, const i32v shape[OUTLINE_FIELDS], const rdp_scissor *scissor, i32v y) {
    const int32_t clip_left = 2 * scissor->top_left.x, clip_right = 2 * scissor->bottom_right.x;
    const i32v top = max_wide(shape[OUTLINE_TOP], splat_wide(scissor->top_left.y));
    const i32v bottom = min_wide(shape[OUTLINE_BOTTOM], splat_wide(scissor->bottom_right.y));
    // The walker starts at the top of the first row, and switches edges only if it passes `middle`.
    const i32v start = shape[OUTLINE_TOP] & ~3;
    const i32v middle = choose_wide(shape[OUTLINE_MIDDLE] >= start, shape[OUTLINE_MIDDLE], splat_wide(INT16_MAX));

    i32v line = 4 * y;
    i32v major_x = shape[OUTLINE_MAJOR_X] + (line - start) * shape[OUTLINE_MAJOR_SLOPE];
    i32v upper_x = shape[OUTLINE_UPPER_X] + (line - start) * shape[OUTLINE_UPPER_SLOPE];
    i32v lower_x = shape[OUTLINE_LOWER_X] + (line - middle) * shape[OUTLINE_LOWER_SLOPE];
    i32v leftmost = splat_wide(INT16_MAX), rightmost = splat_wide(-1), lowest = leftmost,
         highest = splat_wide(INT16_MIN);
    UNROLLED for (int quarter = 0; quarter < 4; quarter++) {
        const i32v major = to_28_bits(major_x), minor = to_28_bits(choose_wide(line < middle, upper_x, lower_x));
        if (quarter == 0) rows->major_x = major;
        if (quarter == 3) rows->major_x = choose_wide(shape[OUTLINE_LAST_QUARTER], major, rows->major_x);

        i32v left = choose_wide(shape[OUTLINE_RIGHTWARDS], major, minor), right = major ^ minor ^ left;
        const i32v outside = ((line - top) | ~(line - bottom) | ((right >> 14) - (left >> 14))) >> 31;
        left = to_eighths(left);
        right = to_eighths(right);
        lowest = min_wide(lowest, min_wide(left, right));
        highest = max_wide(highest, max_wide(left, right));
        left = clamp_wide(left, clip_left, clip_right);
        right = clamp_wide(right, clip_left, clip_right) | outside;
        leftmost = min_wide(leftmost, left | (outside & INT16_MAX));
        rightmost = max_wide(rightmost, right);
        rows->first_sample[quarter] = (left + 1) >> 1;
        rows->end_sample[quarter] = (right + 1) >> 1;

        line += 1;
        major_x += shape[OUTLINE_MAJOR_SLOPE];
        upper_x += shape[OUTLINE_UPPER_SLOPE];
        lower_x += shape[OUTLINE_LOWER_SLOPE];
    }
    const i32v in_scissor = (highest >= clip_left) & (max_wide(lowest, splat_wide(clip_left)) < clip_right);
    const i32v in_field = (y & (int32_t)scissor->interlaced) == (int32_t)(scissor->interlaced && scissor->odd_rows);
    rows->valid = (rightmost >= 0) & in_scissor & in_field;
    rows->left = leftmost >> 3;
    rows->right = rightmost >> 3;
    rows->last_covered = (rightmost - 1) >> 3;
}
