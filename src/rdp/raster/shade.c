// Shade: the vertex colours, interpolated.
#include "rdp/raster/attributes.h"

void find_shade(pipeline *p) {
    lane_list *b = &p->lanes;
    table per_quarter_x[CHANNELS] = {0}, per_quarter_y[CHANNELS];
    UNROLLED for (int channel = 0; channel < CHANNELS; channel++) {
        const gradients *from = &p->primitives.of[channel];
        store_narrowed(per_quarter_x[channel], load_wide(from->step) >> 14);
        store(per_quarter_y[channel], bits_from((pair){load(from->per_y.high), load(from->per_y.low)}, 14));
    }
    FOR_VECTORS(lane, b) {
        const lane_places at = places_at(p, b->column, lane);
        const i16v first = load(b->first_sample + lane), x = sample_x(first), y = sample_y(first);
        UNROLLED for (int channel = 0; channel < CHANNELS; channel++) {
            // Two bits of the fraction are kept, as s11.4.
            const i16v corner = interpolate_high(p, channel, at) & ~3;
            const i16v at_sample = corner + x * select_from(per_quarter_x[channel], at.by_primitive) +
                                   y * select_from(per_quarter_y[channel], at.by_primitive);
            // Its nine whole bits stand for -128 to 383, and are clamped.
            store(b->shade[channel] + lane,
                  min(excess(shift_down((at_sample + 128 * 16) << 3, 7), splat(128)), splat(255)));
        }
    }
}
