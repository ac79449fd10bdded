// Fonts, for programs whose text is skipped: see rdpq_text.h.
#pragma once

#include "graphics.h"

typedef struct rdpq_font_s rdpq_font_t;
typedef enum { FONT_BUILTIN_DEBUG_MONO = 1, FONT_BUILTIN_DEBUG_VAR } rdpq_font_builtin_t;

typedef struct rdpq_fontstyle_s {
    color_t color, outline_color;
} rdpq_fontstyle_t;

rdpq_font_t *rdpq_font_load(const char *path);
rdpq_font_t *rdpq_font_load_buf(void *buffer, int size);
rdpq_font_t *rdpq_font_load_builtin(rdpq_font_builtin_t font);
void rdpq_font_style(rdpq_font_t *font, uint8_t style_id, const rdpq_fontstyle_t *style);
void rdpq_font_free(rdpq_font_t *font);
