// addblend: additive blending that saturates, for libdragon.
//
// The RDP's blender wraps at 256 instead of clamping. So glows are summed at 1/8 intensity in a 32-bit layer, and the
// RSP clamps that and adds it to the 16-bit scene:
//
//     addblend_init();
//     addblend_layer_t *glow = addblend_layer_new(320, 240, ADDBLEND_HALF);
//     for (;;) {
//         surface_t *screen = display_get();
//         rdpq_attach(screen, NULL);
//         draw_the_scene();
//         addblend_begin(glow, ADDBLEND_ADD, screen, NULL);
//         addblend_sprite(&flare, 160, 120, &(rdpq_blitparms_t){.cx = 16, .cy = 16}, RGBA32(255, 160, 64, 255));
//         addblend_end();
//         rdpq_detach_show();
//     }
//
// Everything but cpu_rgba_8888_to_5551 is queued, in order with rdpq's commands, and never blocks the CPU.
// A wrong format, size or alignment is an assertion.
#pragma once

#include <libdragon.h>

#ifdef __cplusplus
extern "C" {
#endif

// Also calls rdpq_init, which does no harm twice.
void addblend_init(void);
void addblend_close(void);

// ---- Layers ----

typedef struct addblend_layer addblend_layer_t;

// A smaller layer has a quarter or a sixteenth of the pixels to draw, and is scaled up smoothly.
typedef enum { ADDBLEND_FULL, ADDBLEND_HALF, ADDBLEND_QUARTER } addblend_resolution_t;

// What addblend_end does with each 5-bit channel of the scene and of the clamped layer.
typedef enum {
    // The PlayStation's four modes. Where the layer is black the scene stays, as under a PlayStation's black texel.
    ADDBLEND_ADD,         // min(scene + layer, 31)
    ADDBLEND_SUBTRACT,    // max(scene - layer, 0)
    ADDBLEND_ADD_QUARTER, // min(scene + layer / 4, 31)
    ADDBLEND_AVERAGE,     // (scene + layer) / 2
    // The whole frame is drawn in an ADDBLEND_FULL layer, its background too, as ADDBLEND_SOLID or as smoke.
    ADDBLEND_REPLACE, // layer
    ADDBLEND_KEEP,    // nothing: the caller converts addblend_layer_surface
} addblend_mode_t;

// A layer for a screen of this size: at most 640x480, with a width that is a multiple of 4.
addblend_layer_t *addblend_layer_new(int width, int height, addblend_resolution_t resolution);
// Waits for queued work first.
void addblend_layer_free(addblend_layer_t *layer);
// The layer's RGBA32 pixels, to read.
const surface_t *addblend_layer_surface(const addblend_layer_t *layer);

// Starts a black layer over `screen`, an RGBA16 surface. Not inside a block, where the layer's bound cannot see.
//
// `depth` is NULL, or the scene's depth buffer, which then hides sprites in an ADDBLEND_FULL layer (addblend_depth).
// Textures are filtered bilinearly, and stay in TMEM from one sprite to the next. Until addblend_end, rdpq_mode_filter
// is yours to change; any other mode, upload or drawing of your own needs addblend_declare first.
void addblend_begin(addblend_layer_t *layer, addblend_mode_t mode, const surface_t *screen, const surface_t *depth);

// Has the RSP combine what was drawn with the screen. What was attached before addblend_begin is the target again, with
// its whole area as the scissor, in rdpq_set_mode_standard. The fill, primitive and fog colours have changed.
void addblend_end(void);

// ---- Drawing, between addblend_begin and addblend_end. Positions are in screen pixels at every resolution. ----

// Adds texel * texel's alpha * tint * tint's alpha. However many sprites overlap, a pixel is min(31, the sum of their
// 5-bit contributions).
//
// `parms` may be NULL. The texture is cropped (s0, t0, width, height), flipped, scaled along its own axes (0 means 1),
// and turned anticlockwise by theta, with its texel (cx, cy) on (x, y). The other fields are not read.
void addblend_sprite(const surface_t *texture, float x, float y, const rdpq_blitparms_t *parms, color_t tint);

// Covers the scene and the glows so far with texel * tint, by texel's alpha * tint's alpha. Later glows shine over it.
void addblend_smoke(const surface_t *texture, float x, float y, const rdpq_blitparms_t *parms, color_t tint);

// The RGBA16 palette of the CI4 and CI8 textures that follow, as from sprite_get_palette. addblend_begin forgets it.
void addblend_palette(const uint16_t *colors);

// The depth of the sprites and smoke that follow, from 0 (nearest, and the default) to 1. They never write depth.
void addblend_depth(float z);

typedef enum {
    ADDBLEND_GLOW,  // adds the combiner's colour
    ADDBLEND_SOLID, // replaces the layer's pixel with the combiner's colour
} addblend_paint_t;

// Prepares for primitives of your own, or a block of them, that stay within a rectangle of the screen. `peak` bounds
// the sum of their 8-bit colours at any one pixel, in any channel: 255 for each that overlaps, and at most 7 * 255.
//
// Sets rdpq_set_mode_standard, then the target, the blender and the fog colour: leave those alone, and dither and
// antialiasing off. The rest is yours until the next sprite or smoke, which goes back to addblend_begin's modes.
// Multiply your screen positions by the result: 1, 0.5 or 0.25.
float addblend_declare(addblend_paint_t paint, float x0, float y0, float x1, float y1, int peak);

// ---- Conversion alone: each channel becomes min(value, 31), and the alpha bit 1 ----

// Converts an RGBA32 surface to an RGBA16 one of the same size, up to 640x480, once the RDP has finished with both.
// Either may come from surface_make_sub. Their x, width and stride are multiples of 4 pixels.
void addblend_convert(const surface_t *from, const surface_t *to);

// The same, for buffers of the display's size.
void rsp_rgba_8888_to_5551(const uint32_t *rgba32_in, uint16_t *rgba16_out);

// Its definition in plain C, which runs at once: call rspq_wait first.
void cpu_rgba_8888_to_5551(const uint32_t *rgba32_in, uint16_t *rgba16_out);

#ifdef __cplusplus
}
#endif
