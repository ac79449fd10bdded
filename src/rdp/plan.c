// Decodes the modes into a plan: each selector becomes a pointer, and a stage that would only copy becomes none.
#include "rdp/pipeline.h"

void spread_constants(pipeline *p) {
    const rdp_state *state = &p->unit.state;
    constants *to = &p->constants;
    for (int channel = RED; channel <= BLUE; channel++) {
        to->inputs[INPUT_PRIM][channel] = splat(state->prim_color[channel]);
        to->inputs[INPUT_ENV][channel] = splat(state->env_color[channel]);
        to->inputs[INPUT_KEY_CENTER][channel] = splat(state->key_center[channel]);
        to->inputs[INPUT_KEY_SCALE][channel] = splat(state->key_scale[channel]);
    }
    to->inputs[INPUT_ONE][0] = splat(256);
    to->inputs[INPUT_PRIM_ALPHA][0] = splat(state->prim_color[ALPHA]);
    to->inputs[INPUT_ENV_ALPHA][0] = splat(state->env_color[ALPHA]);
    to->inputs[INPUT_PRIM_LOD_FRACTION][0] = splat(state->prim_lod_fraction);
    to->inputs[INPUT_K4][0] = nine_bits(splat(state->convert[4]));
    to->inputs[INPUT_K5][0] = splat(state->convert[5]);
    for (int channel = 0; channel < CHANNELS; channel++) {
        to->fog[channel] = splat(state->fog_color[channel]);
        to->blend[channel] = splat(state->blend_color[channel]);
    }
    to->all = splat(-1);
    to->steepest_slope = splat(15);
    p->constants_are_current = true;
}

static operand zero(const pipeline *p) { return uniform(&p->constants.inputs[INPUT_ZERO][0]); }

static operand combiner_input(const pipeline *p, rdp_input input, int cycle, int channel) {
    const batch *b = &p->batch;
    const plan *so_far = &p->plan;
    const bool second_of_two = cycle && so_far->two_cycles;
    if (input >= INPUT_COMBINED_ALPHA) channel = ALPHA;
    if (so_far->has_late_colors && (input == INPUT_ENV || input == INPUT_ENV_ALPHA))
        return varying(b->environment[channel]);
    switch (input) {
    case INPUT_COMBINED:
    case INPUT_COMBINED_ALPHA:
        return second_of_two ? so_far->combined[0][channel]
                             : shifted(varying(b->combined[1][channel]), -so_far->direction);
    case INPUT_TEXEL0:
    case INPUT_TEXEL0_ALPHA: return varying(b->texel[second_of_two][channel]);
    case INPUT_TEXEL1:
    case INPUT_TEXEL1_ALPHA: return shifted(varying(b->texel[!cycle][channel]), cycle ? so_far->direction : 0);
    case INPUT_SHADE:
    case INPUT_SHADE_ALPHA: return varying(b->shade[channel]);
    case INPUT_NOISE: return varying(b->combiner_noise);
    case INPUT_LOD_FRACTION: return varying(b->lod_fraction);
    case INPUT_PRIM:
    case INPUT_ENV:
    case INPUT_KEY_CENTER:
    case INPUT_KEY_SCALE: return uniform(&p->constants.inputs[input][channel]);
    default: return uniform(&p->constants.inputs[input][0]);
    }
}

// Conversion from YUV is what takes them outside.
static bool texels_are_bytes(const pipeline *p) {
    const rdp_modes *modes = &p->unit.state.modes;
    return !p->yuv_tiles && modes->filter[0] && (!p->plan.two_cycles || (modes->filter[1] && !modes->convert_texel0));
}

static void plan_combiner(pipeline *p) {
    const rdp_state *state = &p->unit.state;
    plan *to = &p->plan;
    const rdp_overflows possible = to->overflows =
        glow64_rdp_possible_overflows(state, &to->needs, texels_are_bytes(p));
    to->finds_overflows = (p->unit.wraps || p->traced) &&
                          (possible.color[0] || possible.color[1] || possible.alpha[0] || possible.alpha[1]);
    for (int cycle = !to->two_cycles; cycle < 2; cycle++) {
        for (int channel = 0; channel < CHANNELS; channel++) {
            const rdp_equation *from = channel == ALPHA ? &state->combiner[cycle].alpha : &state->combiner[cycle].color;
            equation_plan *equation = &to->equations[cycle][channel];
            *equation =
                (equation_plan){combiner_input(p, from->a, cycle, channel), combiner_input(p, from->b, cycle, channel),
                                combiner_input(p, from->c, cycle, channel), combiner_input(p, from->d, cycle, channel),
                                rdp_equation_is_just_d(from) && !to->needs.feedback};
            to->combined[cycle][channel] = equation->just_d ? equation->d : varying(p->batch.combined[cycle][channel]);
        }
    }
    for (int channel = RED; channel <= BLUE; channel++) {
        // Chroma key uses the equation for its alpha, and lets input A through as the colour.
        const equation_plan *last = &to->equations[1][channel];
        to->unclamped[channel] = state->modes.chroma_key ? last->a : to->combined[1][channel];
        to->color[channel] =
            to->overflows.color_fits_a_byte ? to->unclamped[channel] : varying(p->batch.color[channel]);
    }
}

