// Finds the combiner's equations that can overflow, from the range of each input. Few can, so few pixels are checked.
#include "rdp/commands/needs.h"

typedef struct {
    int32_t least, most;
} range;

static const range any_nine_bits = {-128, 383}, any_byte = {0, 255};

typedef struct {
    const rdp_state *state;
    bool texels_are_bytes;
    range color, alpha; // what the first cycle gives
} input_ranges;

static range range_of(const input_ranges *known, rdp_input input) {
    switch (input) {
    case INPUT_ZERO: return (range){0, 0};
    case INPUT_ONE: return (range){256, 256};
    case INPUT_COMBINED: return known->color;
    case INPUT_COMBINED_ALPHA: return known->alpha;
    case INPUT_NOISE:
    case INPUT_K4: return any_nine_bits;
    case INPUT_K5: return (range){-256, 255};
    case INPUT_LOD_FRACTION: return known->state->modes.sharpen ? (range){-256, 255} : any_byte;
    case INPUT_TEXEL0:
    case INPUT_TEXEL1:
    case INPUT_TEXEL0_ALPHA:
    case INPUT_TEXEL1_ALPHA: return known->texels_are_bytes ? any_byte : any_nine_bits;
    default: return any_byte;
    }
}

static bool fits_a_byte(range values) { return values.least >= 0 && values.most <= any_byte.most; }

static range hull(range a, range b) { return (range){min32(a.least, b.least), max32(a.most, b.most)}; }

static range scaled(range values, int32_t factor) {
    const int32_t from_least = (values.least * factor + 128) >> 8, from_most = (values.most * factor + 128) >> 8;
    return (range){min32(from_least, from_most), max32(from_least, from_most)};
}

// Leaves the range of the equation's result in `result`.
static bool may_overflow(const input_ranges *known, const rdp_equation *equation, range *result) {
    const range a = range_of(known, equation->a), b = range_of(known, equation->b);
    const range c = range_of(known, equation->c), d = range_of(known, equation->d);
    const range difference = {a.least - b.most, a.most - b.least};
    const range product = hull(scaled(difference, c.least), scaled(difference, c.most));
    const bool interpolates = equation->b == equation->d && c.least >= 0;
    const range sum = rdp_equation_is_just_d(equation) ? d
                      : interpolates                   ? hull(a, b)
                                                       : (range){product.least + d.least, product.most + d.most};
    const bool overflows = sum.least < any_nine_bits.least || sum.most > any_nine_bits.most ||
                           (c.most > any_byte.most && !rdp_equation_is_just_d(equation));
    *result = overflows ? any_nine_bits : sum;
    // Noise is meant to be garbage.
    return overflows && equation->a != INPUT_NOISE;
}

static bool takes(const rdp_equation *equation, rdp_input input) {
    return equation->d == input || (!rdp_equation_is_just_d(equation) &&
                                    (equation->a == input || equation->b == input || equation->c == input));
}

rdp_overflows glow64_rdp_possible_overflows(const rdp_state *state, const rdp_needs *needs, bool texels_are_bytes) {
    const rdp_modes *modes = &state->modes;
    const rdp_combiner_cycle *first = &state->combiner[0], *last = &state->combiner[1];
    rdp_overflows found = {0};
    // A chroma key measures distances with all nine bits, and feedback has no value that it is meant to have.
    if (modes->chroma_key || needs->feedback) return found;
    input_ranges known = {.state = state, .texels_are_bytes = texels_are_bytes};
    if (modes->cycle_type == CYCLE_TWO) {
        const bool alpha_is_used = modes->alpha_test || takes(&last->color, INPUT_COMBINED_ALPHA) ||
                                   (needs->alpha && takes(&last->alpha, INPUT_COMBINED_ALPHA));
        found.color[0] = may_overflow(&known, &first->color, &known.color) && takes(&last->color, INPUT_COMBINED);
        found.color_fits_a_byte[0] = fits_a_byte(known.color);
        found.alpha[0] = may_overflow(&known, &first->alpha, &known.alpha) && alpha_is_used;
    }
    range result;
    found.color[1] = may_overflow(&known, &last->color, &result);
    found.color_fits_a_byte[1] = fits_a_byte(result);
    found.alpha[1] = may_overflow(&known, &last->alpha, &result) && needs->alpha;
    return found;
}
