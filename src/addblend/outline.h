// Where a sprite lands, as RDP commands. Without antialiasing, the RDP draws a pixel if its top left corner is inside.
//
// An upright sprite is a Texture Rectangle. A turned one is two Triangle commands, each of which draws the rows between
// one edge on the left and two on the right, which need not meet:
//
//            top
//           /   `.        rdpq_tex_blit would draw two true triangles, and the RDP pays for a row each time that it
//          /     right    starts one. Here each row is drawn once. Positions are not rounded, so a slow sprite moves
//       left - - -/       smoothly even in a quarter layer.
//          `.    /
//           bottom
//
// sprite.c sets the usual sprite up in few instructions. outline.c takes any other: one that is thinner than a pixel,
// far larger than the screen, within a hair of sideways, or whose texture has to be drawn in pieces.
#pragma once

#include "kernels.h"
#include "pieces.h"

enum {
    ADDBLEND_PIXEL = 1 << 16,    // in s15.16
    ADDBLEND_TEXEL = 1 << 21,    // in s10.21
    ADDBLEND_TARGET_SIZE = 1023, // no scissor is wider or higher
};

// Some texels of a surface.
typedef struct {
    const surface_t *texture;
    glow64_texel_range s, t;
} addblend_crop;

static inline uint32_t addblend_bits_of(float value) {
    const union {
        float number;
        uint32_t bits;
    } view = {value};
    return view.bits;
}

// Whether |value| < 2^power. A comparison of floats would be slower, and with a NaN is an exception on the console.
static inline bool addblend_bits_are_below(uint32_t bits, int power) {
    return bits << 1 < (uint32_t)(127 + power) << 24;
}
static inline bool addblend_is_below(float value, int power) {
    return addblend_bits_are_below(addblend_bits_of(value), power);
}

// The texture's s runs along (cosine, -sine), and its t along (sine, cosine).
typedef struct {
    float sine, cosine;
} addblend_direction;

// For an angle below 2^24, by Taylor's series about the nearest axis. Within 2^-14 of that, it is the axis exactly.
static inline addblend_direction addblend_direction_of(float angle) {
    int quarters = (int)(angle * 0.63661977F + (angle < 0 ? -0.5F : 0.5F));
    float rest = (float)((double)angle - quarters * 1.5707963267948966), sine = 0, cosine = 1;
    if (!addblend_is_below(rest, -14)) {
        float square = rest * rest;
        sine = rest * (1 - square * (1.0F / 6 - square * (1.0F / 120 - square * (1.0F / 5040))));
        cosine = 1 - square * (0.5F - square * (1.0F / 24 - square * (1.0F / 720)));
    }
    if (quarters & 2) sine = -sine, cosine = -cosine;
    return quarters & 1 ? (addblend_direction){cosine, -sine} : (addblend_direction){sine, cosine};
}

// ---- The Triangle command ----

// In s15.16 pixels.
typedef struct {
    int32_t x, slope; // on its first row, and for each further one
} addblend_edge;

// A texture coordinate over the target, in s10.21 texels. It wraps, as the RDP's sums do.
typedef struct {
    uint32_t at_origin;
    int32_t per_x, per_y;
} addblend_ramp;

typedef struct {
    int first_row, middle_row, end_row; // the lower right edge starts on the middle one
    addblend_edge left, upper_right, lower_right;
    addblend_ramp s, t;
} addblend_triangle;

// Returns the command's end.
uint64_t *addblend_write_triangle(uint64_t *words, const addblend_triangle *triangle);

// ---- Any sprite ----

// One of the texture's two directions. Distances are along it, in the target's pixels from the sprite's position.
typedef struct {
    glow64_texel_range texels;
    float per_texel, origin; // the edge before texel n is at the distance origin + n * per_texel
    float per_pixel, texel;  // the distance d shows the texture at texel + d * per_pixel
} addblend_axis;

typedef struct {
    float x, y;
    addblend_direction direction;
    addblend_axis s, t;
    float fullness;   // below 1 if it was widened to a pixel: the share of its new area that it had
    addblend_box box; // holds every pixel that it can touch, and may reach beyond the target
} addblend_outline;

// Places a sprite as addblend_sprite describes, on a target that has `zoom` pixels for each of the screen's. Returns
// false if a number is not finite, or so large or small that nothing sensible could be drawn.
bool addblend_outline_place(addblend_outline *outline, const addblend_crop *crop, const rdpq_blitparms_t *parms,
                            float x, float y, float zoom);

// Draws the part that shows some texels, which are in TMEM. Parts share no pixel.
void addblend_outline_draw(const addblend_outline *outline, glow64_texel_range s, glow64_texel_range t);
