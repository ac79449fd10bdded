// The host draws no text. Each call here stops the program with its name, or does nothing under --skip-text.
#pragma once

#include "rdpq_font.h"

#include <stdarg.h>

typedef enum { WRAP_NONE, WRAP_ELLIPSES, WRAP_CHAR, WRAP_WORD } rdpq_textwrap_t;
typedef enum { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } rdpq_align_t;
typedef enum { VALIGN_TOP, VALIGN_CENTER, VALIGN_BOTTOM } rdpq_valign_t;

typedef struct rdpq_textparms_s {
    int16_t style_id, width, height;
    rdpq_align_t align;
    rdpq_valign_t valign;
    int16_t indent, char_spacing, line_spacing;
    rdpq_textwrap_t wrap;
    int16_t *tabstops;
    bool disable_aa_fix, preserve_overlap;
} rdpq_textparms_t;

typedef struct {
    float advance_x, advance_y;
    int utf8_text_advance, nlines;
} rdpq_textmetrics_t;

void rdpq_text_register_font(uint8_t id, const rdpq_font_t *font);
void rdpq_text_unregister_font(uint8_t id);
const rdpq_font_t *rdpq_text_get_font(uint8_t id);

// Skipped text takes no room: its metrics are zero.
rdpq_textmetrics_t glow64_skip_text(const char *function, ...);
#define rdpq_text_print(...) glow64_skip_text("rdpq_text_print", __VA_ARGS__)
#define rdpq_text_printn(...) glow64_skip_text("rdpq_text_printn", __VA_ARGS__)
#define rdpq_text_printf(...) glow64_skip_text("rdpq_text_printf", __VA_ARGS__)
#define rdpq_text_vprintf(...) glow64_skip_text("rdpq_text_vprintf", __VA_ARGS__)

// A paragraph's layout steers the program, so it cannot be skipped.
typedef struct {
    struct {
        float x0, y0, x1, y1;
    } bbox;
    int nlines, nchars;
} rdpq_paragraph_t;
GLOW64_LACKS rdpq_paragraph_t *rdpq_paragraph_build(const rdpq_textparms_t *parms, uint8_t font, const char *text,
                                                    int *size);
GLOW64_LACKS void rdpq_paragraph_render(const rdpq_paragraph_t *layout, float x0, float y0);
GLOW64_LACKS void rdpq_paragraph_free(rdpq_paragraph_t *layout);
