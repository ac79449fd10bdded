// Gamma correction, and the dither that hides its steps.
#pragma once

#include "vi/lanes.h"

enum { GAMMA_DITHER_BITS = 6 };

// Sixteen random bits a lane, from a hash of where each pair of lanes is. Every width of vector gives the same.
INLINE u16v gamma_noise(uint32_t seed, uint32_t y, uint32_t x) {
    u32v hash = (LANEWISE(u32v, i) + (y << 10 | x / 2)) * 0x9E3779B1 + seed * 0x7FEB352D;
    hash = (hash ^ hash >> 15) * 0x846CA68B;
    return (u16v)(hash ^ hash >> 16);
}

INLINE i32v whole_root(i32v value) {
    return __builtin_convertvector(square_root(__builtin_convertvector(value, f32v)), i32v);
}

// The square root, of a channel with six more bits below it, to seven bits.
INLINE i16v correct_gamma(i16v color, i16v low_bits) {
    const i32v pairs = (i32v)(color << GAMMA_DITHER_BITS | low_bits);
    return (i16v)(whole_root(pairs & 0xFFFF) | whole_root(pairs >> 16) << 16) << 1;
}

// `noise` is zero without dither.
INLINE i16v apply_gamma(const bool gamma, i16v color, u16v noise, int channel) {
    if (gamma) return correct_gamma(color, (i16v)(noise >> 5 * channel) & ((1 << GAMMA_DITHER_BITS) - 1));
    const i16v dithered = color + ((i16v)(noise >> channel) & 1);
    return dithered - (dithered >> 8); // 255 stays
}
