// The colour combiner: (A - B) * C + D for each channel, once or twice per pixel.
#include "rdp/pipeline.h"

// C is s1.8, so unlike the other inputs it is negative from 256 on.
INLINE i16v sum_of(const equation_plan *equation, size_t lane) {
    i16v product = multiply_round(fetch(equation->a, lane) - fetch(equation->b, lane), fetch(equation->c, lane) << 7);
    return product + fetch(equation->d, lane);
}

INLINE i16v evaluate(const equation_plan *equation, size_t lane) { return nine_bits(sum_of(equation, lane)); }

static void combine_batch(pipeline *p) {
    batch *b = &p->batch;
    for (int cycle = !p->plan.two_cycles; cycle < 2; cycle++) {
        for (int channel = 0; channel < CHANNELS; channel++) {
            if (p->plan.equations[cycle][channel].just_d) continue;
            const equation_plan equation = p->plan.equations[cycle][channel];
            FOR_VECTORS(lane, &b->whole) store(b->combined[cycle][channel] + lane, evaluate(&equation, lane));
        }
    }
}

// With feedback, each lane depends on its neighbour. Every pass over a vector settles at least one more of them.
static void settle_vector(pipeline *p, size_t lane, int32_t count) {
    for (bool changed = true; changed && count > 0; count--) {
        i16v changes = {0};
        for (int cycle = !p->plan.two_cycles; cycle < 2; cycle++) {
            for (int channel = 0; channel < CHANNELS; channel++) {
                int16_t *to = p->batch.combined[cycle][channel] + lane;
                i16v result = evaluate(&p->plan.equations[cycle][channel], lane);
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
    int32_t lane = last_lane_drawn(p, s) + (two_cycles ? p->plan.direction : 0);
    for (int channel = 0; channel < CHANNELS; channel++)
        p->unit.carry.combined[channel] = fetch_one(p->plan.combined[!two_cycles][channel], lane);
}

static void combine_with_feedback(pipeline *p) {
    const int direction = p->plan.direction;
    FOR_SPANS(s, &p->batch.whole) {
        int32_t lane = first_lane_drawn(p, s);
        for (int channel = 0; channel < CHANNELS; channel++)
            p->batch.combined[1][channel][lane - direction] = p->unit.carry.combined[channel];
        for (int32_t left = s->pixels + p->plan.two_cycles; left > 0; left -= LANES, lane += direction * LANES)
            settle_vector(p, direction > 0 ? lane : lane - (LANES - 1), min32(left, LANES));
        carry_from(p, s);
    }
}

// With chroma key on, the equation measures how far a colour is from the key, and the worst channel gives the alpha.
static void find_key_alpha(pipeline *p) {
    FOR_VECTORS(lane, &p->batch.whole) {
        i32v alphas[2] = {splat_wide(255), splat_wide(255)};
        for (int channel = RED; channel <= BLUE; channel++) {
            const equation_plan *equation = &p->plan.equations[1][channel];
            i16v difference = fetch(equation->a, lane) - fetch(equation->b, lane),
                 c = fetch(equation->c, lane) << 7 >> 7;
            for (int half = 0; half < 2; half++) {
                i32v sum = half_signed(difference, half) * half_signed(c, half) +
                           half_signed(fetch(equation->d, lane), half) * 256;
                i32v away = (sum + 128) << 15 >> 15; // s8.8
                i32v negated = (((away & 15) == 8) & 16) - away;
                i32v inside = 16 * p->unit.state.key_width[channel] + choose_wide(away > 0, negated, away);
                alphas[half] = min_wide(alphas[half], max_wide(inside, splat_wide(0)));
            }
        }
        store(p->batch.key_alpha + lane, join_low(alphas[0], alphas[1]));
    }
}

void combine(pipeline *p) {
    batch *b = &p->batch;
    if (p->plan.needs.feedback) {
        combine_with_feedback(p);
    } else {
        combine_batch(p);
        carry_from(p, &b->whole.spans[b->whole.span_count - 1]);
    }
    if (p->unit.state.modes.chroma_key && p->plan.needs.alpha) find_key_alpha(p);
    for (int channel = RED; channel <= BLUE; channel++) {
        const operand from = p->plan.unclamped[channel];
        if (from.values == p->plan.color[channel].values) continue;
        FOR_VECTORS(lane, &b->whole) store(b->color[channel] + lane, clamp_to_byte(fetch(from, lane)));
    }
}

// Marks the lanes whose sum leaves its nine bits, or that take a first cycle's result of one or more as negative.
static void mark_overflows(pipeline *p, const slice *part, const equation_plan *equation, rdp_input factor) {
    const bool factor_is_unsigned = factor != INPUT_K5 && factor != INPUT_LOD_FRACTION;
    FOR_VECTORS(lane, part) {
        const i16v sum = sum_of(equation, lane);
        i16v wrong = sum != nine_bits(sum);
        if (factor_is_unsigned)
            wrong |= (fetch(equation->c, lane) > 255) & (fetch(equation->a, lane) != fetch(equation->b, lane));
        store(p->batch.combiner_wrapped + lane, load(p->batch.combiner_wrapped + lane) | wrong);
    }
}

void find_overflows(pipeline *p, const slice *part) {
    const plan *how = &p->plan;
    const rdp_state *state = &p->unit.state;
    int16_t *wrapped = p->batch.combiner_wrapped;
    FOR_VECTORS(lane, part) store(wrapped + lane, splat(0));
    for (int cycle = 0; cycle < 2; cycle++)
        for (int channel = RED; how->overflows.color[cycle] && channel <= BLUE; channel++)
            mark_overflows(p, part, &how->equations[cycle][channel], state->combiner[cycle].color.c);
    // A colour that the blender weighs by an alpha of zero is not seen.
    if (state->modes.force_blend && how->blend[1].selectors.a == BLEND_A_INPUT &&
        how->blend[1].selectors.p == BLEND_INPUT)
        FOR_VECTORS(lane, part) store(wrapped + lane, load(wrapped + lane) & (load(p->batch.alpha + lane) >> 3 != 0));
    for (int cycle = 0; cycle < 2; cycle++)
        if (how->overflows.alpha[cycle])
            mark_overflows(p, part, &how->equations[cycle][ALPHA], state->combiner[cycle].alpha.c);
}
