#include "definitions.h"

enum { ROUND_DOWN, ROUND_UP };

// The value `quarters` of the way from a to b, as a mean or a mean of means.
static int between(int a, int b, int quarters, int rounding) {
    int middle = (a + b + rounding) / 2;
    return ((quarters < 2 ? a : middle) + (quarters == 0 ? a : quarters < 3 ? middle : b) + rounding) / 2;
}

// One 5-bit channel of a row of the layer, `x` quarters of a pixel from its start.
static int across(const surface_t *layer, int row, int x, int shift) {
    const uint32_t *pixel = (const uint32_t *)layer->buffer + row * layer->stride / 4 + x / 4;
    int left = addblend_converted(pixel[0]) >> shift & 31;
    return x % 4 ? between(left, addblend_converted(pixel[1]) >> shift & 31, x % 4, ROUND_UP) : left;
}

// The RDP samples a pixel at its top left corner, so a layer's pixel lies exactly on one of the screen's.
static int scaled_up(const surface_t *layer, int x, int y, int shift) {
    int above = across(layer, y / 4, x, shift);
    return y % 4 ? between(above, across(layer, y / 4 + 1, x, shift), y % 4, ROUND_DOWN) : above;
}

static int blended(addblend_mode_t mode, int scene, int glow) {
    switch (mode) {
    case ADDBLEND_SUBTRACT: return scene > glow ? scene - glow : 0;
    case ADDBLEND_ADD_QUARTER: return addblend_limited(scene + glow / 4);
    case ADDBLEND_AVERAGE: return (scene + glow) / 2;
    default: return addblend_limited(scene + glow);
    }
}

uint16_t addblend_composited(uint16_t scene, const surface_t *layer, addblend_resolution_t resolution,
                             addblend_mode_t mode, int x, int y) {
    uint16_t result = scene & 1;
    bool black = true;
    for (int shift = 1; shift < 16; shift += 5) {
        int glow = scaled_up(layer, 4 * x >> resolution, 4 * y >> resolution, shift);
        black = black && glow == 0;
        result |= blended(mode, scene >> shift & 31, glow) << shift;
    }
    return black ? scene : result;
}
