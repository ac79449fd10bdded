// Shade: the vertex colours, interpolated.
#include "rdp/raster/attributes.h"

void find_shade(pipeline *p) {
    lane_list *b = &p->lanes;
    table per_quarter_x[CHANNELS], per_quarter_y[CHANNELS];
    UNROLLED for (int channel = 0; channel < CHANNELS; channel++) {
        const gradients *from = &p->primitives.of[channel];
        store(per_quarter_x[channel], bits_from((pair){load(from->lane_step.high), load(from->lane_step.low)}, 14));
        store(per_quarter_y[channel], bits_from((pair){load(from->per_y.high), load(from->per_y.low)}, 14));
    }
    FOR_VECTORS(lane, b) {
        const lane_places at = places_at(p, b->column, lane);
        const i16v first = load(b->first_sample + lane), x = sample_x(first), y = sample_y(first);
        UNROLLED for (int channel = 0; channel < CHANNELS; channel++) {
            // Two bits of the fraction are kept, as s11.4.
            const i16v corner = bits_from(interpolate(p, channel, at), 12) & ~3;
            const i16v at_sample = corner + x * select_from(per_quarter_x[channel], at.by_primitive) +
                                   y * select_from(per_quarter_y[channel], at.by_primitive);
            store(b->shade[channel] + lane, clamp_to_byte(nine_bits(at_sample >> 4)));
        }
    }
}
