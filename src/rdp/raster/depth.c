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

void find_depth(pipeline *p) {
    lane_list *b = &p->lanes;
    const gradients *from = &p->primitives.of[ATTRIBUTE_Z];
    const size_t corners_end = b->corners_end;
    FOR_VECTORS(lane, b) {
        const lane_places at = places_at(p, lane);
        const pair corner = interpolate(p, ATTRIBUTE_Z, at);
        i16v whole = corner.high, fraction = shift_down(corner.low, 8);
        if (lane >= corners_end) {
            const i16v first = load(b->first_sample + lane), x = sample_x(first), y = sample_y(first);
            const pair across = pair_of(&from->per_sample_x, at), down = pair_of(&from->per_sample_y, at);
            fraction = (fraction & ~3) + x * across.low + y * down.low;
            whole += x * across.high + y * down.high + (fraction >> 8);
        }
        // There is one bit too many. The top quarter of the range counts as negative, and the one below it as far.
        const i16v outside = whole >> 15, too_far = ~(whole << 1 >> 15);
        const i16v high = choose(outside, too_far, whole << 1 | (fraction >> 7 & 1));
        const i16v low = choose(outside, too_far, fraction >> 5) & 3;
        store(b->depth_high + lane, high);
        store(b->depth_low + lane, low);
    }
    FOR_VECTORS(lane, b) store(b->depth_word + lane, compress(load(b->depth_high + lane), load(b->depth_low + lane)));
}
