// What the RDP is set up to draw with: its target, its modes and the texture in TMEM. Each changes only when needed.
#pragma once

#include "sprite.h"

#include <addblend.h>

typedef enum {
    ADDBLEND_BRUSH_LENT, // to the caller
    ADDBLEND_BRUSH_GLOWS,
    ADDBLEND_BRUSH_LAYER_SMOKE,
    ADDBLEND_BRUSH_SCREEN_SMOKE, // the only one that does not draw on the layer
} addblend_brush_modes;

// Some texels of a surface.
typedef struct {
    const void *buffer; // NULL for none
    tex_format_t format;
    int stride;
    glow64_texel_range s, t;
    const uint16_t *palette; // NULL for a format that has none
} addblend_texels;

typedef struct {
    const surface_t *layer, *screen;
    const uint16_t *palette; // for the next sprites
    bool depth_tested;
    float depth;

    addblend_brush_modes modes;
    bool uses_palette;
    addblend_texels loaded;
} addblend_brush;

// Sets the RDP up for glows on `layer`, which is attached.
void addblend_brush_start(addblend_brush *brush, const surface_t *layer, const surface_t *screen, bool depth_tested);

void addblend_brush_set_depth(addblend_brush *brush, float depth);

void addblend_brush_draw(addblend_brush *brush, addblend_brush_modes modes, const addblend_placed_sprite *sprite,
                         color_t tint);

// Sets the RDP up for the caller's own primitives, which may change its modes and TMEM.
void addblend_brush_lend(addblend_brush *brush, addblend_paint_t paint);
