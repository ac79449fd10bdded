// Scenery that several effects share.
#pragma once

#include "maths.h"
#include "stage.h"

// The corners go round.
void glow64_quad(glow64_stage *stage, glow64_corner a, glow64_corner b, glow64_corner c, glow64_corner d);

// An upright rectangle, shaded from top to bottom.
void glow64_panel(glow64_stage *stage, float x, float y, float width, float height, color_t top, color_t bottom);

// The screen from its top down to `horizon`, through `count` colours, with stars that fade towards the horizon.
void glow64_sky(glow64_stage *stage, const uint32_t *stops, int count, float horizon, int stars);

// Where the lamp that lights scenery stands, and how strong it is.
typedef struct {
    float x, y, reach, strength;
} glow64_lamp;

static inline glow64_corner lit_corner(float x, float y, color_t color, const glow64_lamp *lamp) {
    float light = lamp->strength ? lamp->strength * falloff(length(x - lamp->x, y - lamp->y), lamp->reach) : 0;
    return (glow64_corner){.x = x, .y = y, .color = color, .light = light};
}

typedef struct {
    int seed;
    float foot, height; // the peaks reach up to foot - height
    float ruggedness;   // about how many peaks
    color_t top, bottom;
    glow64_lamp lamp;
} glow64_ridge;

// A range of hills across the screen.
void glow64_hills(glow64_stage *stage, glow64_ridge ridge);

// A fir in silhouette, standing at x, y.
void glow64_fir(glow64_stage *stage, float x, float y, float height, color_t color);

// A glowing ellipse.
typedef struct {
    float x, y, radius, aspect, width;
    color_t color;
} glow64_hoop;

void glow64_ring(glow64_stage *stage, glow64_art art, glow64_hoop hoop);
// One that is the same in every frame.
void glow64_fixed_ring(glow64_stage *stage, glow64_art art, glow64_hoop hoop);

// A line of text, centred on x, over what has been drawn. Not for techniques that draw the whole frame in a layer.
void glow64_label(glow64_stage *stage, int x, int y, color_t color, const char *text);
