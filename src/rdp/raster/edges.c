// The edge walker: where each row of a primitive starts and ends. It looks at four quarters of each row, and here a
// vector holds one quarter of several rows.
#include "rdp/pipeline.h"

// s12.16 to eighths of a pixel, where the lowest bit only says that the edge is past the quarter.
INLINE i32v to_eighths(i32v x) { return (x >> 13 & ~1) - ((x & 0x3FFE) != 0); }

INLINE i32v edge_at(rdp_edge edge, i32v quarters) { return edge.x + quarters * edge.slope; }

INLINE i32v to_28_bits(i32v x) { return x << 4 >> 4; }

INLINE i32v in_both_halves(i32v value) { return value << 16 | value; }

void walk_edges(edge_rows *rows, const rdp_scissor *scissor, const rdp_outline *outline, rdp_row_range range) {
    const rdp_outline shape = *outline;
    const int32_t clip_left = 2 * scissor->top_left.x, clip_right = 2 * scissor->bottom_right.x;
    const int32_t top = max32(shape.top, scissor->top_left.y), bottom = min32(shape.bottom, scissor->bottom_right.y);
    // The walker starts at the top of the first row, and switches edges only if it passes `middle`.
    const int32_t start = shape.top & ~3, middle = shape.middle >= start ? shape.middle : INT16_MAX;
    const int32_t field_mask = scissor->interlaced, field = scissor->interlaced && scissor->odd_rows;

    rows->first = range.first;
    for (int32_t index = 0; index < range.end - range.first; index += WIDE_LANES) {
        i32v y = wide_lane_numbers() + (range.first + index);
        i32v leftmost = splat_wide(INT16_MAX), rightmost = splat_wide(-1), lowest = leftmost,
             highest = splat_wide(INT16_MIN);
        i32v solid_left = {0}, solid_end = leftmost;
        for (int quarter = 0; quarter < 4; quarter++) {
            i32v line = 4 * y + quarter;
            i32v major = to_28_bits(edge_at(shape.major, line - start));
            i32v minor = to_28_bits(
                choose_wide(line < middle, edge_at(shape.upper, line - start), edge_at(shape.lower, line - middle)));
            if (quarter == shape.attribute_quarter) store_wide(rows->major_x + index, major);

            i32v left = shape.rightwards ? major : minor, right = shape.rightwards ? minor : major;
            i32v outside = (line < top) | (line >= bottom) | (right >> 14 < left >> 14);
            left = to_eighths(left);
            right = to_eighths(right);
            lowest = min_wide(lowest, min_wide(left, right));
            highest = max_wide(highest, max_wide(left, right));
            left = clamp_wide(left, clip_left, clip_right);
            right = clamp_wide(right, clip_left, clip_right) | outside;
            leftmost = min_wide(leftmost, left | (outside & INT16_MAX));
            rightmost = max_wide(rightmost, right);

            i32v first_sample = (left + 1) >> 1, end_sample = (right + 1) >> 1;
            i32v count = max_wide(end_sample - first_sample, splat_wide(0));
            store_wide(rows->sample_start[quarter] + index, in_both_halves(first_sample));
            store_wide(rows->sample_count[quarter] + index, in_both_halves(count + 0x8000));
            solid_left = max_wide(solid_left, first_sample);
            solid_end = min_wide(solid_end, end_sample);
        }
        i32v in_scissor = (highest >= clip_left) & (max_wide(lowest, splat_wide(clip_left)) < clip_right);
        store_wide(rows->valid + index, (rightmost >= 0) & in_scissor & ((y & field_mask) == field));
        store_wide(rows->left + index, leftmost >> 3);
        store_wide(rows->right + index, rightmost >> 3);
        store_wide(rows->last_covered + index, (rightmost - 1) >> 3);
        store_wide(rows->solid_left + index, (solid_left + 3) >> 2);
        store_wide(rows->solid_end + index, solid_end >> 2);
    }
}
