// The order of the stages.
#include "rdp/pipeline.h"

static void draw_lanes(pipeline *p) {
    const rdp_needs *needs = &p->plan.needs;
    find_coverage(p);
    if (needs->depth) find_depth(p);
    if (p->plan.tests_depth_early) skip_occluded_rows(p);
    if (p->lanes.first_row == p->lanes.end_row) return;
    if (needs->dither_pattern || needs->noise) find_dither(p);
    if (needs->shade) find_shade(p);
    if (needs->texel0 || needs->texel1 || needs->lod) find_coordinates(p);
    if (needs->texel0 || needs->texel1) sample_textures(p);
    if (p->plan.constants) find_constants(p);
    combine(p);
    find_alpha(p);
    if (p->plan.finds_overflows) find_overflows(p);
    blend_into_images(p);
}

void draw_primitives(pipeline *p) {
    find_gradients(p);
    if (p->plan.needs.feedback && p->plan.direction != (is_leftwards(p, 0) ? -1 : 1)) make_plan(p);
    find_rows(p);
    if (p->unit.state.modes.cycle_type == CYCLE_FILL) {
        fill_rows(p);
    } else {
        for (int32_t row = 0; row <= p->rows.last; row = p->lanes.end_row) {
            lay_out_lanes(p, row);
            (p->plan.copies ? copy_texels : draw_lanes)(p);
        }
    }
    p->primitives.count = p->rows.count = p->late.count = 0;
}
