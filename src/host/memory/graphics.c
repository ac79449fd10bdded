// Drawing with the CPU.
#include "order/widths.h"

#include "base/bits.h"

#include <libdragon.h>

uint32_t graphics_convert_color(color_t color) {
    return display_get_bitdepth() == 2 ? color_to_packed16(color) * 0x10001U : color_to_packed32(color);
}

uint32_t graphics_make_color(int r, int g, int b, int a) { return graphics_convert_color(RGBA32(r, g, b, a)); }

// Pixels

typedef enum { REPLACE, BY_ALPHA } mixing;

static int bits_of(const surface_t *surface) { return TEX_FORMAT_BITDEPTH(surface_get_format(surface)); }

// libdragon clips only sprites: a pixel past the end of its row lands in the next, which does no harm.
static void *pixel_at(const surface_t *surface, int64_t x, int64_t y) {
    int bytes = bits_of(surface) / 8;
    assertf(bytes >= 2, "the CPU draws only on 16- and 32-bit surfaces");
    int64_t offset = y * surface->stride + x * bytes;
    assertf(offset >= 0 && offset < (int64_t)(surface->height - 1) * surface->stride + surface->width * bytes,
            "the pixel (%lld,%lld) is outside the surface, and on a console overwrites other memory", (long long)x,
            (long long)y);
    uint8_t *pixel = (uint8_t *)surface->buffer + offset;
    if (glow64_following_widths && *glow64_state_of(pixel) != (GLOW64_SHARED | bytes))
        glow64_reorder(pixel, bytes, bytes);
    return pixel;
}

// The weights add up to 255 and are divided by 256, so even an opaque colour darkens a little.
static uint32_t over(uint32_t color, uint32_t behind) {
    uint32_t alpha = color & 255, mixed = 255;
    for (unsigned low = 8; low < 32; low += 8)
        mixed |= (bit_field(color, low, 8) * alpha + bit_field(behind, low, 8) * (255 - alpha)) / 256 << low;
    return mixed;
}

static void plot(const surface_t *surface, int64_t x, int64_t y, uint32_t color, mixing mix) {
    if (bits_of(surface) == 32) {
        uint32_t *pixel = pixel_at(surface, x, y);
        *pixel = mix == BY_ALPHA ? over(color, *pixel) : color;
    } else if (mix == REPLACE || color & 1) {
        *(uint16_t *)pixel_at(surface, x, y) = (uint16_t)color;
    }
}

// Boxes

static void box(const surface_t *surface, int64_t x, int64_t y, int width, int height, uint32_t color, mixing mix) {
    for (int row = 0; surface && row < height; row++)
        for (int column = 0; column < width; column++) plot(surface, x + column, y + row, color, mix);
}

void graphics_draw_box(surface_t *surface, int x, int y, int width, int height, uint32_t color) {
    box(surface, x, y, width, height, color, REPLACE);
}

void graphics_draw_box_trans(surface_t *surface, int x, int y, int width, int height, uint32_t color) {
    box(surface, x, y, width, height, color, BY_ALPHA);
}

void graphics_draw_pixel(surface_t *surface, int x, int y, uint32_t color) {
    if (surface) plot(surface, x, y, color, REPLACE);
}

void graphics_draw_pixel_trans(surface_t *surface, int x, int y, uint32_t color) {
    if (surface) plot(surface, x, y, color, BY_ALPHA);
}

// All 32 bits of the colour repeat through memory, in whole groups of 8 bytes and with no regard for the stride. So
// 0xF801 is not red on a 16-bit screen, but stripes.
void graphics_fill_screen(surface_t *surface, uint32_t color) {
    if (!surface) return;
    int bits = bits_of(surface);
    size_t groups = (size_t)surface->width * surface->height * bits / 64;
    uint32_t native = bits == 32 ? color : bits == 16 ? color << 16 | color >> 16 : __builtin_bswap32(color);
    uint64_t group = native * UINT64_C(0x100000001);
    glow64_reorder(surface->buffer, 8 * groups, max32(bits / 8, 1));
    for (size_t i = 0; i < groups; i++) memcpy((uint8_t *)surface->buffer + 8 * i, &group, 8);
}

// Lines

// How far `distance` has got after this many of `steps`, with a half rounded away from the start.
static int64_t part_way(int64_t distance, int64_t step, int64_t steps) {
    return step ? (2 * step * distance + (distance < 0 ? -steps : steps)) / (2 * steps) : 0;
}

// Both ends are drawn.
static void line(const surface_t *surface, int64_t x0, int64_t y0, int64_t x1, int64_t y1, uint32_t color, mixing mix) {
    int64_t across = llabs(x1 - x0), down = llabs(y1 - y0), steps = across > down ? across : down;
    for (int64_t step = 0; surface && step <= steps; step++)
        plot(surface, x0 + part_way(x1 - x0, step, steps), y0 + part_way(y1 - y0, step, steps), color, mix);
}

void graphics_draw_line(surface_t *surface, int x0, int y0, int x1, int y1, uint32_t color) {
    line(surface, x0, y0, x1, y1, color, REPLACE);
}

void graphics_draw_line_trans(surface_t *surface, int x0, int y0, int x1, int y1, uint32_t color) {
    line(surface, x0, y0, x1, y1, color, BY_ALPHA);
}

// Sprites

enum { WHOLE_SPRITE = -1 };

// Tiles are numbered row by row. A sprite of another depth than the surface's draws nothing.
static void stamp(const surface_t *surface, int64_t x, int64_t y, sprite_t *sprite, int tile, mixing mix) {
    if (!surface || !sprite) return;
    surface_t picture = sprite_get_pixels(sprite);
    if (bits_of(&picture) != bits_of(surface) || bits_of(surface) < 16) return;
    if (tile >= 0) {
        assertf(tile < sprite->hslices * sprite->vslices, "the sprite has no tile %d", tile);
        picture = sprite_get_tile(sprite, tile % sprite->hslices, tile / sprite->hslices);
    }
    for (int64_t row = y < 0 ? -y : 0; row < picture.height && y + row < surface->height; row++) {
        for (int64_t column = x < 0 ? -x : 0; column < picture.width && x + column < surface->width; column++) {
            const void *texel = pixel_at(&picture, column, row);
            uint32_t color = bits_of(surface) == 32 ? *(const uint32_t *)texel : *(const uint16_t *)texel;
            plot(surface, x + column, y + row, color, mix);
        }
    }
}

void graphics_draw_sprite(surface_t *surface, int x, int y, sprite_t *sprite) {
    stamp(surface, x, y, sprite, WHOLE_SPRITE, REPLACE);
}

void graphics_draw_sprite_trans(surface_t *surface, int x, int y, sprite_t *sprite) {
    stamp(surface, x, y, sprite, WHOLE_SPRITE, BY_ALPHA);
}

void graphics_draw_sprite_stride(surface_t *surface, int x, int y, sprite_t *sprite, int tile) {
    stamp(surface, x, y, sprite, tile, REPLACE);
}

void graphics_draw_sprite_trans_stride(surface_t *surface, int x, int y, sprite_t *sprite, int tile) {
    stamp(surface, x, y, sprite, tile, BY_ALPHA);
}
