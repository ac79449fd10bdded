// Draws a scene against the clock, and shows it with text on top.
#pragma once

#include "stage.h"

enum { VIEWER_MARGIN = 20, VIEWER_LINE = 10 }; // a television hides the picture's edges

typedef struct {
    const surface_t *picture; // finished, and in the scene's own format
    unsigned long draw_us, convert_us;
} viewer_frame;

void viewer_init(void);

// Takes the next screen and draws the frame for it. The picture stays untouched until the first viewer_print.
viewer_frame viewer_draw(const glow64_scene *scene, uint32_t frame);

// Takes the next screen and clears it.
void viewer_clear(void);

// Prints on the screen, in lines counted from its top margin.
void viewer_print(int line, color_t color, const char *format, ...) __attribute__((format(printf, 3, 4)));

void viewer_show(void);
