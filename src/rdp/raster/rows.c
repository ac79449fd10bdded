// Works out every row of the batch's primitives: its pixels, its samples, and where its attributes start.
#include "rdp/raster/edges.h"

INLINE i32v has_pixels(const walked_rows *walked) { return walked->valid & (walked->left <= walked->right); }

// The number of the last lane that a wide mask has, which must have one.
INLINE int32_t last_wide_lane(i32v mask) { return (31 - __builtin_clz(lane_bits((i16v)mask))) / 2; }

rdp_shape_size measure(const rdp_scissor *scissor, rdp_cycle_type cycle_type, const uint64_t *words) {
    const rdp_row_range range = rdp_rows_of(scissor, cycle_type, *words);
    int32_t fields[OUTLINE_FIELDS];
    i32v shape[OUTLINE_FIELDS], pixels = {0};
    list_outline(fields, 1, cycle_type, words);
    UNROLLED for (int field = 0; field < OUTLINE_FIELDS; field++) shape[field] = splat_wide(fields[field]);
    rdp_shape_size size = {0};
    for (int32_t y = range.first; y < range.end; y += WIDE_LANES) {
        walked_rows walked;
        walk_edges(&walked, shape, scissor, wide_lane_numbers() + y);
        const i32v drawn = has_pixels(&walked);
        if (!any((i16v)drawn)) continue;
        pixels += (walked.right - walked.left + 1) & drawn;
        size.rows += __builtin_popcount(lane_bits((i16v)drawn)) / 2;
        size.last_row = y + last_wide_lane(drawn);
    }
    for (int i = 0; i < WIDE_LANES; i++) size.pixels += pixels[i];
    return size;
}

// Returns a mask of the rows that have pixels, all of them wholly covered.
INLINE i32v store_samples(row_list *rows, int32_t row, const walked_rows *walked, i32v drawn) {
    i32v solid_left = {0}, solid_end = splat_wide(INT16_MAX) & drawn;
    UNROLLED for (int quarter = 0; quarter < 4; quarter++) {
        const i32v first = walked->first_sample[quarter], end = walked->end_sample[quarter];
        store_narrowed(rows->sample_start[quarter] + row, first + 4 * COLUMN_BIAS);
        store_narrowed(rows->sample_count[quarter] + row, (max_wide(end - first, splat_wide(0)) & drawn) + INT16_MIN);
        solid_left = max_wide(solid_left, first);
        solid_end = min_wide(solid_end, end);
    }
    store_narrowed(rows->solid_left + row, (solid_left + 3 + 4 * COLUMN_BIAS) >> 2);
    store_narrowed(rows->solid_end + row, (solid_end >> 2) + COLUMN_BIAS);
    return drawn & (solid_left <= 4 * walked->left) & (solid_end >> 2 > walked->last_covered) &
           (solid_left < solid_end);
}

// Attributes are stepped down the major edge, and moved to the corner of the pixel that it is in. That pixel is
// `steps` from column 0.
INLINE void store_starts(pipeline *p, int32_t row, i32v which, i32v rows_down, i32v major_x, i32v steps) {
    const i32v fraction = major_x >> 8 & 0xFF;
    for (unsigned left = p->plan.attributes; left; left &= left - 1) {
        const int attribute = __builtin_ctz(left);
        const gradients *from = &p->primitives.of[attribute];
        const i32v on_edge = pick_wide(from->at_top, which) + pick_wide(from->per_edge_row, which) * rows_down;
        const i32v moved = pick_wide(from->to_row_top, which) - pick_wide(from->per_x_fraction, which) * fraction;
        const i32v at_origin = ((on_edge & ~0x1FF) + moved) & ~0x3FF;
        const i32v start = (at_origin - pick_wide(from->step, which) * steps)
                           << (attribute < CHANNELS ? SHADE_SHIFT : 0);
        store_narrowed(p->rows.start_high[attribute] + row, start >> 16);
        store_narrowed(p->rows.start_low[attribute] + row, start);
    }
}

// The last row keeps its uncovered pixel, for what that leaves in the pipeline. 2-cycle mode has begun the next, too.
static void lengthen_last_row(pipeline *p) {
    row_list *rows = &p->rows;
    const int32_t row = rows->last, past = max32(p->plan.lanes_past, p->plan.two_cycles);
    rows->pixels[row] = rows->right[row] - rows->left[row] + 1;
    rows->lane_count[row] = rows->pixels[row] + past;
    rows->first_x[row] = rows->left[row] - (p->primitives.leftwards[rows->primitive[row]] & past);
}

void find_rows(pipeline *p) {
    const primitive_list *list = &p->primitives;
    const rdp_scissor scissor = p->unit.state.scissor;
    const bool blends = p->unit.state.modes.cycle_type <= CYCLE_TWO;
    row_list *rows = &p->rows;
    rows->last = -1;
    i32v partial = {0};
    for (int32_t row = 0; row < rows->count; row += WIDE_LANES) {
        const i32v which = load_wide(rows->primitive + row), numbers = wide_lane_numbers() + row;
        const i32v y = numbers + pick_wide(list->row_to_y, which);
        i32v shape[OUTLINE_FIELDS];
        UNROLLED for (int field = 0; field < OUTLINE_FIELDS; field++) shape[field] =
            pick_wide(list->outline[field], which);
        walked_rows walked;
        walk_edges(&walked, shape, &scissor, y);
        const i32v drawn = has_pixels(&walked) & (y < pick_wide(list->end_y, which)) & (numbers < rows->count);
        if (any((i16v)drawn)) rows->last = row + last_wide_lane(drawn);

        const i32v pixels = ((p->plan.keeps_uncovered ? walked.right : walked.last_covered) - walked.left + 1) & drawn;
        store_narrowed(rows->primitive_number + row, which);
        store_narrowed(rows->y + row, y);
        store_narrowed(rows->left + row, walked.left);
        store_narrowed(rows->right + row, walked.right);
        store_narrowed(rows->pixels + row, pixels);
        if (p->plan.needs.next_row) store_narrowed(rows->valid + row, walked.valid);

        // The distance that the scissor cut from a row's start is counted in twelve bits.
        const i32v rightwards = shape[OUTLINE_RIGHTWARDS], major = walked.major_x >> 16;
        const i32v origin = choose_wide(rightwards, walked.left - ((walked.left - major) & 0xFFF),
                                        walked.right + ((major - walked.right) & 0xFFF));
        store_narrowed(rows->origin + row, origin);
        store_starts(p, row, which, y - (shape[OUTLINE_TOP] >> 2), walked.major_x,
                     blends ? origin + COLUMN_BIAS : splat_wide(0));

        // Copy mode moves 64 bits a step, which are four lanes.
        const i32v lane_count =
            blends ? pixels + p->plan.lanes_past : ((pixels << p->plan.color_layout.pixel_shift) + 7) >> 3 << 2;
        store_narrowed(rows->lane_count + row, max_wide(lane_count & drawn, splat_wide(blends ? 1 : 4)));
        store_narrowed(rows->first_x + row, (walked.left - (~rightwards & p->plan.lanes_past)) & drawn);
        if (blends) partial |= ~store_samples(rows, row, &walked, drawn) & (numbers < rows->count);
    }
    rows->all_solid = !p->plan.keeps_uncovered && !any((i16v)partial);
    if (blends && rows->last >= 0) lengthen_last_row(p);
}
