// Works out every row of the batch's primitives: its pixels, its samples, and where its attributes start.
#include "rdp/raster/edges.h"

INLINE i16v has_pixels(const walked_rows *walked) { return walked->valid & (walked->left <= walked->right); }

// The number of the last lane that a mask has, which must have one.
INLINE int32_t last_lane_of(i16v mask) { return 31 - __builtin_clz(lane_bits(mask)); }

rdp_shape_size measure(const rdp_scissor *scissor, rdp_cycle_type cycle_type, const uint64_t *words) {
    const rdp_row_range range = rdp_rows_of(scissor, cycle_type, *words);
    int16_t fields[OUTLINE_FIELDS];
    i16v shape[OUTLINE_FIELDS];
    i32v pixels = {0};
    list_outline(fields, 1, cycle_type, words);
    UNROLLED for (int field = 0; field < OUTLINE_FIELDS; field++) shape[field] = splat(fields[field]);
    rdp_shape_size size = {0};
    for (int32_t y = range.first; y < range.end; y += LANES) {
        walked_rows walked;
        walk_edges(&walked, shape, scissor, lane_numbers() + splat(y));
        const i16v drawn = has_pixels(&walked), lengths = (walked.right - walked.left + 1) & drawn;
        if (!any(drawn)) continue;
        pixels += half_unsigned(lengths, 0) + half_unsigned(lengths, 1);
        size.rows += __builtin_popcount(lane_bits(drawn));
        size.last_row = y + last_lane_of(drawn);
    }
    for (int i = 0; i < WIDE_LANES; i++) size.pixels += pixels[i];
    return size;
}

// The pixels of each row that get lanes.
typedef struct {
    i16v first, count;
} pixel_run;

INLINE pixel_run pixels_of(const plan *how, const walked_rows *walked, i16v drawn) {
    if (how->kept_pixels == KEEPS_CORNERS) {
        const i16v first = (walked->first_sample[0] + 3) >> 2;
        return (pixel_run){.first = first, .count = excess((walked->end_sample[0] + 3) >> 2, first) & drawn};
    }
    const i16v last = how->kept_pixels == KEEPS_ALL ? walked->right : walked->last_covered;
    return (pixel_run){.first = walked->left, .count = (last - walked->left + 1) & drawn};
}

INLINE void store_samples(row_list *rows, int32_t row, const walked_rows *walked, i16v drawn, i16v origin,
                          pixel_run run, bool counts_samples) {
    i16v latest = {0}, earliest_end = splat(INT16_MAX) & drawn;
    UNROLLED for (int quarter = 0; quarter < 4; quarter++) {
        const i16v first = walked->first_sample[quarter], end = walked->end_sample[quarter];
        store(rows->sample_start[quarter] + row, first - 4 * origin - splat(quarter % 2));
        store(rows->sample_count[quarter] + row, (excess(end, first) & drawn) + INT16_MIN);
        latest = max(latest, first);
        earliest_end = min(earliest_end, end);
    }
    const i16v solid_left = (latest + 3) >> 2, solid_end = earliest_end >> 2;
    store(rows->solid_left + row, solid_left - origin);
    store(rows->solid_end + row, solid_end - origin);
    const i16v has_edge = (solid_left > run.first) | (run.first + run.count > solid_end);
    store(rows->is_partial + row, (run.count == 0) | (counts_samples ? has_edge : splat(0)));
}

// Attributes are stepped down the major edge, and moved to the corner of the pixel that it is in.
INLINE void store_starts(pipeline *p, int32_t row, i16v which, i16v rows_down, i16v fraction) {
    UNROLLED for (int attribute = 0; attribute < ATTRIBUTES; attribute++) {
        if (!(p->plan.attributes >> attribute & 1)) continue;
        const gradients *from = &p->primitives.of[attribute];
        const int shift = attribute_shift(attribute);
        i32v starts[2];
        UNROLLED for (int half = 0; half < 2; half++) {
            const i32v index = half_unsigned(which, half);
            const i32v on_edge =
                pick_wide(from->at_top, index) + pick_wide(from->per_edge_row, index) * half_signed(rows_down, half);
            const i32v moved = pick_wide(from->to_row_top, index) -
                               pick_wide(from->per_x_fraction, index) * half_unsigned(fraction, half);
            starts[half] = (on_edge & -(0x200 << shift)) + moved;
        }
        const i16v high = join_high(starts[0], starts[1]);
        store(p->rows.start_high[attribute] + row, shift ? high & ~1 : high);
        if (!shift) store(p->rows.start_low[attribute] + row, join_low(starts[0], starts[1]) & ~0x3FF);
    }
}

// The last row keeps its uncovered pixel, for what that leaves in the pipeline. 2-cycle mode has begun the next, too.
static void lengthen_last_row(pipeline *p) {
    row_list *rows = &p->rows;
    const int32_t row = rows->last, past = max32(p->plan.lanes_past, p->plan.two_cycles);
    rows->pixels[row] = rows->right[row] - rows->left[row] + 1;
    rows->lane_count[row] = rows->pixels[row] + past;
    rows->first_x[row] = rows->left[row] - (is_leftwards(p, rows->primitive[row]) ? past : 0);
}

void find_rows(pipeline *p) {
    const primitive_list *list = &p->primitives;
    const rdp_scissor scissor = p->unit.state.scissor;
    const bool blends = p->unit.state.modes.cycle_type <= CYCLE_TWO;
    const i16v past = splat(p->plan.lanes_past);
    row_list *rows = &p->rows;
    rows->last = -1;
    for (int32_t row = 0; row < rows->count; row += LANES) {
        const i16v which = load(rows->primitive + row), selectors = selectors_of(which);
        const i16v numbers = lane_numbers() + splat(row), y = numbers + select_from(list->row_to_y, selectors);
        i16v shape[OUTLINE_FIELDS];
        UNROLLED for (int field = 0; field < OUTLINE_FIELDS; field++) shape[field] =
            select_from(list->outline[field], selectors);
        walked_rows walked;
        walk_edges(&walked, shape, &scissor, y);
        const i16v drawn =
            has_pixels(&walked) & (y < select_from(list->end_y, selectors)) & (numbers < splat(rows->count));
        if (any(drawn)) rows->last = row + last_lane_of(drawn);

        const pixel_run run = pixels_of(&p->plan, &walked, drawn);
        store(rows->y + row, y);
        store(rows->left + row, walked.left);
        store(rows->right + row, walked.right);
        store(rows->pixels + row, run.count);
        store(rows->valid + row, walked.valid);

        // The distance that the scissor cut from a row's start is counted in twelve bits.
        const i16v leftwards = shape[OUTLINE_LEFTWARDS], major = walked.major_pixel;
        const i16v origin = choose(leftwards, walked.right + ((major - walked.right) & 0xFFF),
                                   walked.left - ((walked.left - major) & 0xFFF));
        store(rows->origin + row, origin);

        // Copy mode moves 64 bits a step, which are four lanes.
        const i16v lane_count =
            blends ? run.count + past : ((run.count << p->plan.color_layout.pixel_shift) + 7) >> 3 << 2;
        store(rows->lane_count + row, max(lane_count & drawn, splat(blends ? 1 : 4)));
        store(rows->first_x + row, (run.first - (leftwards & past)) & drawn);
        if (blends) store_samples(rows, row, &walked, drawn, origin, run, p->plan.counts_samples);
        store_starts(p, row, which, y - (shape[OUTLINE_TOP] >> 2), walked.major_fraction);
    }
    if (blends && rows->last >= 0) lengthen_last_row(p);
}
