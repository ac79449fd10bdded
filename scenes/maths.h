// Small maths for the effects. Chance comes from hashes, not from rand(), so that no frame depends on the one before.
#pragma once

#include <libdragon.h>
#include <math.h>

#define TAU 6.2831853f
#define PER_BYTE (1.0f / 255)

// Of a number that fits an int. On the console floorf is a call.
static inline int floor_of(float x) { return (int)x - (x < (float)(int)x); }
static inline float fraction(float x) { return x - (float)floor_of(x); }

// Angles count turns, so a motion repeats when its phase is a whole multiple of the effect's. A bent parabola is within
// 0.0011 of the sine, and much cheaper on the console than sinf.
static inline float sine(float turns) {
    float x = 1 - 2 * fraction(turns), parabola = 4 * x * (1 - fabsf(x));
    return parabola * (0.775f + 0.225f * fabsf(parabola));
}
static inline float cosine(float turns) { return sine(turns + 0.25f); }

static inline float square(float x) { return x * x; }
static inline float length(float x, float y) { return sqrtf(x * x + y * y); }
static inline float saturate(float x) { return x < 0 ? 0 : x > 1 ? 1 : x; }
static inline float mix(float from, float to, float amount) { return from + (to - from) * amount; }

// Eases from 0 at `from` to 1 at `to`, which may be the smaller.
static inline float ramp(float from, float to, float x) {
    float t = saturate((x - from) * (1 / (to - from)));
    return t * t * (3 - 2 * t);
}

// 1 at distance 0 and a half at `reach`, with a long tail, as light has.
static inline float falloff(float distance, float reach) { return 1 / (1 + square(distance / reach)); }

// A number from 0 to below 1 for each trait of each thing.
static inline float chance(int thing, int trait) {
    uint32_t bits = (uint32_t)thing * 0x9E3779B1U + (uint32_t)trait * 0x632BE5ABU + 0x2545F491U;
    bits = (bits ^ bits >> 15) * 0xA3B195C5U;
    bits = (bits ^ bits >> 13) * 0x5BD1E997U;
    return (float)(int)(bits >> 8) * (1.0f / (1 << 24));
}

// Smooth noise from 0 to 1, which repeats every `rows` in y.
static inline float noise(float x, float y, int rows) {
    int column = floor_of(x), row = (floor_of(y) % rows + rows) % rows, next = (row + 1) % rows;
    float across = ramp(0, 1, fraction(x));
    return mix(mix(chance(column, row), chance(column + 1, row), across),
               mix(chance(column, next), chance(column + 1, next), across), ramp(0, 1, fraction(y)));
}

// Three octaves of it.
static inline float turbulence(float x, float y, int rows) {
    return (4 * noise(x, y, rows) + 2 * noise(2 * x + 17, 2 * y, 2 * rows) + noise(4 * x + 43, 4 * y, 4 * rows)) / 7;
}

#define RGB(hex) ((color_t){(hex) >> 16, (hex) >> 8 & 255, (hex)&255, 255})

static inline uint8_t to_byte(float x) { return (uint8_t)(int)(saturate(x) * 255 + 0.5f); }

// Colours are mixed in whole numbers, by shares of 256, for the console's sake.
static inline int share_of(float amount) { return (int)(amount * 256 + 0.5f); }

static inline uint8_t mix_bytes(int from, int to, int share) { return (uint8_t)(from + ((to - from) * share >> 8)); }

static inline color_t mix_colors(color_t from, color_t to, float amount) {
    int share = share_of(saturate(amount));
    return (color_t){mix_bytes(from.r, to.r, share), mix_bytes(from.g, to.g, share), mix_bytes(from.b, to.b, share),
                     mix_bytes(from.a, to.a, share)};
}

static inline uint8_t lit_byte(int base, int light, int share) {
    int sum = base + ((light * share + 128) >> 8);
    return (uint8_t)(sum < 255 ? sum : 255);
}

// `base` with some of `light` added. The amount is not negative.
static inline color_t lit(color_t base, color_t light, float amount) {
    int share = share_of(amount);
    return (color_t){lit_byte(base.r, light.r, share), lit_byte(base.g, light.g, share),
                     lit_byte(base.b, light.b, share), base.a};
}

static inline color_t dimmed(color_t color, float brightness) { return lit(RGB(0), color, brightness); }

static inline color_t faded(color_t color, float opacity) {
    color.a = to_byte(opacity);
    return color;
}

// The colour at `place`, from 0 to 1, among `count` evenly spaced ones.
static inline color_t gradient(const uint32_t *stops, int count, float place) {
    float steps = saturate(place) * (count - 1);
    int stop = steps < count - 1 ? (int)steps : count - 2;
    return mix_colors(RGB(stops[stop]), RGB(stops[stop + 1]), steps - stop);
}
#define GRADIENT(stops, place) gradient(stops, sizeof(stops) / sizeof *(stops), place)
