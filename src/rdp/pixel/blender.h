// The blender: (P * A + Q * B) / 32, once or twice per pixel.
//
// P and Q are colours: the pixel's, the one in memory, or a register. A and B have five bits. A is an alpha's top
// five, so it is 31/32 at most; B is one more than its five, so it can be a whole. Nothing clamps the sum: it keeps
// its low eight bits. That is why adding light to a bright pixel turns it dark.
//
//   (171, 42, 226) * 31/32 + (63, 141, 170) * 32/32 = (228, 181, 388), and 388 is stored as 132.
//
// The first of two cycles always does just that. The last cycle, or the only one, first decides whether to add:
//
//   it gives   when
//   Q          "colour on coverage overflow" is on, and the coverage did not overflow
//   P          the blend is not forced, and this is no antialiased edge (coverage.h)
//   P          the blend is A and 1 - A of the pixel's own alpha, and that is 255
//   the sum    the blend is forced; this is the sum that can wrap
//   the mean   otherwise, at an antialiased edge: the sum is divided by A + B instead of 32
//
// Dither comes after either.
#pragma once

#include "rdp/pipeline.h"

// What a vector's pixels hold in the colour and depth images.
typedef struct {
    i16v color[3];
    i16v coverage; // 0 to 7
    i16v depth_word, slope;
} memory_pixels;

typedef struct {
    i16v p[3], q[3], a, b;
} blend_inputs;

typedef struct {
    i16v adds;   // a mask of the lanes that give the sum or the mean
    i16v sum[3]; // in 32nds, before the wrap
    i16v color[3];
} blend_result;

// value >> count, for a count of at most 4. A negative count does nothing.
INLINE i16v halve(i16v value, i16v count) {
    static const table sixteenths = {16, 8, 4, 2, 1};
    return value * pick(sixteenths, min(max(count, splat(0)), splat(4))) >> 4;
}

INLINE blend_inputs select_inputs(const blend_plan *from, rdp_blend_cycle selectors, size_t lane,
                                  const memory_pixels *memory, i16v pixel_slope) {
    blend_inputs inputs = {.a = load(from->a + lane) >> 3};
    UNROLLED for (int channel = RED; channel <= BLUE; channel++) {
        inputs.p[channel] = selectors.p == BLEND_MEMORY ? memory->color[channel] : load(from->p[channel] + lane);
        inputs.q[channel] = selectors.q == BLEND_MEMORY ? memory->color[channel] : load(from->q[channel] + lane);
    }
    if (selectors.b == BLEND_B_MEMORY_COVERAGE) {
        // Antialiasing weighs by coverage, in three bits. Of the two surfaces, the one seen more edge-on counts less.
        const i16v steeper = pixel_slope - memory->slope;
        inputs.a = halve(inputs.a, steeper) & ~3;
        inputs.b = (halve(memory->coverage << 2, -steeper) | 3) + 1;
    } else if (selectors.b == BLEND_B_ONE_MINUS_A) {
        inputs.b = 32 - inputs.a;
    } else {
        inputs.b = selectors.b == BLEND_B_ONE ? splat(32) : splat(1);
    }
    return inputs;
}

// The whole of the first cycle, and the start of the last.
INLINE blend_result add_colors(const blend_inputs *inputs) {
    blend_result result = {.adds = splat(-1)};
    UNROLLED for (int channel = RED; channel <= BLUE; channel++) {
        result.sum[channel] = inputs->p[channel] * inputs->a + inputs->q[channel] * inputs->b;
        result.color[channel] = result.sum[channel] >> 5 & 0xFF;
    }
    return result;
}

INLINE i16v has_wrapped(const blend_result *result) {
    return result->adds & ((result->sum[RED] | result->sum[GREEN] | result->sum[BLUE]) >= 256 * 32);
}

// The divider takes 11 bits by 4. It is non-restoring, with a remainder of only three bits, so that it gives garbage
// for weights above a whole.
static inline i16v divide_as_hardware(i16v dividend, i16v eighths) {
    enum { PLACE = 11, KEPT = (8 << PLACE) - 1 };
    const i16v divisor = eighths << PLACE, negated = splat(16 << PLACE) - divisor;
    // The remainder sits above the dividend's other bits, and the quotient grows in from below.
    i16v work = ((dividend << 1) + negated) & KEPT, fits = {0};
    for (int bit = 0; bit < 8; bit++) {
        work = work + work + choose(fits, negated, divisor);
        fits = work >> 15;
        work = (work & KEPT) - fits;
    }
    return work & 0xFF;
}

// Turns the sums into means. Where the divider is right, a multiplication gives the same much sooner.
INLINE void divide_by_weights(blend_result *result, const blend_inputs *inputs, i16v wanted) {
    static const table reciprocals = {16384, 8192, 5462, 4096, 3277, 2731, 2341, 2048}; // 2^14 / n, rounded up
    const i16v eighths = (inputs->a >> 2) + ((inputs->b + 3) >> 2), reciprocal = pick(reciprocals, (eighths - 1) & 7);
    i16v dividends[3], *means = result->color;
    UNROLLED for (int channel = RED; channel <= BLUE; channel++) {
        dividends[channel] = result->sum[channel] & 0x1FFC;
        means[channel] = multiply_high(dividends[channel], reciprocal);
    }
    const bool is_garbage = any(wanted & ((eighths > 8) | ((means[RED] | means[GREEN] | means[BLUE]) > 255)));
    UNROLLED for (int channel = RED; channel <= BLUE; channel++) {
        if (__builtin_expect(is_garbage, false)) means[channel] = divide_as_hardware(dividends[channel], eighths);
        result->sum[channel] = means[channel] << 5;
    }
}

// The rows of the table above. Each mask is true in the lanes that it names.
typedef struct {
    bool forced, on_overflow_only, skips_opaque;
    i16v overflows, is_edge, is_opaque;
    i16v written; // the other lanes' results do not matter
} blend_conditions;

INLINE blend_result last_cycle(const blend_inputs *inputs, blend_conditions when) {
    blend_result result = add_colors(inputs);
    if (when.forced & !when.skips_opaque & !when.on_overflow_only) return result;
    if (!when.forced) result.adds = when.is_edge;
    if (when.skips_opaque) result.adds &= ~when.is_opaque;
    if (when.on_overflow_only) result.adds &= when.overflows;
    if (!when.forced) divide_by_weights(&result, inputs, result.adds & when.written);
    UNROLLED for (int channel = RED; channel <= BLUE; channel++) {
        result.color[channel] = choose(result.adds, result.color[channel], inputs->p[channel]);
        if (when.on_overflow_only)
            result.color[channel] = choose(when.overflows, result.color[channel], inputs->q[channel]);
    }
    return result;
}

// Dither rounds a channel up to the next five-bit value if its low bits exceed the threshold. This leaves garbage in
// those low bits.
INLINE i16v dither_top_bits(i16v color, i16v threshold) { return min(color + (threshold ^ 7), splat(255)); }

// The colour image's depth makes no difference.
INLINE i16v dither(i16v color, i16v threshold) {
    return choose((color & 7) > threshold, min((color | 7) + 1, splat(255)), color);
}
