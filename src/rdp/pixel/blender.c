// The blender: (P * A + Q * B) / 32, once or twice per pixel.
//
// P and Q are colours: the pixel's, the one in memory, or a register. A and B have five bits. A is an alpha's top
// five, so it is 31/32 at most; B is one more than its five, so it can be a whole. Nothing clamps the sum: it keeps
// its low eight bits. That is why adding light to a bright pixel turns it dark.
//
//   (171, 42, 226) * 31/32 + (63, 141, 170) * 32/32 = (228, 181, 388), and 388 is stored as 132.
#include "rdp/pipeline.h"

typedef struct {
    i16v a, b;
} factors;

// value >> count, for a count of at most 4. A negative count does nothing.
INLINE i16v halve(i16v value, i16v count) {
    for (int16_t step = 0; step < 4; step++) value = choose(count > step, value >> 1, value);
    return value;
}

INLINE factors find_factors(const blend_plan *inputs, size_t lane, i16v pixel_slope) {
    i16v a = fetch(inputs->a, lane) >> 3;
    switch (inputs->selectors.b) {
    case BLEND_B_ONE_MINUS_A: return (factors){a, 32 - a};
    case BLEND_B_ONE: return (factors){a, splat(32)};
    case BLEND_B_ZERO: return (factors){a, splat(1)};
    default: {
        // Antialiasing weighs by coverage, in three bits. Of the two surfaces, the one seen more edge-on counts less.
        i16v steeper = pixel_slope - fetch(inputs->memory_slope, lane);
        return (factors){halve(a, steeper) & ~3, (halve(fetch(inputs->memory_coverage, lane) << 2, -steeper) | 3) + 1};
    }
    }
}

// Unless the blend is forced, the sum is divided by A + B instead of 32, with 11 bits by 4. The divider is
// non-restoring, with a remainder of only three bits, so that weights above a whole give garbage.
INLINE i16v divide(i16v sum, factors weights) {
    enum { PLACE = 11, KEPT = (8 << PLACE) - 1 };
    i16v divisor = ((weights.a >> 2) + ((weights.b + 3) >> 2)) << PLACE, negated = splat(16 << PLACE) - divisor;
    // The remainder sits above the dividend's other bits, and the quotient grows in from below.
    i16v work = (((sum & 0x1FFC) << 1) + negated) & KEPT, fits = {0};
#pragma GCC unroll 8
    for (int bit = 0; bit < 8; bit++) {
        work = work + work + (divisor ^ (fits & (divisor ^ negated)));
        fits = work >> 15;
        work = (work & KEPT) - fits;
    }
    return work & 0xFF;
}

static void trace(batch *b, int cycle, size_t lane, factors weights, const i16v sums[3], i16v adds) {
    store(b->trace[cycle].a + lane, weights.a);
    store(b->trace[cycle].b + lane, weights.b);
    store(b->trace[cycle].added + lane, adds);
    for (int channel = RED; channel <= BLUE; channel++) store(b->trace[cycle].sum[channel] + lane, sums[channel] >> 5);
}

// The first of two cycles always adds. The last may pass P or Q through instead.
INLINE void blend_cycle(pipeline *p, const slice *part, bool last, bool always_adds, bool divides) {
    batch *b = &p->batch;
    const blend_plan inputs = p->plan.blend[last];
    const i16v pixel_slope = splat(encode_slope(p->primitive.depth_slope));
    const bool skips_opaque = !always_adds && p->plan.skips_opaque;
    const bool waits_for_overflow = !always_adds && p->unit.state.modes.color_on_overflow;
    const bool finds_wraps = p->plan.finds_wraps, traces = p->traced;
    FOR_VECTORS(lane, part) {
        i16v adds = always_adds ? splat(-1) : load(b->blends + lane);
        if (skips_opaque) adds &= load(b->alpha + lane) < 255;
        if (waits_for_overflow) adds &= load(b->overflows + lane);
        const bool any_division = divides && any(adds & load(b->written + lane));

        factors weights = find_factors(&inputs, lane, pixel_slope);
        i16v sums[3];
#pragma GCC unroll 3
        for (int channel = RED; channel <= BLUE; channel++) {
            i16v first = fetch(inputs.p[channel], lane), second = fetch(inputs.q[channel], lane);
            sums[channel] = first * weights.a + second * weights.b;
            i16v color = choose(adds, any_division ? divide(sums[channel], weights) : sums[channel] >> 5 & 0xFF, first);
            if (waits_for_overflow) color = choose(load(b->overflows + lane), color, second);
            store(b->blended[last][channel] + lane, color);
            if (divides) sums[channel] = color << 5;
        }
        if (finds_wraps)
            store(b->wrapped + lane,
                  load(b->wrapped + lane) | (adds & ((sums[RED] | sums[GREEN] | sums[BLUE]) >> 5 > 255)));
        if (traces) trace(b, last, lane, weights, sums, adds);
    }
}

void blend(pipeline *p, const slice *part) {
    batch *b = &p->batch;
    const rdp_modes *modes = &p->unit.state.modes;
    if (p->plan.finds_wraps) FOR_VECTORS(lane, part) store(b->wrapped + lane, splat(0));
    if (p->plan.blend[0].runs) blend_cycle(p, part, false, true, false);
    if (!p->plan.blend[1].runs) return;
    if (!modes->force_blend)
        blend_cycle(p, part, true, false, true);
    else if (p->plan.skips_opaque || modes->color_on_overflow)
        blend_cycle(p, part, true, false, false);
    else
        blend_cycle(p, part, true, true, false);
}
