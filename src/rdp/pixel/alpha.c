// Between the combiner and the blender: alpha meets coverage and dither, and is tested.
#include "rdp/pipeline.h"

typedef struct {
    i16v alpha, coverage;
} opacity;

INLINE i16v add_dither(i16v alpha, i16v dither) { return min(alpha + dither, splat(255)); }

INLINE opacity find_opacity(const rdp_modes *modes, i16v combined, i16v coverage, i16v dither) {
    i16v alpha = clamp_to_byte(combined), covered = coverage << 5;
    if (modes->coverage_times_alpha) {
        // 255 counts as one, so that an opaque pixel keeps all its samples.
        covered = ((alpha - (alpha == 255)) * coverage + 4) >> 3;
        coverage = covered >> 5;
    }
    return (opacity){modes->coverage_as_alpha ? min(covered, splat(255)) : add_dither(alpha, dither), coverage};
}

static void find_pixel_alpha(pipeline *p) {
    lane_list *b = &p->lanes;
    const rdp_modes modes = p->unit.state.modes;
    const operand combined = p->plan.combined[1][ALPHA], dither = p->plan.alpha_dither;
    FOR_VECTORS(lane, b) {
        opacity found = find_opacity(&modes, load(combined + lane), load(b->coverage + lane), load(dither + lane));
        store(b->alpha + lane, modes.chroma_key && !modes.coverage_as_alpha ? load(b->key_alpha + lane) : found.alpha);
        if (!modes.coverage_times_alpha) continue;
        store(b->alpha_coverage + lane, found.coverage);
        if (modes.antialias) store(b->drawn + lane, found.coverage != 0);
    }
}

// In 2-cycle mode the test comes a cycle late, and sees the next pixel's first cycle.
static void test_alpha(pipeline *p) {
    lane_list *b = &p->lanes;
    const rdp_modes modes = p->unit.state.modes;
    FOR_VECTORS(lane, b) {
        i16v alpha = load(b->alpha + lane);
        if (modes.cycle_type == CYCLE_TWO)
            alpha = find_opacity(&modes, fetch_next(p, p->plan.combined[0][ALPHA], lane),
                                 fetch_next(p, b->coverage, lane), load(p->plan.alpha_dither + lane))
                        .alpha;
        store(b->tested_alpha + lane, alpha);
        store(b->drawn + lane, load(b->drawn + lane) & passes_alpha_test(p, alpha, lane));
    }
}

void find_alpha(pipeline *p) {
    lane_list *b = &p->lanes;
    if (p->plan.needs.alpha) find_pixel_alpha(p);
    if (p->unit.state.modes.alpha_test) test_alpha(p);
    for (int cycle = !p->plan.first_blend; p->plan.needs.shade && cycle < 2; cycle++) {
        if (p->plan.blend[cycle].selectors.a != BLEND_A_SHADE) continue;
        const operand shade = b->shade[ALPHA], dither = p->plan.alpha_dither;
        // The second of two blender cycles likewise sees the next pixel's shade.
        const bool sees_next = cycle && p->plan.two_cycles;
        FOR_VECTORS(lane, b)
        store(b->shade_alpha[cycle] + lane,
              add_dither(sees_next ? fetch_next(p, shade, lane) : load(shade + lane), load(dither + lane)));
    }
}
