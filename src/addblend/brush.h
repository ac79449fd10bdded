// What the RDP is set up to draw with: its target, its modes and the texture in TMEM. Each changes only when needed.
#pragma once

#include "outline.h"

typedef enum {
    ADDBLEND_BRUSH_LENT, // to the caller
    ADDBLEND_BRUSH_GLOWS,
    ADDBLEND_BRUSH_LAYER_SMOKE,
    ADDBLEND_BRUSH_SCREEN_SMOKE, // the only one that does not draw on the layer
} addblend_brush_modes;

// What TMEM holds.
typedef struct {
    const void *buffer; // NULL for none
    tex_format_t format;
    int stride;
    glow64_texel_range s, t;
    const uint16_t *palette; // NULL for a format that has none
} addblend_texels;

typedef struct {
    // The caller sets these, and then starts it. A depth buffer is NULL if there is none.
    const surface_t *layer, *layer_depth, *screen, *screen_depth;
    addblend_precision precision;
    bool darkens;            // a glow adds what its colour lacks of white, for ADDBLEND_MULTIPLY
    const uint16_t *palette; // for the next sprites

    float depth;
    addblend_brush_modes modes;
    bool uses_palette;
    addblend_texels loaded;
    unsigned roundings; // how often the glows' rounding has changed
    int pixels_rounded; // since then
} addblend_brush;

// Sets the RDP up for glows on the layer, which is attached.
void addblend_brush_start(addblend_brush *brush);

void addblend_brush_set_depth(addblend_brush *brush, float depth);
void addblend_brush_coarsen(addblend_brush *brush);

void addblend_brush_change(addblend_brush *brush, addblend_brush_modes modes);
static inline void addblend_brush_use(addblend_brush *brush, addblend_brush_modes modes) {
    if (brush->modes != modes) addblend_brush_change(brush, modes);
}

// Sets the RDP up for the caller's own primitives, which may change its modes and TMEM.
void addblend_brush_lend(addblend_brush *brush, addblend_paint_t paint);

// ---- Glows ----

static inline int addblend_brightest(const color_t *color) {
    int red_or_green = color->r > color->g ? color->r : color->g;
    return red_or_green > color->b ? red_or_green : color->b;
}

// A glow's primitive colour is its tint with this alpha, which is a little lower, so that white comes to 248.
static inline int addblend_glow_alpha(int tint_alpha) { return tint_alpha - ((tint_alpha + 1) >> 6); }

// No less than a glow adds to a channel, in 8 bits.
static inline int addblend_glow_peak(bool darkens, const color_t *tint, int alpha) {
    int brightest = darkens ? 255 : addblend_brightest(tint);
    return (brightest * alpha + 128) >> 8;
}

// What that comes to in the layer, however it is rounded.
static inline int addblend_glow_amount(addblend_precision precision, int peak) {
    return (peak + (1 << precision) - 1) >> precision;
}

// The blender truncates each glow. Adding a threshold first, which changes from glow to glow, makes the errors of many
// cancel. A change costs a sync, so small bright glows share a threshold until they have drawn this many pixels.
enum { ADDBLEND_PIXELS_PER_ROUNDING = 512, ADDBLEND_FAINT = 32 };

void addblend_brush_change_rounding(addblend_brush *brush);

// Before each glow, and after it with its box in the layer.
static inline void addblend_brush_round(addblend_brush *brush) {
    if (brush->pixels_rounded >= ADDBLEND_PIXELS_PER_ROUNDING) addblend_brush_change_rounding(brush);
}

static inline void addblend_brush_count_glow(addblend_brush *brush, const addblend_box *box, int peak) {
    brush->pixels_rounded +=
        peak < ADDBLEND_FAINT ? ADDBLEND_PIXELS_PER_ROUNDING : (box->x1 - box->x0) * (box->y1 - box->y0);
}

// Those in the platform's room, with a sheet that fits TMEM.
void addblend_brush_draw_particles(addblend_brush *brush, const addblend_crop *sheet, const addblend_frames *frames,
                                   bool turned, int count);

// ---- Textures ----

bool addblend_fits_tmem(const addblend_crop *crop);

// Whether some of its texels are loaded.
static inline bool addblend_brush_has_texture(const addblend_brush *brush, const surface_t *texture) {
    const addblend_texels *loaded = &brush->loaded;
    return loaded->buffer && loaded->buffer == texture->buffer && loaded->format == surface_get_format(texture) &&
           loaded->stride == texture->stride && (!loaded->palette || loaded->palette == brush->palette);
}

// Texels that fit TMEM, unless it holds them already.
void addblend_brush_load(addblend_brush *brush, const addblend_crop *crop);

static inline uint64_t addblend_primitive_color(color_t color) {
    return addblend_word(0xFA000000, color_to_packed32(color));
}

// In a primitive colour, with its texels loaded in as many pieces as they need.
void addblend_brush_draw_outline(addblend_brush *brush, const addblend_crop *crop, const addblend_outline *outline,
                                 color_t color);
