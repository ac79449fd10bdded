// From the framebuffer's pixels to the screen's: a linear mix of two rows, and then of two neighbours in the result.
#pragma once

#include "vi/rows.h"

INLINE i16v round_weighted(i16v sum) { return (sum + VI_WHOLE_WEIGHT / 2) >> VI_WEIGHT_BITS; }

static void mix_rows(const colors *upper, const colors *lower, int16_t weight, colors *to, size_t count) {
    const int16_t rest = VI_WHOLE_WEIGHT - weight;
    for (int c = 0; c < CHANNELS; c++) {
        for (size_t x = MARGIN; x < MARGIN + count; x += VECTOR_BYTES) {
            const u8v a = load(upper->channel[c] + x), b = load(lower->channel[c] + x);
            store(to->channel[c] + x, join(round_weighted(even(a) * rest + even(b) * weight),
                                           round_weighted(odd(a) * rest + odd(b) * weight)));
        }
    }
}

// For each pixel of the screen, a vector has two bytes: the framebuffer's pixel to its left, and that to its right.
enum { PIXELS_PER_VECTOR = VECTOR_BYTES / 2, LINE_VECTORS = GLOW64_TV_WIDTH / PIXELS_PER_VECTOR };

// The same for every line of a field.
typedef struct {
    u8v offsets[LINE_VECTORS], weights[LINE_VECTORS];
    uint16_t starts[LINE_VECTORS][WINDOWS];
    bool is_far; // some offset leaves its window
} line_plan;

static void plan_line(const vi_field *field, line_plan *plan) {
    const uint32_t first_index = MARGIN + 1, fraction = field->x.start % (1 << VI_FRACTION_BITS);
    plan->is_far = false;
    for (uint32_t x = 0; x < GLOW64_TV_WIDTH; x++) {
        const uint32_t position = fraction + x * field->x.step, index = first_index + vi_pixel_at(position);
        const uint32_t vector = x / PIXELS_PER_VECTOR, lane = 2 * (x % PIXELS_PER_VECTOR);
        const uint32_t weight = field->resample ? vi_weight_at(position) : 0;
        uint16_t *start = &plan->starts[vector][lane / WINDOW_BYTES];
        if (lane % WINDOW_BYTES == 0) *start = index;
        plan->offsets[vector][lane] = index - *start;
        plan->offsets[vector][lane + 1] = index - *start + 1;
        plan->weights[vector][lane] = VI_WHOLE_WEIGHT - weight;
        plan->weights[vector][lane + 1] = weight;
        plan->is_far |= index - *start + 1 >= WINDOW_BYTES;
    }
}

INLINE i16v resample(const line_plan *plan, const uint8_t *channel, size_t vector) {
    const u8v pairs = plan->is_far ? gather_far(channel, plan->starts[vector], plan->offsets[vector])
                                   : gather(channel, plan->starts[vector], plan->offsets[vector]);
    return round_weighted(weigh_pairs(pairs, plan->weights[vector]));
}
