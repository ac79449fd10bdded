// Each pixel's depth. Its 18 bits are kept as the upper 16 and the lower 2, and as the word that memory would hold.
#include "rdp/raster/attributes.h"

// See commands/depth_format.h. The bits of the slope are left zero.
INLINE i16v compress(i16v high, i16v low) {
    static const table leading_ones = {0, 0, 0, 0, 1, 1, 2, 3};
    const i16v of_first_three = pick(leading_ones, shift_down(high, 13));
    const i16v shift = of_first_three + (pick(leading_ones, high >> 10 & 7) & (of_first_three == 3));
    const i16v exponent = shift + (1 & (high >> 9 == -1));
    const i16v scale = power_of_two(shift), normal = high * scale | low * scale >> 2;
    return exponent << 13 | (normal >> 2 & 0x1FFC);
}

// A gradient moves a sample in steps of 2^10, by 24 bits: the upper 16 are one table, and the lower 8 another.
INLINE void split_gradient(table_pair *to, const table_pair *from) {
    const pair value = {.high = load(from->high), .low = load(from->low)};
    store(to->high, value.high >> 2);
    store(to->low, bits_from(value, 10) & 0xFF);
}

void find_depth(pipeline *p) {
    lane_list *b = &p->lanes;
    table_pair per_x, per_y;
    split_gradient(&per_x, &p->primitives.of[ATTRIBUTE_Z].lane_step);
    split_gradient(&per_y, &p->primitives.of[ATTRIBUTE_Z].per_y);
    FOR_VECTORS(lane, b) {
        const lane_places at = places_at(p, b->column, lane);
        const i16v first = load(b->first_sample + lane), x = sample_x(first), y = sample_y(first);
        const pair corner = interpolate(p, ATTRIBUTE_Z, at), across = pair_of(&per_x, at), down = pair_of(&per_y, at);
        const i16v fraction = (shift_down(corner.low, 8) & ~3) + x * across.low + y * down.low;
        const i16v whole = corner.high + x * across.high + y * down.high + (fraction >> 8);
        // There is one bit too many. The top quarter of the range counts as negative, and the one below it as far.
        const i16v outside = whole >> 15, too_far = ~(whole << 1 >> 15);
        const i16v high = choose(outside, too_far, whole << 1 | (fraction >> 7 & 1));
        const i16v low = choose(outside, too_far, fraction >> 5) & 3;
        store(b->depth_high + lane, high);
        store(b->depth_low + lane, low);
        store(b->depth_word + lane, compress(high, low));
    }
}
