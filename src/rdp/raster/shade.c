// Shade: the vertex colours, interpolated.
#include "rdp/raster/attributes.h"

INLINE void shade_channels(pipeline *p, int first, int end) {
    lane_list *b = &p->lanes;
    const size_t corners_end = b->corners_end;
    FOR_VECTORS(lane, b) {
        const lane_places at = places_at(p, lane);
        const i16v sample = load(b->first_sample + lane), x = sample_x(sample), y = sample_y(sample);
        UNROLLED for (int channel = first; channel < end; channel++) {
            const gradients *from = &p->primitives.of[channel];
            // u9.7, of which two bits of the fraction are kept.
            i16v value = spread(p->rows.start_high[channel], at.by_row) + change_of(p, channel, at).high;
            if (lane >= corners_end)
                value = (value & ~31) + x * select_from(from->per_sample_x.high, at.by_primitive) +
                        y * select_from(from->per_sample_y.high, at.by_primitive);
            store(b->shade[channel] + lane, min(excess(shift_down(value, 7), splat(SHADE_BIAS)), splat(255)));
        }
    }
}

void find_shade(pipeline *p) {
    if (p->plan.attributes >> RED & 1) shade_channels(p, RED, ALPHA);
    if (p->plan.attributes >> ALPHA & 1) shade_channels(p, ALPHA, CHANNELS);
}
