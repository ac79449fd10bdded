// Only sums and products of doubles, which IEEE 754 defines to the bit. libdragon's compiler flags keep their order.
#include "sine.h"

#include <math.h>

// A quarter turn, in pieces short enough that their products with the number of quarter turns are exact.
static const double quarter_turn[] = {0x1.921fb544p+0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};

// Taylor's series: each term is the one before it, times -x^2 and one of these.
#define STEP(n) (1.0 / ((n) * ((n) + 1)))
static const double sine_steps[] = {STEP(2), STEP(4), STEP(6), STEP(8), STEP(10), STEP(12), STEP(14), STEP(16)};
static const double cosine_steps[] = {STEP(1), STEP(3), STEP(5), STEP(7), STEP(9), STEP(11), STEP(13), STEP(15)};

// The series divided by its first term, less one.
static double tail(const double steps[8], double square) {
    double sum = 0;
#pragma GCC unroll 8
    for (int i = 7; i >= 0; i--) sum = -square * steps[i] * (1 + sum);
    return sum;
}

glow64_direction glow64_direction_of(double angle) {
    // So small that the square could be subnormal, which is an exception on the console.
    if (fabs(angle) < 0x1p-30) return (glow64_direction){angle, 1};
    if (!(fabs(angle) < 0x1p30)) {
        angle = fmod(angle, 4 * M_PI_2);
        if (isnan(angle)) return (glow64_direction){angle, angle};
    }
    int quarters = (int)(angle * M_2_PI + (angle < 0 ? -0.5 : 0.5));
    for (int i = 0; i < 3; i++) angle -= quarters * quarter_turn[i];
    double square = angle * angle;
    double sine = angle + angle * tail(sine_steps, square), cosine = 1 + tail(cosine_steps, square);
    switch (quarters & 3) {
    case 0: return (glow64_direction){sine, cosine};
    case 1: return (glow64_direction){cosine, -sine};
    case 2: return (glow64_direction){-sine, -cosine};
    default: return (glow64_direction){-cosine, sine};
    }
}
