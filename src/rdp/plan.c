// Decodes the modes into a plan: each selector becomes a pointer, and a stage that would only copy becomes none.
#include "rdp/pipeline.h"

void spread_constants(pipeline *p) {
    const rdp_state *state = &p->unit.state;
    constants *to = &p->constants;
    for (int channel = RED; channel <= BLUE; channel++) {
        to->inputs[INPUT_KEY_CENTER][channel] = splat(state->key_center[channel]);
        to->inputs[INPUT_KEY_SCALE][channel] = splat(state->key_scale[channel]);
    }
    to->inputs[INPUT_ONE][0] = splat(256);
    to->inputs[INPUT_PRIM_LOD_FRACTION][0] = splat(state->prim_lod_fraction);
    to->inputs[INPUT_K4][0] = nine_bits(splat(state->convert[4]));
    to->inputs[INPUT_K5][0] = splat(state->convert[5]);
    for (int channel = 0; channel < CHANNELS; channel++) {
        to->fog[channel] = splat(state->fog_color[channel]);
        to->blend[channel] = splat(state->blend_color[channel]);
    }
    to->all = splat(-1);
    p->constants_are_current = true;
}

static operand zero(const pipeline *p) { return uniform(&p->constants.inputs[INPUT_ZERO][0]); }

static operand combiner_input(const pipeline *p, rdp_input input, int cycle, int channel) {
    const lane_list *b = &p->lanes;
    const plan *so_far = &p->plan;
    const bool second_of_two = cycle && so_far->two_cycles;
    if (input >= INPUT_COMBINED_ALPHA) channel = ALPHA;
    switch (input) {
    case INPUT_COMBINED:
    case INPUT_COMBINED_ALPHA: {
        const int16_t *results = b->combined[1][channel]; // the first cycle sees the previous pixel's
        return second_of_two ? so_far->combined[0][channel] : varying(results - so_far->direction);
    }
    case INPUT_TEXEL0:
    case INPUT_TEXEL0_ALPHA: return varying(b->texel[second_of_two][channel]);
    case INPUT_TEXEL1:
    case INPUT_TEXEL1_ALPHA: return varying(cycle ? b->next_texel[channel] : b->texel[1][channel]);
    case INPUT_SHADE:
    case INPUT_SHADE_ALPHA: return varying(b->shade[channel]);
    case INPUT_PRIM:
    case INPUT_PRIM_ALPHA: return varying(b->prim_color[channel]);
    case INPUT_ENV:
    case INPUT_ENV_ALPHA: return varying(b->env_color[channel]);
    case INPUT_NOISE: return varying(b->combiner_noise);
    case INPUT_LOD_FRACTION: return varying(b->lod_fraction);
    case INPUT_KEY_CENTER:
    case INPUT_KEY_SCALE: return uniform(&p->constants.inputs[input][channel]);
    default: return uniform(&p->constants.inputs[input][0]);
    }
}

// Conversion from YUV is what takes them outside.
static bool texels_are_bytes(const pipeline *p) {
    const rdp_modes *modes = &p->unit.state.modes;
    return !p->tiles.yuv && modes->filter[0] && (!p->plan.two_cycles || (modes->filter[1] && !modes->convert_texel0));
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
            *equation = (equation_plan){.a = combiner_input(p, from->a, cycle, channel),
                                        .b = combiner_input(p, from->b, cycle, channel),
                                        .c = combiner_input(p, from->c, cycle, channel),
                                        .d = combiner_input(p, from->d, cycle, channel),
                                        .just_d = rdp_equation_is_just_d(from) && !to->needs.feedback};
            to->combined[cycle][channel] = equation->just_d ? equation->d : varying(p->lanes.combined[cycle][channel]);
        }
    }
    for (int channel = RED; channel <= BLUE; channel++) {
        // Chroma key uses the equation for its alpha, and lets input A through as the colour.
        to->unclamped[channel] = state->modes.chroma_key ? to->equations[1][channel].a : to->combined[1][channel];
        to->color[channel] = possible.color_fits_a_byte ? to->unclamped[channel] : varying(p->lanes.color[channel]);
    }
}

static void plan_blend_cycle(pipeline *p, int cycle, rdp_blend_cycle selectors, const operand input[3]) {
    const operand alphas[] = {[BLEND_A_INPUT] = varying(p->lanes.alpha),
                              [BLEND_A_FOG] = uniform(&p->constants.fog[ALPHA]),
                              [BLEND_A_SHADE] = varying(p->lanes.shade_alpha[cycle]),
                              [BLEND_A_ZERO] = zero(p)};
    blend_plan *to = &p->plan.blend[cycle];
    to->selectors = selectors;
    to->a = alphas[selectors.a];
    for (int channel = RED; channel <= BLUE; channel++) {
        const operand colors[] = {[BLEND_INPUT] = input[channel],
                                  [BLEND_MEMORY] = zero(p),
                                  [BLEND_BLEND_COLOR] = uniform(&p->constants.blend[channel]),
                                  [BLEND_FOG_COLOR] = uniform(&p->constants.fog[channel])};
        to->p[channel] = colors[selectors.p];
        to->q[channel] = colors[selectors.q];
    }
}

