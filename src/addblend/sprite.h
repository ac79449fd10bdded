// A sprite on its target: a parallelogram with a texture across it.
//
// rdpq_tex_blit would draw two triangles, and the RDP pays for a row each time that it starts one. Here each row is
// drawn once, and positions are not rounded, so a slow sprite moves smoothly even in a quarter layer.
#pragma once

#include "box.h"
#include "pieces.h"

typedef struct {
    glow64_texel_range texels; // the crop
    int hotspot;               // the texel that lands on the sprite's position
    bool flipped;
    int32_t step_x, step_y; // from one texel to the next, in s15.16 pixels
    int32_t per_x, per_y;   // from one pixel to the next, in s10.21 texels
} addblend_sprite_axis;

typedef struct {
    int32_t x, y; // s15.16 pixels
} addblend_point;

typedef struct {
    const surface_t *texture;
    addblend_point position;
    addblend_sprite_axis s, t;
    addblend_point corners[4]; // in order round it, so that number i is opposite i ^ 2
} addblend_placed_sprite;

// Places a sprite as addblend_sprite describes, on a target that has `zoom` pixels for each of the screen's.
void addblend_sprite_place(addblend_placed_sprite *sprite, const surface_t *texture, float x, float y,
                           const rdpq_blitparms_t *parms, float zoom);

// Holds every pixel that it can touch, and may reach beyond the target.
addblend_box addblend_sprite_box(const addblend_placed_sprite *sprite);

// Loads its texture and draws it, with antialiasing off. Returns whether all its texels are still in TMEM.
bool addblend_sprite_load_and_draw(const addblend_placed_sprite *sprite);

// Draws it with the texels that are in TMEM.
void addblend_sprite_draw(const addblend_placed_sprite *sprite);
