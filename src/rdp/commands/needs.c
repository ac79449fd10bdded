#include "rdp/commands/needs.h"

#include "rdp/commands/footprint.h"

// A set of combiner inputs.
typedef uint32_t input_set;

#define ONLY(input) (1U << (input))
#define WITH_ALPHA(input) (ONLY(input) | ONLY(input##_ALPHA))

static input_set selected(const rdp_equation *equation) {
    return ONLY(equation->a) | ONLY(equation->b) | ONLY(equation->c) | ONLY(equation->d);
}

static input_set effective(const rdp_equation *equation) {
    return rdp_equation_is_just_d(equation) ? ONLY(equation->d) : selected(equation);
}

uint32_t glow64_rdp_cycle_inputs(const rdp_combiner_cycle *cycle) {
    return effective(&cycle->color) | effective(&cycle->alpha);
}

bool glow64_rdp_takes_combined(const rdp_combiner_cycle *cycle) {
    return glow64_rdp_cycle_inputs(cycle) & WITH_ALPHA(INPUT_COMBINED);
}

static void add_combiner_needs(rdp_needs *needs, const rdp_state *state) {
    const rdp_modes *modes = &state->modes;
    const rdp_combiner_cycle *cycles = state->combiner;
    bool two_cycles = modes->cycle_type == CYCLE_TWO;
    input_set first = two_cycles ? glow64_rdp_cycle_inputs(&cycles[0]) : 0;
    input_set last = glow64_rdp_cycle_inputs(&cycles[1]);
    if (modes->chroma_key) last |= ONLY(cycles[1].color.a);
    needs->inputs = first | last;
    input_set textures = WITH_ALPHA(INPUT_TEXEL0) | WITH_ALPHA(INPUT_TEXEL1);

    // By the last cycle the texel registers have moved on: TEXEL1 is the next pixel's first texel, and in 2-cycle
    // mode TEXEL0 is this pixel's second.
    const bool next_texel = needs->next_texel = last & WITH_ALPHA(INPUT_TEXEL1);
    needs->texel1 = two_cycles && (first & WITH_ALPHA(INPUT_TEXEL1) || last & WITH_ALPHA(INPUT_TEXEL0));
    needs->texel0 = next_texel || (two_cycles ? first : last) & WITH_ALPHA(INPUT_TEXEL0) ||
                    (needs->texel1 && modes->convert_texel0);
    needs->lod = (first | last) & ONLY(INPUT_LOD_FRACTION) || (modes->mipmap && (first | last) & textures);
    needs->shade = (first | last) & WITH_ALPHA(INPUT_SHADE);
    needs->prim_color = (first | last) & WITH_ALPHA(INPUT_PRIM);
    needs->env_color = (first | last) & WITH_ALPHA(INPUT_ENV);
    needs->noise = (first | last) & ONLY(INPUT_NOISE);
    needs->feedback = (two_cycles ? first : last) & WITH_ALPHA(INPUT_COMBINED);
    needs->next_pixel = next_texel || (two_cycles && modes->alpha_test);
    needs->leaks_environment = !two_cycles && needs->env_color && !modes->image_read && !modes->depth_test &&
                               !modes->depth_write && !state->scissor.interlaced;

    if (two_cycles) {
        // The reference looks into the next row for these selectors, even where they are multiplied by zero.
        bool texel1_selected = (selected(&cycles[1].color) | selected(&cycles[1].alpha)) & WITH_ALPHA(INPUT_TEXEL1);
        bool tested = modes->alpha_test && selected(&cycles[0].alpha) & (textures | ONLY(INPUT_LOD_FRACTION));
        needs->next_row = (texel1_selected || tested) && (needs->texel1 || needs->lod);
    } else {
        needs->next_row = next_texel || needs->lod;
    }
}

