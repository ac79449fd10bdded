// What each RSP kernel on pixels computes, for one pixel, in plain C. The tests hold the microcode to these.
#pragma once

#include "addblend/kernels.h"
#include "base/bits.h"

// Red, green and blue are channels 0 to 2.
static inline int channel_of(uint32_t rgba, int channel) { return rgba >> (24 - 8 * channel) & 255; }

static inline uint32_t clamped_pixel(uint32_t rgba, addblend_precision precision) {
    uint32_t result = rgba & 255;
    for (int i = 0; i < 3; i++) result |= min32(channel_of(rgba, i), addblend_white(precision)) << (24 - 8 * i);
    return result;
}

static inline uint32_t coarsened_pixel(uint32_t rgba, int x, int y) {
    static const int thresholds[2][2] = {{0, 2}, {3, 1}};
    uint32_t result = rgba & 255;
    for (int i = 0; i < 3; i++)
        result |= min32((channel_of(rgba, i) + thresholds[y % 2][x % 2]) / 4, 31) << (24 - 8 * i);
    return result;
}

static inline uint16_t converted_pixel(uint32_t rgba) {
    uint32_t clamped = clamped_pixel(rgba, ADDBLEND_COARSE);
    return channel_of(clamped, 0) << 11 | channel_of(clamped, 1) << 6 | channel_of(clamped, 2) << 1 | 1;
}

enum { STEP = 1024 }; // one of a 5-bit channel, in the numbers below

// The clamped layer under a pixel of the screen, scaled up bilinearly. The RDP samples a pixel at its top left corner,
// so each of the layer's pixels lies exactly on one of the screen's. Beyond the last, the layer repeats it.
static inline int glow_at_pixel(const addblend_blending *how, int x, int y, int channel) {
    const surface_t *layer = how->layer;
    int across = 4 * x >> how->resolution, down = 4 * y >> how->resolution, sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        int column = min32(across / 4 + corner % 2, layer->width - 1),
            row = min32(down / 4 + corner / 2, layer->height - 1);
        int weight = (corner % 2 ? across % 4 : 4 - across % 4) * (corner / 2 ? down % 4 : 4 - down % 4);
        uint32_t pixel = ((const uint32_t *)layer->buffer)[row * layer->stride / 4 + column];
        sum += weight * channel_of(clamped_pixel(pixel, how->precision), channel);
    }
    return sum * (STEP / 16) * 31 / addblend_white(how->precision);
}

static inline int blended_channel(addblend_mode_t mode, int scene, int glow, int threshold) {
    int product = (scene * glow + 16) / 32 * 33 / 32; // scene * glow / 31, as near as the RSP has it
    bool exact_product = (scene * glow + 16) / 32 * 33 % 32 == 0;
    switch (mode) {
    case ADDBLEND_SUBTRACT: return max32(scene * STEP - glow + threshold, 0) / STEP;
    case ADDBLEND_ADD_QUARTER: return min32(scene + glow / 4 / STEP, 31);
    case ADDBLEND_AVERAGE: return (scene * STEP + glow) / 2 / STEP;
    case ADDBLEND_MULTIPLY: return max32(scene * STEP - product - !exact_product + threshold, 0) / STEP;
    case ADDBLEND_SCREEN: return (scene * STEP + glow - product - !exact_product + threshold) / STEP;
    default: return min32((scene * STEP + glow + STEP - 1 - threshold) / STEP, 31);
    }
}

// What the RGBA16 pixel `scene`, at (x, y) on the screen, becomes.
static inline uint16_t composited_pixel(const addblend_blending *how, uint16_t scene, int x, int y) {
    static const int bayer[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    int threshold = (31 - 2 * bayer[y % 4][x % 4]) * STEP / 32;
    uint16_t result = scene & 1;
    bool black = true;
    for (int channel = 0; channel < 3; channel++) {
        int shift = 11 - 5 * channel, glow = glow_at_pixel(how, x, y, channel);
        black = black && glow == 0;
        result |= blended_channel(how->mode, scene >> shift & 31, glow, threshold) << shift;
    }
    return black ? scene : result;
}
