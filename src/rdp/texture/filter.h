// The texture filter, which also converts YUV.
//
// The RDP filters between three texels, not four. It cuts the square around the coordinate along its diagonal, and
// starts from the corner on the coordinate's side:
//
//   corner ── across        opposite ── down
//     │  *   ╱                    ╱       │
//     │    ╱           or       ╱     *   │
//   down ╱   opposite       across ── corner
#pragma once

#include "rdp/texture/texels.h"

enum { ONE_TEXEL = 32 };

// Where a coordinate lies in its square. Fractions are 32nds of a texel.
typedef struct {
    i16v flipped, across, down;
} weights;

INLINE weights weights_of(i16v s_fraction, i16v t_fraction) {
    i16v flipped = s_fraction + t_fraction >= ONE_TEXEL;
    return (weights){flipped, choose(flipped, ONE_TEXEL - s_fraction, s_fraction),
                     choose(flipped, ONE_TEXEL - t_fraction, t_fraction)};
}

// (a * x + b * y + extra + 128) >> 8, which needs more than 16 bits on the way.
INLINE i16v scaled_sum(i16v a, i16v x, i16v b, i16v y, i16v extra) {
    i32v sums[2];
    for (int half = 0; half < 2; half++)
        sums[half] = half_signed(a, half) * half_signed(x, half) + half_signed(b, half) * half_signed(y, half) +
                     half_signed(extra, half) + 128;
    return join_high(sums[0] << 8, sums[1] << 8);
}

// `factors`, when given, are the first cycle's texel, which then takes the place of the weights and the corner.
INLINE i16v filter(const texels square[SQUARE_TEXELS], int channel, weights weight, bool median,
                   const texels *factors) {
    i16v corner = square[SQUARE_CORNER].channel[channel];
    i16v across = square[SQUARE_ACROSS].channel[channel] - corner, down = square[SQUARE_DOWN].channel[channel] - corner;
    // The median filter averages all four texels, but only in the very middle of them.
    i16v middle = median ? (weight.across == ONE_TEXEL / 2) & (weight.down == ONE_TEXEL / 2) : splat(0);
    i16v opposite = square[SQUARE_OPPOSITE].channel[channel] - corner;
    if (factors) {
        const i16v *f = factors->channel;
        return nine_bits(f[BLUE] + scaled_sum(f[RED], across, f[GREEN], down, middle & opposite << 6));
    }
    i16v step = (across * weight.across + down * weight.down + ONE_TEXEL / 2) >> 5;
    return corner + choose(middle, (across + down + opposite + 2) >> 2, step);
}

// YUV to RGB, by the signed coefficients K0 to K3, whose lowest bit is an implied one.
static inline texels convert_yuv(const rdp_state *state, texels from) {
    i16v k[4], none = {0}, u = from.channel[RED], v = from.channel[GREEN], y = from.channel[BLUE];
    for (int i = 0; i < 4; i++) k[i] = splat(2 * sign_extend(state->convert[i], 9) + 1);
    return (texels){{nine_bits(y + scaled_sum(none, none, k[0], v, none)),
                     nine_bits(y + scaled_sum(k[1], u, k[2], v, none)),
                     nine_bits(y + scaled_sum(k[3], u, none, none, none)), nine_bits(y)}};
}