// Plans one cycle, and leaves its result in `color`, which held its input. `lag` is how far away its memory is.
static void plan_blend_cycle(pipeline *p, int cycle, rdp_blend_cycle selectors, int lag, bool runs, operand color[3]) {
    const batch *b = &p->batch;
    const operand alphas[] = {[BLEND_A_INPUT] = varying(b->alpha),
                              [BLEND_A_FOG] = uniform(&p->constants.fog[ALPHA]),
                              [BLEND_A_SHADE] = varying(b->shade_alpha[cycle]),
                              [BLEND_A_ZERO] = zero(p)};
    blend_plan *to = &p->plan.blend[cycle];
    to->selectors = selectors;
    to->runs = runs || p->traced;
    to->a = to->runs ? alphas[selectors.a] : zero(p);
    to->memory_coverage = shifted(varying(b->memory[ALPHA]), lag);
    to->memory_slope = shifted(p->plan.memory_slope, lag);
    for (int channel = RED; channel <= BLUE; channel++) {
        const operand colors[] = {[BLEND_INPUT] = color[channel],
                                  [BLEND_MEMORY] = shifted(varying(b->memory[channel]), lag),
                                  [BLEND_BLEND_COLOR] = uniform(&p->constants.blend[channel]),
                                  [BLEND_FOG_COLOR] = uniform(&p->constants.fog[channel])};
        to->p[channel] = colors[selectors.p];
        to->q[channel] = colors[selectors.q];
        color[channel] = to->runs ? varying(b->blended[cycle][channel]) : cycle ? to->p[channel] : to->q[channel];
    }
}

static void plan_blender(pipeline *p) {
    const rdp_modes *modes = &p->unit.state.modes;
    plan *to = &p->plan;
    const rdp_blend_cycle first = modes->blend[0], last = modes->blend[to->two_cycles];
    const bool first_adds = to->needs.first_blend && !rdp_blend_is_just_q(&first);
    memcpy(to->result, to->color, sizeof to->result);
    to->blend[0].runs = false;
    to->blend[0].a = zero(p);
    if (to->needs.first_blend) plan_blend_cycle(p, 0, first, -to->direction, first_adds, to->result);
    plan_blend_cycle(p, 1, last, 0, to->needs.blend || modes->color_on_overflow, to->result);
    for (int channel = RED; channel <= BLUE; channel++)
        to->output[channel] =
            modes->rgb_dither == RGB_DITHER_NONE ? to->result[channel] : varying(p->batch.dithered[channel]);

    to->skips_opaque = to->needs.blend && last.a == BLEND_A_INPUT && last.b == BLEND_B_ONE_MINUS_A;
    // Factors that add up to a whole cannot overflow.
    bool may_wrap =
        (first_adds && first.b != BLEND_B_ONE_MINUS_A) || (modes->force_blend && last.b != BLEND_B_ONE_MINUS_A);
    to->finds_wraps = may_wrap && (p->unit.wraps || p->traced);
}

// What the job has claimed of an image, less the other bands' rows.
static rdp_extent reach_of(const rdp_unit *unit, rdp_layout layout, rdp_extent drawn) {
    const rdp_extent reach = glow64_rdp_reach_of(&unit->state, drawn, unit->rdram->size);
    const int32_t width = unit->state.color_image.width;
    int32_t begin = reach.address, end = begin + reach.size;
    if (unit->first_row > 0) begin = max32(begin, rdp_pixel_address(layout, unit->first_row * width));
    if (unit->end_row < RDP_MAX_ROWS) end = min32(end, rdp_pixel_address(layout, unit->end_row * width));
    return (rdp_extent){begin, max32(end - begin, 0)};
}

void make_plan(pipeline *p, int direction) {
    const rdp_state *state = &p->unit.state;
    const rdp_modes *modes = &state->modes;
    const batch *b = &p->batch;
    plan *to = &p->plan;
    if (!p->plan_is_current) to->needs = glow64_rdp_needs_of(state);
    p->plan_is_current = true;
    const rdp_needs *needs = &to->needs;
    to->direction = direction;
    to->has_late_colors = p->late.count > 0;
    to->two_cycles = modes->cycle_type == CYCLE_TWO;
    // A lane past each span holds the next pixel. The span after it finds its own previous pixel there, too.
    to->lanes_past = to->two_cycles && needs->next_row ? 2 : needs->next_pixel || needs->feedback || needs->memory_lag;
    to->uses_neighbours = to->lanes_past || needs->next_row;
    to->color_layout = rdp_color_layout(state);
    to->depth_layout = rdp_depth_layout(state);
    to->color_reach = reach_of(&p->unit, to->color_layout, glow64_rdp_color_extent(state));
    to->depth_reach = reach_of(&p->unit, to->depth_layout, glow64_rdp_depth_extent(state));
    if (modes->cycle_type >= CYCLE_COPY) return;

    const operand all = uniform(&p->constants.all);
    to->alpha_dither = modes->alpha_dither == ALPHA_DITHER_NONE
                           ? zero(p)
                           : varying(modes->alpha_dither == ALPHA_DITHER_SAME ? b->pattern : b->alpha_dither);
    to->coverage = varying(modes->coverage_times_alpha ? b->alpha_coverage : b->coverage);
    to->final_coverage =
        modes->depth_test && modes->depth_mode == DEPTH_INTERPENETRATING ? varying(b->depth_coverage) : to->coverage;
    to->alpha_passes = modes->alpha_test ? varying(b->alpha_passes) : all;
    to->depth_passes = modes->depth_test ? varying(b->depth_passes) : all;
    to->not_in_front = modes->depth_test ? varying(b->not_in_front) : all;
    to->memory_slope = modes->depth_test ? varying(b->memory_slope) : uniform(&p->constants.steepest_slope);
    plan_combiner(p);
    plan_blender(p);
}
