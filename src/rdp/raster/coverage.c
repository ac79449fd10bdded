// Coverage: how many of a pixel's eight samples a primitive covers.
//
//   x . x .      The samples lie on a grid of quarter pixels. Memory holds the count less one, in three bits.
//   . x . x      Without antialiasing, the top left sample alone decides whether a pixel is drawn.
//   x . x .
//   . x . x
#include "rdp/pipeline.h"

enum { SAMPLES = 8, NO_SAMPLE = 16 };

void find_coverage(pipeline *p) {
    lane_list *b = &p->lanes;
    const row_list *rows = &p->rows;
    const size_t solid_end = rows->all_solid ? b->end - 2 : 0;
    FOR_VECTORS(lane, b) {
        const spreader by_row = rows_of(b, lane);
        const i16v column = load(b->column + lane);
        i16v count = splat(SAMPLES), first = {0};
        if (lane + LANES > solid_end &&
            any(((column - spread(rows->solid_left, by_row)) | ~(column - spread(rows->solid_end, by_row))) >> 15)) {
            // Adding INT16_MIN to both sides makes a signed comparison an unsigned one, which tests both edges.
            const i16v quarters = 4 * column + INT16_MIN;
            first = splat(NO_SAMPLE);
            count = splat(0);
            UNROLLED for (int y = 3; y >= 0; y--) {
                const i16v from_start = quarters - spread(rows->sample_start[y], by_row);
                const i16v limit = spread(rows->sample_count[y], by_row);
                UNROLLED for (int x = 2 + y % 2; x >= 0; x -= 2) {
                    const i16v covered = from_start + splat(x) < limit;
                    count -= covered;
                    first = choose(covered, splat(4 * y + x), first);
                }
            }
        }
        store(b->coverage + lane, count);
        store(b->first_sample + lane, first);
    }
    // Vectors that start at a primitive's first lane reach past the last one here.
    store(b->coverage + (b->end + LANES - 1) / LANES * LANES, splat(0));
}