static void plan_blender(pipeline *p) {
    const rdp_modes *modes = &p->unit.state.modes;
    plan *to = &p->plan;
    const rdp_blend_cycle first = modes->blend[0], last = modes->blend[to->two_cycles];
    const bool first_adds = to->needs.first_blend && !rdp_blend_is_just_q(&first);
    to->first_blend = to->needs.memory_lag || (to->needs.first_blend && p->traced) ? FIRST_BLEND_WITH_MEMORY
                      : first_adds                                                 ? FIRST_BLEND_BEFORE_MEMORY
                                                                                   : FIRST_BLEND_SKIPPED;
    plan_blend_cycle(p, 0, first, to->color);
    operand input[3];
    for (int channel = RED; channel <= BLUE; channel++)
        input[channel] = to->first_blend         ? varying(p->lanes.first_blend[channel])
                         : to->needs.first_blend ? to->blend[0].q[channel]
                                                 : to->color[channel];
    plan_blend_cycle(p, 1, last, input);

    to->skips_opaque = to->needs.blend && last.a == BLEND_A_INPUT && last.b == BLEND_B_ONE_MINUS_A;
    // Factors that add up to a whole cannot overflow.
    const bool may_wrap =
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

static pixel_format format_of(const rdp_image *image) {
    if (image->size == SIZE_16) return image->format == FORMAT_RGBA ? PIXELS_RGBA16 : PIXELS_IA16;
    return image->size == SIZE_32 ? PIXELS_32 : image->size == SIZE_8 ? PIXELS_8 : PIXELS_4;
}

static void plan_images(pipeline *p) {
    const rdp_state *state = &p->unit.state;
    plan *to = &p->plan;
    to->format = format_of(&state->color_image);
    to->color_layout = rdp_color_layout(state);
    to->depth_layout = rdp_depth_layout(state);
    to->color_reach = reach_of(&p->unit, to->color_layout, glow64_rdp_color_extent(state));
    to->depth_reach = reach_of(&p->unit, to->depth_layout, glow64_rdp_depth_extent(state));
    to->images_are_inside = glow64_rdp_images_are_inside(state, to->needs.depth, p->unit.rdram->size);
    to->in_order = to->needs.memory_lag || to->needs.rows_overlap || to->needs.images_overlap || p->observed;
    to->usual = to->images_are_inside && (to->format == PIXELS_RGBA16 || to->format == PIXELS_32) &&
                !state->modes.color_on_overflow && state->modes.rgb_dither != RGB_DITHER_NOISE;
}

static unsigned attributes_of(const plan *so_far, const rdp_modes *modes) {
    const rdp_needs *needs = &so_far->needs;
    const unsigned coordinates = 1U << ATTRIBUTE_S | 1U << ATTRIBUTE_T | modes->perspective << ATTRIBUTE_W;
    if (modes->cycle_type == CYCLE_FILL) return 0;
    return (needs->shade ? (1U << CHANNELS) - 1 : 0) | (needs->depth ? 1U << ATTRIBUTE_Z : 0) |
           (so_far->copies || needs->texel0 || needs->texel1 || needs->lod ? coordinates : 0);
}

void make_plan(pipeline *p) {
    const rdp_state *state = &p->unit.state;
    const rdp_modes *modes = &state->modes;
    const lane_list *b = &p->lanes;
    plan *to = &p->plan;
    const rdp_needs *needs = &to->needs;
    p->plan_is_current = true;
    to->needs = glow64_rdp_needs_of(state);
    to->two_cycles = modes->cycle_type == CYCLE_TWO;
    to->copies = modes->cycle_type == CYCLE_COPY;
    to->attributes = attributes_of(to, modes);
    to->direction = p->primitives.leftwards[0] ? -1 : 1;
    plan_images(p);
    // A lane past each row holds the next pixel. With feedback, the row beside it puts its previous pixel there.
    to->lanes_past = to->two_cycles && needs->next_row ? 2 : needs->next_pixel || needs->feedback;
    to->keeps_uncovered = modes->cycle_type >= CYCLE_COPY || to->lanes_past || needs->next_row || to->in_order;
    if (modes->cycle_type >= CYCLE_COPY) return;

    to->alpha_dither = modes->alpha_dither == ALPHA_DITHER_NONE
                           ? zero(p)
                           : varying(modes->alpha_dither == ALPHA_DITHER_SAME ? b->pattern : b->alpha_dither);
    to->coverage = varying(modes->coverage_times_alpha ? b->alpha_coverage : b->coverage);
    to->alpha_passes = modes->alpha_test ? varying(b->alpha_passes) : uniform(&p->constants.all);
    plan_combiner(p);
    plan_blender(p);
}
