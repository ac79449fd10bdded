// The early depth test. Until a batch writes its first pixel, the images are as its pixels will find them, so the rows
// before that pixel can be left out before they are shaded.
#include "rdp/memory/images.h"

// Returns the first row that may have a pixel which passes, or else `end_row`.
INLINE int32_t first_visible_row(pipeline *p, drawing how, int32_t row, int32_t end_row) {
    const rdp_modes *modes = &p->unit.state.modes;
    const lane_list *b = &p->lanes;
    const slopes slope = slopes_of(p, p->rows.primitive[row]);
    for (int32_t lane = p->rows.first_lane[row], end = p->rows.first_lane[end_row]; lane < end; lane += LANES) {
        const vector_part part = part_at(b, lane, end);
        const memory_pixels memory = read_images(p, how, part);
        const i16v coverage = load(b->coverage + lane);
        // Alpha is not known yet. Coverage that it reduces may not overflow, which lets more pixels pass.
        const i16v overflows = modes->coverage_times_alpha ? splat(0) : coverage_overflows(coverage, memory.coverage);
        const depth_verdict verdict = test_depth(modes->depth_mode, candidate_at(b, lane, slope, coverage, overflows),
                                                 memory.depth_word, memory.slope);
        if (any(verdict.passes & part.wanted & first_lanes(end - lane))) return part.first_row;
    }
    return end_row;
}

void skip_occluded_rows(pipeline *p) {
    lane_list *b = &p->lanes;
    drawing how = drawing_of(p, PIXELS_RGBA16, true);
    how.tests_depth = how.color.is_safe = how.depth.is_safe = true;
    int32_t row = b->first_row;
    while (row < b->end_row) {
        const row_run run = run_from(p, row);
        if (run.is_usual) row = first_visible_row(p, how, row, run.end_row);
        if (row < run.end_row) break;
    }
    // The very last row leaves its values in the pipeline.
    b->first_row = min32(row, p->rows.last);
    b->begin = p->rows.first_lane[b->first_row] & -LANES;
}
