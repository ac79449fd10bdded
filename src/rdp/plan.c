// Decodes the modes into a plan: each selector becomes a pointer, and a stage that would only copy becomes none.
#include "rdp/pipeline.h"

static operand constant(pipeline *p, int which) {
    p->plan.constants |= 1U << which;
    return p->lanes.constants[which];
}

static operand combiner_input(pipeline *p, rdp_input input, int cycle, int channel) {
    const lane_list *b = &p->lanes;
    const plan *so_far = &p->plan;
    const bool second_of_two = cycle && so_far->two_cycles;
    if (input >= INPUT_COMBINED_ALPHA) channel = ALPHA;
    switch (input) {
    case INPUT_COMBINED:
    case INPUT_COMBINED_ALPHA: {
        const int16_t *results = b->combined[1][channel]; // the first cycle sees the previous pixel's
        return second_of_two ? so_far->combined[0][channel] : results - so_far->direction;
    }
    case INPUT_TEXEL0:
    case INPUT_TEXEL0_ALPHA: return b->texel[second_of_two][channel];
    case INPUT_TEXEL1:
    case INPUT_TEXEL1_ALPHA: return cycle ? b->next_texel[channel] : b->texel[1][channel];
    case INPUT_SHADE:
    case INPUT_SHADE_ALPHA: return b->shade[channel];
    case INPUT_PRIM:
    case INPUT_PRIM_ALPHA: return constant(p, CONSTANT_PRIM + channel);
    case INPUT_ENV:
    case INPUT_ENV_ALPHA: return constant(p, CONSTANT_ENV + channel);
    case INPUT_NOISE: return b->combiner_noise;
    case INPUT_LOD_FRACTION: return b->lod_fraction;
    case INPUT_PRIM_LOD_FRACTION: return constant(p, CONSTANT_LOD_FRACTION);
    case INPUT_KEY_CENTER: return constant(p, CONSTANT_KEY_CENTER + channel);
    case INPUT_KEY_SCALE: return constant(p, CONSTANT_KEY_SCALE + channel);
    case INPUT_K4: return constant(p, CONSTANT_K4);
    case INPUT_K5: return constant(p, CONSTANT_K5);
    case INPUT_ONE: return constant(p, CONSTANT_ONE);
    default: return b->zero;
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
            to->combined[cycle][channel] = equation->just_d ? equation->d : p->lanes.combined[cycle][channel];
        }
    }
    for (int channel = RED; channel <= BLUE; channel++) {
        // Chroma key uses the equation for its alpha, and lets input A through as the colour.
        to->unclamped[channel] = state->modes.chroma_key ? to->equations[1][channel].a : to->combined[1][channel];
        to->color[channel] = possible.color_fits_a_byte[1] ? to->unclamped[channel] : p->lanes.color[channel];
    }
}

static operand blend_color(pipeline *p, rdp_blend_color selector, const operand input[3], int channel) {
    switch (selector) {
    case BLEND_INPUT: return input[channel];
    case BLEND_BLEND_COLOR: return constant(p, CONSTANT_BLEND + channel);
    case BLEND_FOG_COLOR: return constant(p, CONSTANT_FOG + channel);
    default: return p->lanes.zero;
    }
}

static operand blend_alpha(pipeline *p, rdp_blend_a selector, int cycle) {
    switch (selector) {
    case BLEND_A_INPUT: return p->lanes.alpha;
    case BLEND_A_FOG: return constant(p, CONSTANT_FOG + ALPHA);
    case BLEND_A_SHADE: return p->lanes.shade_alpha[cycle];
    default: return p->lanes.zero;
    }
}

