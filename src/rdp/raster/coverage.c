// Coverage: how many of a pixel's eight samples a primitive covers, and what becomes of the count in memory.
//
//   x . x .      The samples lie on a grid of quarter pixels. Memory holds the count less one, in three bits.
//   . x . x      Without antialiasing, the top left sample alone decides whether a pixel is drawn.
//   x . x .
//   . x . x
#include "rdp/pipeline.h"

enum { SAMPLES = 8, NO_SAMPLE = 16 };

void find_coverage(pipeline *p) {
    batch *b = &p->batch;
    const edge_rows *rows = &p->rows;
    const int32_t first_row = rows->first;
    FOR_RUNS(r, &b->whole) {
        int32_t row = r->y - first_row;
        i16v count = splat(SAMPLES), first = {0};
        if (r->x < rows->solid_left[row] || r->x + r->count > rows->solid_end[row]) {
            // Adding INT16_MIN to both sides makes a signed comparison an unsigned one, which tests both edges.
            i16v columns = 4 * lane_numbers() + splat(4 * r->x + INT16_MIN), earliest = {0};
            count = splat(0);
#pragma GCC unroll 4
            for (int y = 0; y < 4; y++) {
                i16v from_start = columns - (i16v)splat_wide(rows->sample_start[y][row]);
                i16v limit = (i16v)splat_wide(rows->sample_count[y][row]);
#pragma GCC unroll 2
                for (int x = y & 1; x < 4; x += 2) {
                    i16v covered = from_start + splat(x) < limit;
                    count -= covered;
                    earliest = max(earliest, covered & splat(NO_SAMPLE - (4 * y + x)));
                }
            }
            first = NO_SAMPLE - earliest;
        }
        store(b->coverage + r->lane, count);
        store(b->first_sample + r->lane, first);
    }
}

INLINE i16v coverage_to_store(rdp_coverage_mode mode, i16v coverage, i16v memory, i16v blends) {
    switch (mode) {
    case COVERAGE_CLAMP: {
        i16v total = coverage + (memory | ~blends); // or else less one
        return (total | ((total & SAMPLES) != 0)) & 7;
    }
    case COVERAGE_WRAP: return (coverage + memory) & 7;
    case COVERAGE_FULL: return splat(7);
    default: return memory;
    }
}

// Decides which pixels are written, and which of them blend. While the counts fit into one pixel, the two primitives
// are taken to meet in it, and antialiasing mixes them. An overflow means that the new one lies on top.
void merge_coverage(pipeline *p, const slice *part) {
    batch *b = &p->batch;
    const rdp_modes modes = p->unit.state.modes;
    const operand before_depth = p->plan.coverage, after_depth = p->plan.final_coverage;
    const operand not_in_front = p->plan.not_in_front, depth_passes = p->plan.depth_passes,
                  alpha_passes = p->plan.alpha_passes;
    const i16v forced = splat(-modes.force_blend);
    FOR_VECTORS(lane, part) {
        i16v memory = load(b->memory[ALPHA] + lane), coverage = fetch(after_depth, lane);
        i16v overflows = ((fetch(before_depth, lane) + memory) & SAMPLES) != 0;
        i16v blends = forced, covered = load(b->first_sample + lane) == 0;
        if (modes.antialias) {
            blends |= ~overflows & fetch(not_in_front, lane);
            covered = coverage != 0;
        }
        if (modes.color_on_overflow) store(b->overflows + lane, overflows);
        store(b->blends + lane, blends);
        store(b->written + lane, covered & fetch(depth_passes, lane) & fetch(alpha_passes, lane));
        store(b->new_coverage + lane, coverage_to_store(modes.coverage_mode, coverage, memory, blends));
    }
}
