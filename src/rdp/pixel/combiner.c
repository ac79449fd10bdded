// The colour combiner: (A - B) * C + D for each channel, once or twice per pixel.
#include "rdp/pipeline.h"
#include "rdp/vector/masked.h"

// C is s1.8, so unlike the other inputs it is negative from 256 on.
INLINE i16v product_of(i16v difference, const equation_plan *equation, size_t lane) {
    return multiply_round(difference, load(equation->c + lane) << 7);
}

INLINE i16v sum_of(const equation_plan *equation, size_t lane) {
    return product_of(load(equation->a + lane) - load(equation->b + lane), equation, lane) + load(equation->d + lane);
}

INLINE i16v evaluate(const equation_plan *equation, size_t lane) { return nine_bits(sum_of(equation, lane)); }

// What the loop below is compiled apart for.
typedef struct {
    int first, end;    // channels
    bool just_product; // B and D are zero
    bool fits;         // the result needs no wrapping
} combining;

INLINE void combine_lanes(pipeline *p, int cycle, combining how) {
    lane_list *b = &p->lanes;
    equation_plan equations[CHANNELS];
    UNROLLED for (int channel = how.first; channel < how.end; channel++) equations[channel] =
        p->plan.equations[cycle][channel];
    FOR_VECTORS(lane, b) {
        UNROLLED for (int channel = how.first; channel < how.end; channel++) {
            const equation_plan *equation = &equations[channel];
            const i16v sum =
                how.just_product ? product_of(load(equation->a + lane), equation, lane) : sum_of(equation, lane);
            store(b->combined[cycle][channel] + lane, how.fits ? sum : nine_bits(sum));
        }
    }
}

static void combine_batch(pipeline *p) {
    for (int cycle = !p->plan.two_cycles; cycle < 2; cycle++) {
        const equation_plan *color = &p->plan.equations[cycle][RED];
        const bool just_product = color->b == p->lanes.zero && color->d == p->lanes.zero;
        if (!p->plan.equations[cycle][ALPHA].just_d)
            combine_lanes(p, cycle, (combining){.first = ALPHA, .end = CHANNELS});
        if (color->just_d) continue;
        if (just_product && p->plan.overflows.color_fits_a_byte[cycle])
            combine_lanes(p, cycle, (combining){.end = ALPHA, .just_product = true, .fits = true});
        else
            combine_lanes(p, cycle, (combining){.end = ALPHA});
    }
}

// With feedback, each lane depends on its neighbour. Every pass over a vector settles at least one more of them.
static void settle_vector(pipeline *p, size_t lane, int32_t count) {
    const i16v wanted = first_lanes(count);
    for (bool changed = true; changed && count > 0; count--) {
        i16v changes = {0};
        for (int cycle = !p->plan.two_cycles; cycle < 2; cycle++) {
            for (int channel = 0; channel < CHANNELS; channel++) {
                int16_t *to = p->lanes.combined[cycle][channel] + lane;
                const i16v result = choose(wanted, evaluate(&p->plan.equations[cycle][channel], lane), load(to));
                changes |= result ^ load(to);
                store(to, result);
            }
        }
        changed = any(changes != 0);
    }
}

// Leaves in the combiner's register what a span leaves there: in 2-cycle mode, the first cycle of the pixel after it.
static void carry_from(pipeline *p, const span *s) {
    bool two_cycles = p->plan.two_cycles;
    int32_t lane = s->last_lane + (two_cycles ? s->direction : 0);
    for (int channel = 0; channel < CHANNELS; channel++)
        p->unit.carry.combined[channel] = p->plan.combined[!two_cycles][channel][lane];
}

static void combine_with_feedback(pipeline *p) {
    FOR_SPANS(s, p) {
        for (int channel = 0; channel < CHANNELS; channel++)
            p->lanes.combined[1][channel][s.first_lane - s.direction] = p->unit.carry.combined[channel];
        for (int32_t done = 0, total = s.pixels + p->plan.two_cycles; done < total; done += LANES) {
            const int32_t count = min32(total - done, LANES);
            settle_vector(p, s.direction > 0 ? s.first_lane + done : s.first_lane + 1 - done - count, count);
        }
        carry_from(p, &s);
    }
}

