// The depth test, and the depth image, whose format is in commands/depth_format.h.
#include "rdp/commands/depth_format.h"
#include "rdp/raster/attributes.h"
#include "rdp/window.h"

enum { STEEPEST = 15 };

INLINE i32v dropped_bits(i32v exponent) { return max_wide(6 - exponent, splat_wide(0)); }

INLINE i32v compress(i32v z) {
    i32v exponent = 17 - log2_wide((z ^ RDP_FARTHEST) | 0x400);
    return exponent << 13 | (z >> dropped_bits(exponent) & 0x7FF) << 2;
}

INLINE i32v decompress(i32v word) { return RDP_DEPTH_OF(word); }

void interpolate_depth(pipeline *p) {
    batch *b = &p->batch;
    const ramp steps = ramp_of(p, p->primitive.step[ATTRIBUTE_Z]);
    FOR_RUNS(r, &b->whole) {
        size_t lane = r->lane;
        int32_t first = r->at[ATTRIBUTE_Z];
        store(b->z_high + lane, ramp_high(steps, first));
        store(b->z_low + lane, ramp_low(steps, first));
    }
}

INLINE i32v pixel_depth(const pipeline *p, size_t lane, int half) {
    const batch *b = &p->batch;
    i16v high = load(b->z_high + lane), low = load(b->z_low + lane), first = load(b->first_sample + lane);
    i32v corner = (i32v)(half ? join_high((i32v)low, (i32v)high) : join_low((i32v)low, (i32v)high)) >> 10;
    i32v at_sample = 4 * corner + half_unsigned(sample_x(first), half) * (p->primitive.step[ATTRIBUTE_Z] >> 10) +
                     half_unsigned(sample_y(first), half) * (p->primitive.per_y[ATTRIBUTE_Z] >> 10);
    // Nineteen bits, of which the top quarter counts as negative.
    return clamp_wide((((at_sample >> 5) + 0x20000) & 0x7FFFF) - 0x20000, 0, RDP_FARTHEST);
}

void read_depth(pipeline *p, const slice *part) {
    if (!p->unit.state.modes.depth_test) return;
    batch *b = &p->batch;
    const rdp_layout layout = p->plan.depth_layout;
    const rdp_extent reach = p->plan.depth_reach;
    FOR_RUNS(r, part) {
        size_t lane = r->lane;
        window view = open_window(p, reach, rdp_pixel_address(layout, r->pixel), 2 * r->count, VECTOR_BYTES);
        i16v word = swap_bytes(load(view.bytes));
        store(b->memory_depth + lane, word);
        store(b->memory_slope + lane, (word & 3) << 2 | (load_bytes(view.hidden) & 3));
    }
}

// log2 of how far apart two surfaces may be and still count as one. Where depth is stored coarsely, that is farther.
INLINE i16v tolerance(i16v word, i16v memory_slope, i16v pixel_slope) {
    i16v exponent = shift_down(word, 13);
    i16v coarse = min(max(memory_slope + 1, 4 - exponent), splat(STEEPEST));
    return max(choose(exponent < 3, coarse, memory_slope), pixel_slope);
}

INLINE void compare(pipeline *p, size_t lane, const i32v z[2], i16v pixel_slope) {
    batch *b = &p->batch;
    i16v word = load(b->memory_depth + lane), slope = tolerance(word, load(b->memory_slope + lane), pixel_slope);
    i32v old[2], closer[2], near_enough[2], far_enough[2];
    for (int half = 0; half < 2; half++) {
        i32v margin = splat_wide(8) << half_unsigned(slope, half);
        old[half] = decompress(half_unsigned(word, half));
        closer[half] = z[half] < old[half];
        near_enough[half] = z[half] - margin <= old[half];
        far_enough[half] = z[half] + margin >= old[half];
    }
    i16v in_front = alternate((i16v)closer[0], (i16v)closer[1]), cleared = (word | 3) == -1;
    i16v not_behind = alternate((i16v)near_enough[0], (i16v)near_enough[1]);
    i16v not_in_front = alternate((i16v)far_enough[0], (i16v)far_enough[1]);
    i16v coverage = fetch(p->plan.coverage, lane), overflows = ((coverage + load(b->memory[ALPHA] + lane)) & 8) != 0;

    // While coverage does not overflow, the pixel may be the other half of the same surface, so close is enough.
    i16v passes = cleared | choose(overflows, in_front, not_behind);
    switch (p->unit.state.modes.depth_mode) {
    case DEPTH_OPAQUE: break;
    case DEPTH_TRANSPARENT: passes = cleared | in_front; break;
    case DEPTH_DECAL: passes = ~cleared & not_behind & not_in_front; break;
    case DEPTH_INTERPENETRATING: {
        // Where two surfaces cross, coverage shrinks with the gap between them.
        i32v gaps[2];
        for (int half = 0; half < 2; half++)
            gaps[half] = (old[half] >> half_unsigned(slope, half)) - (z[half] >> half_unsigned(slope, half));
        i16v shrunk = (join_low(gaps[0], gaps[1]) & 15) * coverage >> 3 & 15;
        store(b->depth_coverage + lane, choose(in_front & not_in_front & overflows, shrunk, coverage));
    }
    }
    if (p->traced) store(b->depth_tolerance + lane, slope);
    store(b->depth_passes + lane, passes);
    store(b->not_in_front + lane, not_in_front);
}

void test_depth(pipeline *p, const slice *part) {
    const bool tests = p->unit.state.modes.depth_test, writes = p->unit.state.modes.depth_write;
    const i16v pixel_slope = splat(31 - __builtin_clz(p->primitive.depth_slope | 1));

    FOR_VECTORS(lane, part) {
        const i32v z[2] = {pixel_depth(p, lane, 0), pixel_depth(p, lane, 1)};
        if (p->traced) {
            store(p->batch.depth_high + lane, join_high(z[0], z[1]));
            store(p->batch.depth_low + lane, join_low(z[0], z[1]));
        }
        if (tests) compare(p, lane, z, pixel_slope);
        if (writes) store(p->batch.depth_word + lane, join_low(compress(z[0]), compress(z[1])));
    }
}

void write_depth(pipeline *p, const slice *part) {
    if (!p->unit.state.modes.depth_write) return;
    const batch *b = &p->batch;
    const rdp_layout layout = p->plan.depth_layout;
    const rdp_extent reach = p->plan.depth_reach;
    const i16v slope = splat(encode_slope(p->primitive.depth_slope));
    FOR_RUNS(r, part) {
        write_words(p, reach, rdp_pixel_address(layout, r->pixel), r->count, lanes_to_write(b->written, r),
                    load(b->depth_word + r->lane) | slope >> 2, slope & 3);
    }
}
