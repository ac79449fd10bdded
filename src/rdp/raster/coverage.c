// Coverage: how many of a pixel's eight samples a primitive covers.
//
//   x . x .      The samples lie on a grid of quarter pixels. Memory holds the count less one, in three bits.
//   . x . x      Without antialiasing, the top left sample alone decides whether a pixel is drawn.
//   x . x .
//   . x . x
#include "rdp/pipeline.h"

enum { SAMPLES = 8, NO_SAMPLE = 16 };

INLINE void count_samples(pipeline *p, size_t lane, bool antialias) {
    lane_list *b = &p->lanes;
    const spreader by_row = rows_of(b, lane);
    // Adding INT16_MIN to both sides makes a signed comparison an unsigned one, which tests both edges.
    const i16v quarters = 4 * load(b->steps + lane) + INT16_MIN;
    i16v count = {0}, first = splat(NO_SAMPLE);
    UNROLLED for (int y = 3; y >= 0; y--) {
        const i16v from_start = quarters - spread(p->rows.sample_start[y], by_row);
        const i16v limit = spread(p->rows.sample_count[y], by_row);
        UNROLLED for (int x = 2; x >= 0; x -= 2) {
            const i16v covered = from_start + splat(x) < limit;
            count = count_where(covered, count);
            first = choose(covered, splat(4 * y + x + y % 2), first);
        }
    }
    store(b->coverage + lane, count);
    store(b->first_sample + lane, first);
    store(b->drawn + lane, antialias ? count != 0 : first == 0);
}

INLINE void store_whole_pixels(lane_list *b, size_t lane, i16v drawn) {
    store(b->coverage + lane, splat(SAMPLES));
    store(b->drawn + lane, drawn);
}

INLINE bool is_solid(const pipeline *p, size_t lane) {
    const spreader by_row = rows_of(&p->lanes, lane);
    const i16v x = load(p->lanes.steps + lane);
    return !any((x < spread(p->rows.solid_left, by_row)) | (x >= spread(p->rows.solid_end, by_row)));
}

// The first of the batch's rows that is partial, or else a row after them.
INLINE int32_t first_partial_row(const pipeline *p) {
    int32_t row = p->lanes.first_row;
    if (p->plan.kept_pixels == KEEPS_ALL) return row;
    for (; row < p->lanes.end_row; row += LANES) {
        const uint32_t partial = lane_bits(load(p->rows.is_partial + row));
        if (partial) return row + __builtin_ctz(partial);
    }
    return row;
}

void find_coverage(pipeline *p) {
    lane_list *b = &p->lanes;
    // The very last row has lanes that `is_partial` does not know of.
    const int32_t ordinary_end = min32(b->end_row, p->rows.last);
    const int32_t solid_rows_end = min32(first_partial_row(p), ordinary_end);
    const size_t solid_end = p->rows.first_lane[solid_rows_end] & -LANES;
    b->corners_end = p->rows.first_lane[p->plan.kept_pixels == KEEPS_CORNERS ? ordinary_end : solid_rows_end] & -LANES;
    // In short rows, looking for solid vectors costs more than it saves.
    const bool has_long_rows = b->end - b->begin > (size_t)(b->end_row - b->first_row) * 3 * LANES;
    const size_t corners_end = b->corners_end, end = b->end;
    const bool antialias = p->unit.state.modes.antialias;
    size_t lane = b->begin;
    for (; lane < solid_end; lane += LANES) store_whole_pixels(b, lane, splat(-1));
    for (; !p->plan.counts_samples && lane < corners_end; lane += LANES)
        store_whole_pixels(b, lane, spread(p->rows.pixels, rows_of(b, lane)) > 0);
    for (; lane < end; lane += LANES) {
        if (has_long_rows && is_solid(p, lane)) {
            store_whole_pixels(b, lane, splat(-1));
            store(b->first_sample + lane, splat(0));
        } else {
            count_samples(p, lane, antialias);
        }
    }
    // Vectors that start at a primitive's first lane reach past the last one here.
    store(b->drawn + lane, splat(0));
}