// With chroma key on, the equation measures how far a colour is from the key, and the worst channel gives the alpha.
static void find_key_alpha(pipeline *p) {
    FOR_VECTORS(lane, &p->lanes) {
        i32v alphas[2] = {splat_wide(255), splat_wide(255)};
        for (int channel = RED; channel <= BLUE; channel++) {
            const equation_plan *equation = &p->plan.equations[1][channel];
            i16v difference = load(equation->a + lane) - load(equation->b + lane),
                 c = load(equation->c + lane) << 7 >> 7;
            for (int half = 0; half < 2; half++) {
                i32v sum = half_signed(difference, half) * half_signed(c, half) +
                           half_signed(load(equation->d + lane), half) * 256;
                i32v away = (sum + 128) << 15 >> 15; // s8.8
                i32v negated = (((away & 15) == 8) & 16) - away;
                i32v inside = 16 * p->unit.state.key_width[channel] + choose_wide(away > 0, negated, away);
                alphas[half] = min_wide(alphas[half], max_wide(inside, splat_wide(0)));
            }
        }
        store(p->lanes.key_alpha + lane, join_low(alphas[0], alphas[1]));
    }
}

void combine(pipeline *p) {
    lane_list *b = &p->lanes;
    if (p->plan.needs.feedback) {
        combine_with_feedback(p);
    } else {
        combine_batch(p);
        if (b->end_row > p->rows.last) {
            const span last = span_at(p, p->rows.last);
            carry_from(p, &last);
        }
    }
    if (p->unit.state.modes.chroma_key && p->plan.needs.alpha) find_key_alpha(p);
    if (p->plan.overflows.color_fits_a_byte[1]) return;
    const operand *from = p->plan.unclamped;
    FOR_VECTORS(lane, b) {
        UNROLLED for (int channel = RED; channel <= BLUE; channel++)
            store(b->color[channel] + lane, clamp_to_byte(load(from[channel] + lane)));
    }
}

// Marks the lanes whose sum leaves its nine bits, or that take a first cycle's result of one or more as negative.
static void mark_overflows(pipeline *p, const equation_plan *equation, rdp_input factor) {
    const bool factor_is_unsigned = factor != INPUT_K5 && factor != INPUT_LOD_FRACTION;
    FOR_VECTORS(lane, &p->lanes) {
        const i16v sum = sum_of(equation, lane);
        i16v wrong = sum != nine_bits(sum);
        if (factor_is_unsigned)
            wrong |= (load(equation->c + lane) > 255) & (load(equation->a + lane) != load(equation->b + lane));
        store(p->lanes.combiner_wrapped + lane, load(p->lanes.combiner_wrapped + lane) | wrong);
    }
}

void find_overflows(pipeline *p) {
    const plan *how = &p->plan;
    const rdp_state *state = &p->unit.state;
    int16_t *wrapped = p->lanes.combiner_wrapped;
    FOR_VECTORS(lane, &p->lanes) store(wrapped + lane, splat(0));
    for (int cycle = 0; cycle < 2; cycle++)
        for (int channel = RED; how->overflows.color[cycle] && channel <= BLUE; channel++)
            mark_overflows(p, &how->equations[cycle][channel], state->combiner[cycle].color.c);
    // A colour that the blender weighs by an alpha of zero is not seen.
    if (state->modes.force_blend && how->blend[1].selectors.a == BLEND_A_INPUT &&
        how->blend[1].selectors.p == BLEND_INPUT) {
        FOR_VECTORS(lane, &p->lanes) {
            store(wrapped + lane, load(wrapped + lane) & (load(p->lanes.alpha + lane) >> 3 != 0));
        }
    }
    for (int cycle = 0; cycle < 2; cycle++)
        if (how->overflows.alpha[cycle])
            mark_overflows(p, &how->equations[cycle][ALPHA], state->combiner[cycle].alpha.c);
}
