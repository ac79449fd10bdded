// Colours, and drawing with the CPU.
#pragma once

#include "sprite.h"

typedef struct {
    uint8_t r, g, b, a;
} color_t;

// libdragon widens five bits here by repeating the top two, and in color_from_packed16 by repeating the top three.
static inline color_t glow64_color_from_5551(int r, int g, int b, bool a) {
    return (color_t){(uint8_t)(r << 3 | r >> 3), (uint8_t)(g << 3 | g >> 3), (uint8_t)(b << 3 | b >> 3), a ? 255 : 0};
}
#define RGBA16(r, g, b, a) glow64_color_from_5551(r, g, b, a)

// A channel outside 0 to 255 wraps. Through int, a float does so on every host, as it does on the console.
#define RGBA32(r, g, b, a) ((color_t){(uint8_t)(int)(r), (uint8_t)(int)(g), (uint8_t)(int)(b), (uint8_t)(int)(a)})

static inline uint16_t color_to_packed16(color_t color) {
    return (uint16_t)(color.r / 8 << 11 | color.g / 8 << 6 | color.b / 8 << 1 | color.a / 128);
}
static inline uint32_t color_to_packed32(color_t color) {
    return (uint32_t)color.r << 24 | (uint32_t)color.g << 16 | (uint32_t)color.b << 8 | color.a;
}
static inline color_t color_from_packed16(uint16_t pixel) {
    return RGBA32((pixel >> 11) * 33 / 4, (pixel >> 6 & 31) * 33 / 4, (pixel >> 1 & 31) * 33 / 4, (pixel & 1) * 255);
}
static inline color_t color_from_packed32(uint32_t pixel) {
    return RGBA32(pixel >> 24, pixel >> 16, pixel >> 8, pixel);
}

// A pixel of the display's depth, filling 32 bits.
uint32_t graphics_make_color(int r, int g, int b, int a);
uint32_t graphics_convert_color(color_t color);

void graphics_draw_pixel(surface_t *surface, int x, int y, uint32_t color);
void graphics_draw_box(surface_t *surface, int x, int y, int width, int height, uint32_t color);
void graphics_fill_screen(surface_t *surface, uint32_t color);
void graphics_draw_pixel_trans(surface_t *surface, int x, int y, uint32_t color);
void graphics_draw_box_trans(surface_t *surface, int x, int y, int width, int height, uint32_t color);
void graphics_draw_line(surface_t *surface, int x0, int y0, int x1, int y1, uint32_t color);
void graphics_draw_line_trans(surface_t *surface, int x0, int y0, int x1, int y1, uint32_t color);
void graphics_draw_sprite(surface_t *surface, int x, int y, sprite_t *sprite);
void graphics_draw_sprite_trans(surface_t *surface, int x, int y, sprite_t *sprite);
void graphics_draw_sprite_stride(surface_t *surface, int x, int y, sprite_t *sprite, int tile);
void graphics_draw_sprite_trans_stride(surface_t *surface, int x, int y, sprite_t *sprite, int tile);

// Text: see rdpq_text.h.
void graphics_set_color(uint32_t forecolor, uint32_t backcolor);
void graphics_set_default_font(void);
void graphics_set_font_sprite(sprite_t *font);
void graphics_draw_character(surface_t *surface, int x, int y, char character);
void graphics_draw_text(surface_t *surface, int x, int y, const char *text);
