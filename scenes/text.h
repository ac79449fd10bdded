// A font of 5x7 pixels, for the charts and the ROM's menu: libdragon's trunk has none that the RDP can draw.
#pragma once

#include <libdragon.h>

enum { TEXT_ADVANCE = 6, TEXT_HEIGHT = 7 };

// The caller frees the surface.
surface_t glow64_font_make(void);

// Draws letters as capitals, and what the font lacks as a space. Changes the RDP's mode.
void glow64_text(const surface_t *font, int x, int y, color_t color, const char *text);
