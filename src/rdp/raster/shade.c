// Shade: the vertex colours, interpolated.
#include "rdp/raster/attributes.h"

void find_shade(pipeline *p) {
    batch *b = &p->batch;
    const primitive *shape = &p->primitive;
    // Sixteen bits are kept per pixel, as s11.4 whose two lowest bits are still zero.
    enum { UP = 16, DROPPED = 3 };
    ramp ramps[CHANNELS];
    i16v per_quarter_x[CHANNELS], per_quarter_y[CHANNELS];
    for (int channel = 0; channel < CHANNELS; channel++) {
        ramps[channel] = ramp_of(p, shape->step[channel] * UP);
        per_quarter_x[channel] = splat(shape->step[channel] >> 14);
        per_quarter_y[channel] = splat(shape->per_y[channel] >> 14);
    }
    FOR_RUNS(r, &b->whole) {
        size_t lane = r->lane;
        for (int channel = 0; channel < CHANNELS; channel++)
            store(b->shade[channel] + lane, ramp_high(ramps[channel], r->at[channel] * UP));
    }
    FOR_VECTORS(lane, &b->whole) {
        i16v first = load(b->first_sample + lane), x = sample_x(first), y = sample_y(first);
        for (int channel = 0; channel < CHANNELS; channel++) {
            i16v corner = load(b->shade[channel] + lane) & ~DROPPED;
            i16v at_sample = corner + x * per_quarter_x[channel] + y * per_quarter_y[channel];
            store(b->shade[channel] + lane, clamp_to_byte(nine_bits(at_sample >> 4)));
        }
    }
}
