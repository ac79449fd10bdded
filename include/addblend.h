// addblend: additive blending that saturates, for libdragon.
//
// The RDP's blender wraps at 256 instead of clamping. So glows are summed, dimmed, in a 32-bit layer, and the RSP
// clamps that and adds it to the 16-bit scene:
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
// Everything but cpu_rgba_8888_to_5551 is queued, in order with rdpq's commands.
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

// What addblend_end does with each channel of the scene and of the clamped layer, both from 0 to 31.
typedef enum {
    // The PlayStation's four modes. Where the layer is black the scene stays, as under a PlayStation's black texel.
    ADDBLEND_ADD,         // min(scene + layer, 31)
    ADDBLEND_SUBTRACT,    // max(scene - layer, 0)
    ADDBLEND_ADD_QUARTER, // min(scene + layer / 4, 31)
    ADDBLEND_AVERAGE,     // (scene + layer) / 2
    // The whole frame is drawn in an ADDBLEND_FULL layer, its background too, as ADDBLEND_SOLID or as smoke.
    ADDBLEND_REPLACE, // layer
    ADDBLEND_KEEP,    // nothing: the caller converts addblend_layer_surface
    // A sprite multiplies the scene by texel * tint, as far as its two alphas say, and the rest of the scene stays. The
    // layer sums what is taken away, so a primitive of your own must draw white minus its colour.
    ADDBLEND_MULTIPLY, // scene * (1 - layer / 31)
    ADDBLEND_SCREEN,   // scene + (31 - scene) * layer / 31
} addblend_mode_t;

// A layer for a screen of this size: at most 640x480, with a width that is a multiple of 4.
addblend_layer_t *addblend_layer_new(int width, int height, addblend_resolution_t resolution);
// Waits for queued work first.
void addblend_layer_free(addblend_layer_t *layer);
// The layer's RGBA32 pixels, to read. White is 31 in ADDBLEND_KEEP and ADDBLEND_REPLACE, and may be 124 otherwise.
const surface_t *addblend_layer_surface(const addblend_layer_t *layer);

// Starts a black layer over `screen`, an RGBA16 surface. Not inside a block, where the layer's bound cannot see.
//
// `depth` is NULL, or the scene's depth buffer, which then hides sprites (addblend_depth) and particles.
// Textures are filtered bilinearly, and stay in TMEM from one sprite to the next. Until addblend_end, rdpq_mode_filter
// is yours to change; any other mode, upload or drawing of your own needs addblend_declare first.
void addblend_begin(addblend_layer_t *layer, addblend_mode_t mode, const surface_t *screen, const surface_t *depth);

// Has the RSP combine what was drawn with the screen. What was attached before addblend_begin is the target again, with
// its whole area as the scissor, in rdpq_set_mode_standard. The fill, primitive, environment, blend and fog colours
// have changed.
void addblend_end(void);

// addblend_end in two steps. What you queue between them keeps the RDP busy while the RSP composites. It may be
// anything that does not touch this layer or its screen: the next frame's scene, say, or another view of a split
// screen.
void addblend_end_drawing(void);
void addblend_composite(addblend_layer_t *layer);

// ---- Drawing, between addblend_begin and addblend_end. Positions are in screen pixels at every resolution. ----

// Adds texel * texel's alpha * tint * tint's alpha. However many sprites overlap, a pixel is their sum, up to white.
// A sprite that is thinner than one of the layer's pixels is drawn that wide, and dimmer.
//
// `parms` may be NULL. The texture is cropped (s0, t0, width, height), flipped, scaled along its own axes (0 means 1),
// and turned anticlockwise by theta, with its texel (cx, cy) on (x, y). The other fields are not read.
void addblend_sprite(const surface_t *texture, float x, float y, const rdpq_blitparms_t *parms, color_t tint);

// Covers the scene and the glows so far with texel * tint, by texel's alpha * tint's alpha. Later glows shine over it.
void addblend_smoke(const surface_t *texture, float x, float y, const rdpq_blitparms_t *parms, color_t tint);

// A square sprite for addblend_particles or addblend_billboards.
typedef struct {
    float x, y;     // of its centre
    float z;        // its depth as for addblend_depth, or the third coordinate of a billboard
    float size;     // of a side. At 0 or less it is not drawn.
    color_t color;  // as addblend_sprite's tint
    uint16_t turn;  // anticlockwise, in 1/65536 of a circle. At 0 it is upright, which is cheaper.
    uint16_t frame; // of the sheet
} addblend_particle_t;

// A texture cut into frames of one size, numbered along its rows from 0. Particles are fast if it fits TMEM.
typedef struct {
    const surface_t *texture;
    int columns, rows; // 0 means 1
} addblend_sheet_t;

// Adds each particle as addblend_sprite would, for a fraction of the CPU's time. The array is read before this returns.
void addblend_particles(const addblend_sheet_t *sheet, const addblend_particle_t *particles, int count);

// Takes the world to the screen's pixels, and to the depths that tiny3d and libdragon's OpenGL write.
typedef struct {
    float rows[4][4];      // x, y and depth, each times w; and w
    float pixels_per_unit; // where w is 1
} addblend_camera_t;

// From two matrices of 16 floats, column by column, and the viewport in the screen's pixels from its top left corner.
// With tiny3d they are a T3DViewport's matProj.m[0] and matCamera.m[0].
addblend_camera_t addblend_camera(const float *projection, const float *view, int x, int y, int width, int height);

// As addblend_particles, with positions and sizes in the world. Each faces the camera.
void addblend_billboards(const addblend_camera_t *camera, const addblend_sheet_t *sheet,
                         const addblend_particle_t *particles, int count);

// Moves a particle from the world to the screen, to place a sprite or smoke by. If it is nearer or farther than the
// camera sees, this returns false and changes nothing. It needs no layer.
bool addblend_project(const addblend_camera_t *camera, addblend_particle_t *particle);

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
// antialiasing off. The rest is yours until the next sprite, smoke or particle, which goes back to addblend_begin's
// modes. Multiply your screen positions by the result: 1, 0.5 or 0.25.
float addblend_declare(addblend_paint_t paint, float x0, float y0, float x1, float y1, int peak);

// Declares more ADDBLEND_GLOW primitives after addblend_declare, and keeps your modes and textures.
void addblend_declare_more(float x0, float y0, float x1, float y1, int peak);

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
