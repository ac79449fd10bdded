// Text, which the host refuses by name, or skips when asked to.
#include "host/context.h"

#include <libdragon.h>

struct rdpq_font_s {
    char unused;
};

static rdpq_font_t any_font;

rdpq_textmetrics_t glow64_skip_text(const char *function, ...) {
    if (!glow64_host.desc->skip_text)
        glow64_host_refuse("%s: the host draws no text. Pass --skip-text to render without it", function);
    return (rdpq_textmetrics_t){0};
}

#define SKIP(...) glow64_skip_text(__func__, __VA_ARGS__)

rdpq_font_t *rdpq_font_load(const char *path) { return SKIP(path), &any_font; }
rdpq_font_t *rdpq_font_load_buf(void *buffer, int size) { return SKIP(buffer, size), &any_font; }
rdpq_font_t *rdpq_font_load_builtin(rdpq_font_builtin_t font) { return SKIP(font), &any_font; }
void rdpq_font_style(rdpq_font_t *font, uint8_t style_id, const rdpq_fontstyle_t *style) {
    SKIP(font, style_id, style);
}
void rdpq_font_free(rdpq_font_t *font) { SKIP(font); }

void rdpq_text_register_font(uint8_t id, const rdpq_font_t *font) { SKIP(id, font); }
void rdpq_text_unregister_font(uint8_t id) { SKIP(id); }
const rdpq_font_t *rdpq_text_get_font(uint8_t id) { return SKIP(id), &any_font; }

void graphics_set_color(uint32_t forecolor, uint32_t backcolor) { SKIP(forecolor, backcolor); }
void graphics_set_default_font(void) { SKIP(0); }
void graphics_set_font_sprite(sprite_t *font) { SKIP(font); }
void graphics_draw_character(surface_t *surface, int x, int y, char character) { SKIP(surface, x, y, character); }
void graphics_draw_text(surface_t *surface, int x, int y, const char *text) { SKIP(surface, x, y, text); }
