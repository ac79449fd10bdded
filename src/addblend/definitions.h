// What each RSP kernel computes, for one pixel, in plain C. The tests hold the microcode to these.
#pragma once

#include <addblend.h>

static inline uint32_t addblend_limited(uint32_t channel) { return channel < 31 ? channel : 31; }

static inline uint32_t addblend_clamped(uint32_t rgba) {
    return addblend_limited(rgba >> 24) << 24 | addblend_limited(rgba >> 16 & 255) << 16 |
           addblend_limited(rgba >> 8 & 255) << 8 | (rgba & 255);
}

static inline uint16_t addblend_converted(uint32_t rgba) {
    uint32_t clamped = addblend_clamped(rgba);
    return (clamped >> 24) << 11 | (clamped >> 16 & 31) << 6 | (clamped >> 8 & 31) << 1 | 1;
}

// What the RGBA16 pixel `scene`, at (x, y) on the screen, becomes.
uint16_t addblend_composited(uint16_t scene, const surface_t *layer, addblend_resolution_t resolution,
                             addblend_mode_t mode, int x, int y);