static void add_blender_needs(rdp_needs *needs, const rdp_modes *modes) {
    bool two_cycles = modes->cycle_type == CYCLE_TWO;
    const rdp_blend_cycle *first = &modes->blend[0], *last = &modes->blend[two_cycles];
    // Antialiasing blends only while coverage does not overflow, and unread memory counts as full.
    needs->blend = modes->force_blend || (modes->antialias && modes->image_read);
    bool uses_q = needs->blend || modes->color_on_overflow;
    needs->first_blend = two_cycles && (last->p == BLEND_INPUT || (uses_q && last->q == BLEND_INPUT));
    bool first_adds = needs->first_blend && !rdp_blend_is_just_q(first);

    needs->memory_lag = (needs->first_blend && first->q == BLEND_MEMORY) ||
                        (first_adds && (first->p == BLEND_MEMORY || first->b == BLEND_B_MEMORY_COVERAGE));
    needs->memory = needs->memory_lag || last->p == BLEND_MEMORY || (uses_q && last->q == BLEND_MEMORY);
    needs->stale_memory = needs->memory && !modes->image_read;

    bool last_shade = needs->blend && last->a == BLEND_A_SHADE;
    needs->shade |= last_shade || (first_adds && first->a == BLEND_A_SHADE);
    needs->next_pixel |= two_cycles && last_shade;
    needs->alpha = (needs->blend && last->a == BLEND_A_INPUT) || (first_adds && first->a == BLEND_A_INPUT) ||
                   modes->coverage_times_alpha || (modes->alpha_test && !two_cycles);
}

rdp_needs glow64_rdp_needs_of(const rdp_state *state) {
    const rdp_modes *modes = &state->modes;
    const rdp_image *image = &state->color_image;
    rdp_needs needs = {0};
    if (modes->cycle_type == CYCLE_COPY || modes->cycle_type == CYCLE_FILL) {
        needs.lod = modes->mipmap;
        needs.noise = modes->alpha_test && modes->alpha_test_noise;
        // These modes draw the pixel that the scissor's right edge is in.
        needs.rows_overlap = state->scissor.bottom_right.x / 4 >= image->width;
        return needs;
    }
    add_combiner_needs(&needs, state);
    add_blender_needs(&needs, modes);
    needs.noise |= modes->rgb_dither == RGB_DITHER_NOISE || modes->alpha_dither == ALPHA_DITHER_NOISE ||
                   (modes->alpha_test && modes->alpha_test_noise);
    needs.dither_pattern = modes->rgb_dither < RGB_DITHER_NOISE || modes->alpha_dither < ALPHA_DITHER_NOISE;
    needs.depth = modes->depth_test || modes->depth_write;
    needs.rows_overlap = state->scissor.bottom_right.x > 4 * image->width;
    bool same_pixels = image->size == SIZE_16 && image->address / 2 == state->depth_address / 2;
    needs.images_overlap = needs.depth && !same_pixels &&
                           rdp_extents_overlap(glow64_rdp_color_extent(state), glow64_rdp_depth_extent(state));
    return needs;
}

const char *glow64_rdp_drawing_hang(const rdp_state *state) {
    const rdp_modes *modes = &state->modes;
    if (modes->cycle_type == CYCLE_COPY && state->color_image.size == SIZE_32)
        return "copy mode cannot draw onto a 32-bit colour image";
    if (modes->cycle_type != CYCLE_FILL) return NULL;
    if (state->color_image.size == SIZE_4) return "fill mode cannot draw onto a 4-bit colour image";
    if (modes->image_read) return "fill mode cannot draw with image read on";
    if (modes->depth_test) return "fill mode cannot draw with the depth test on";
    if (modes->depth_write && !modes->prim_depth) return "fill mode cannot draw with depth writes on";
    return NULL;
}

const char *glow64_rdp_load_hang(const rdp_state *state, uint64_t word) {
    if (state->texture_image.size == SIZE_4)
        return "a 4-bit texture image cannot be loaded; declare it as 8 or 16 bits";
    if (rdp_opcode_of(word) == RDP_LOAD_TLUT && glow64_rdp_load_area_of(word).rows > 1)
        return "a palette load cannot span several rows";
    return NULL;
}