static void plan_blend_cycle(pipeline *p, int cycle, rdp_blend_cycle selectors, const operand input[3]) {
    blend_plan *to = &p->plan.blend[cycle];
    to->selectors = selectors;
    to->a = blend_alpha(p, selectors.a, cycle);
    for (int channel = RED; channel <= BLUE; channel++) {
        to->p[channel] = blend_color(p, selectors.p, input, channel);
        to->q[channel] = blend_color(p, selectors.q, input, channel);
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
        input[channel] = to->first_blend         ? p->lanes.first_blend[channel]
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

// A row's vectors start less than their width before its lanes, of which it has a few on either side of the image.
static rdp_row_range rows_inside(rdp_extent reach, rdp_layout layout, const rdp_image *image) {
    const int32_t width = max32(image->width, 1); // it is 0 at power-on
    const int32_t offset = (int32_t)reach.address - (int32_t)layout.address;
    const int32_t first = (offset >> layout.pixel_shift) + 2 * LANES;
    const int32_t end = ((offset + (int32_t)reach.size) >> layout.pixel_shift) - 2 * LANES;
    return (rdp_row_range){(first + width - 1) / width, end / width};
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
    const rdp_row_range color = rows_inside(to->color_reach, to->color_layout, &state->color_image);
    const rdp_row_range depth =
        to->needs.depth ? rows_inside(to->depth_reach, to->depth_layout, &state->color_image) : color;
    to->inner_rows = (rdp_row_range){max32(color.first, depth.first), min32(color.end, depth.end)};
    to->images_are_inside = glow64_rdp_images_are_inside(state, to->needs.depth, p->unit.rdram->size);
    to->in_order = to->needs.memory_lag || to->needs.rows_overlap || to->needs.images_overlap || p->observed;
    to->usual = to->images_are_inside && (to->format == PIXELS_RGBA16 || to->format == PIXELS_32);
}

// An observer is shown all four channels.
static unsigned shade_channels_of(const pipeline *p) {
    const rdp_needs *needs = &p->plan.needs;
    const rdp_blend_cycle *blends = p->unit.state.modes.blend;
    const bool color = p->traced || needs->inputs >> INPUT_SHADE & 1;
    const bool alpha = p->traced || needs->inputs >> INPUT_SHADE_ALPHA & 1 || blends[0].a == BLEND_A_SHADE ||
                       blends[1].a == BLEND_A_SHADE;
    return needs->shade ? color * ((1U << ALPHA) - 1) | alpha << ALPHA : 0;
}

static unsigned attributes_of(const pipeline *p) {
    const rdp_modes *modes = &p->unit.state.modes;
    const rdp_needs *needs = &p->plan.needs;
    const unsigned coordinates = 1U << ATTRIBUTE_S | 1U << ATTRIBUTE_T | modes->perspective << ATTRIBUTE_W;
    if (modes->cycle_type == CYCLE_FILL) return 0;
    return shade_channels_of(p) | (needs->depth ? 1U << ATTRIBUTE_Z : 0) |
           (p->plan.copies || needs->texel0 || needs->texel1 || needs->lod ? coordinates : 0);
}

// Without antialiasing. Memory that is not read counts as full, so that any sample overflows it.
static bool uses_sample_count(const rdp_modes *modes) {
    const bool uses_overflow = modes->image_read && (modes->depth_test || modes->color_on_overflow);
    return uses_overflow || modes->coverage_mode == COVERAGE_CLAMP || modes->coverage_mode == COVERAGE_WRAP ||
           modes->coverage_times_alpha || modes->coverage_as_alpha;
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
    to->attributes = attributes_of(p);
    to->direction = is_leftwards(p, 0) ? -1 : 1;
    plan_images(p);
    // A lane past each row holds the next pixel. With feedback, the row beside it puts its previous pixel there.
    to->lanes_past = to->two_cycles && needs->next_row ? 2 : needs->next_pixel || needs->feedback;
    const bool sees_neighbours = to->lanes_past || needs->next_row || to->in_order;
    // Without antialiasing, a pixel is written only if its corner is covered. Late colours count whole rows.
    to->kept_pixels = modes->cycle_type >= CYCLE_COPY || sees_neighbours ? KEEPS_ALL
                      : modes->antialias || needs->leaks_environment     ? KEEPS_COVERED
                                                                         : KEEPS_CORNERS;
    if (modes->cycle_type >= CYCLE_COPY) return;

    to->counts_samples = to->kept_pixels != KEEPS_CORNERS || uses_sample_count(modes);
    to->tests_depth_early =
        modes->depth_test && to->usual && to->format == PIXELS_RGBA16 && !to->in_order && !needs->feedback;
    to->alpha_dither = modes->alpha_dither == ALPHA_DITHER_NONE   ? b->zero
                       : modes->alpha_dither == ALPHA_DITHER_SAME ? b->pattern
                                                                  : b->alpha_dither;
    to->coverage = modes->coverage_times_alpha ? b->alpha_coverage : b->coverage;
    to->constants = 0;
    plan_combiner(p);
    plan_blender(p);
}
