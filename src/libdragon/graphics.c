// Drawing with the CPU.
#include <libdragon.h>

uint32_t graphics_convert_color(color_t color) {
    return display_get_bitdepth() == 2 ? color_to_packed16(color) * 0x10001U : color_to_packed32(color);
}

uint32_t graphics_make_color(int r, int g, int b, int a) { return graphics_convert_color(RGBA32(r, g, b, a)); }

void graphics_draw_box(surface_t *surface, int x, int y, int width, int height, uint32_t color) {
    if (!surface || width <= 0 || height <= 0) return;
    int bits = TEX_FORMAT_BITDEPTH(surface_get_format(surface));
    assertf(bits >= 16, "the CPU draws only on 16- and 32-bit surfaces");
    // libdragon does not clip either.
    assertf(x >= 0 && y >= 0 && width <= surface->width - x && height <= surface->height - y,
            "drawing %dx%d at (%d,%d) leaves the surface, and on a console overwrites other pixels or memory", width,
            height, x, y);
    for (int row = y; row < y + height; row++) {
        void *pixels = (uint8_t *)surface->buffer + row * surface->stride;
        for (int column = x; column < x + width; column++) {
            if (bits == 16)
                ((uint16_t *)pixels)[column] = (uint16_t)color;
            else
                ((uint32_t *)pixels)[column] = color;
        }
    }
}

void graphics_draw_pixel(surface_t *surface, int x, int y, uint32_t color) {
    graphics_draw_box(surface, x, y, 1, 1, color);
}

void graphics_fill_screen(surface_t *surface, uint32_t color) {
    if (surface) graphics_draw_box(surface, 0, 0, surface->width, surface->height, color);
}
