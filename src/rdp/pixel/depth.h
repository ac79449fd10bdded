// The depth test. The depth image's format is in commands/depth_format.h.
#pragma once

#include "rdp/pipeline.h"

enum { STEEPEST = 15 };

// The four bits that memory keeps of a depth slope: its log2, or for several set bits all their positions at once.
INLINE int32_t encode_slope(uint16_t slope) {
    return (slope & 0xFF00 ? 8 : 0) | (slope & 0xF0F0 ? 4 : 0) | (slope & 0xCCCC ? 2 : 0) | (slope & 0xAAAA ? 1 : 0);
}

// The upper 16 bits of 18, and the lower 2.
typedef struct {
    i16v high, low;
} depth_value;

INLINE depth_value decompress(i16v word) {
    static const table ones = {0, -0x8000, -0x4000, -0x2000, -0x1000, -0x800, -0x400, -0x200};
    static const table scales = {-0x8000, 0x4000, 0x2000, 0x1000, 0x800, 0x400, 0x200, 0x200};
    const i16v exponent = shift_down(word, 13), mantissa = word << 3 & ~31, scale = pick(scales, exponent);
    return (depth_value){.high = pick(ones, exponent) + multiply_high(mantissa, scale),
                         .low = shift_down(mantissa * scale, 14)};
}

// Whether a is at most b plus 8 << tolerance.
INLINE i16v is_within(depth_value a, depth_value b, i16v tolerance) {
    // In the upper bits, and less one, since the widest margin has 17.
    const i16v margin = 2 * power_of_two(tolerance) - 1;
    const i16v beyond = excess(excess(a.high, b.high), margin);
    return excess(beyond, 1 & (a.low <= b.low)) == 0;
}

// log2 of how far apart two surfaces may be and still count as one. Where depth is stored coarsely, that is farther.
INLINE i16v tolerance_of(i16v word, i16v memory_slope, i16v pixel_slope) {
    const i16v exponent = shift_down(word, 13);
    const i16v coarse = min(max(memory_slope + 1, 4 - exponent), splat(STEEPEST));
    return max(choose(exponent < 3, coarse, memory_slope), pixel_slope);
}

// Where two surfaces cross, coverage shrinks with the gap between them.
static inline i16v coverage_at_crossing(depth_value pixel, depth_value old, i16v tolerance, i16v coverage) {
    i32v gaps[2];
    for (int half = 0; half < 2; half++) {
        const i32v near = half_unsigned(pixel.high, half) << 2 | half_unsigned(pixel.low, half);
        const i32v far = half_unsigned(old.high, half) << 2 | half_unsigned(old.low, half);
        gaps[half] = (far >> half_unsigned(tolerance, half)) - (near >> half_unsigned(tolerance, half));
    }
    return (join_low(gaps[0], gaps[1]) & 15) * coverage >> 3 & 15;
}

typedef struct {
    i16v passes, not_in_front; // masks
    i16v coverage, tolerance;
} depth_verdict;

typedef struct {
    depth_value depth;
    i16v word, slope, coverage;
    i16v overflows; // its coverage, with that in memory
} depth_candidate;

// Words are in the order of their depths.
INLINE i16v is_in_front(i16v word, i16v memory_word) { return below_unsigned(word | 3, memory_word); }
INLINE i16v is_cleared(i16v memory_word) { return (memory_word | 3) == -1; }
INLINE i16v passes_by_order(i16v word, i16v memory_word) {
    return is_cleared(memory_word) | is_in_front(word, memory_word);
}

// Whether that is all there is to the test, for a pixel whose coverage overflows.
INLINE bool is_by_order_alone(rdp_depth_mode mode) { return mode == DEPTH_OPAQUE || mode == DEPTH_TRANSPARENT; }

INLINE depth_verdict test_depth(rdp_depth_mode mode, depth_candidate pixel, i16v memory_word, i16v memory_slope) {
    const depth_value old = decompress(memory_word);
    const i16v tolerance = tolerance_of(memory_word, memory_slope, pixel.slope);
    const i16v in_front = is_in_front(pixel.word, memory_word), cleared = is_cleared(memory_word);
    const i16v not_behind = is_within(pixel.depth, old, tolerance);
    depth_verdict verdict = {
        .not_in_front = is_within(old, pixel.depth, tolerance), .coverage = pixel.coverage, .tolerance = tolerance};

    // While coverage does not overflow, the pixel may be the other half of the same surface, so close is enough.
    verdict.passes = cleared | choose(pixel.overflows, in_front, not_behind);
    if (mode == DEPTH_TRANSPARENT) verdict.passes = passes_by_order(pixel.word, memory_word);
    if (mode == DEPTH_DECAL) verdict.passes = ~cleared & not_behind & verdict.not_in_front;
    const i16v crosses = in_front & verdict.not_in_front & pixel.overflows;
    if (mode == DEPTH_INTERPENETRATING && any(crosses))
        verdict.coverage =
            choose(crosses, coverage_at_crossing(pixel.depth, old, tolerance, pixel.coverage), pixel.coverage);
    return verdict;
}
