// The gallery's textures, all made in code. They are grey, and take their colour from a tint.
#pragma once

#include <libdragon.h>

typedef enum {
    // For sprites.
    ART_ORB,   // a soft ball of light
    ART_SPARK, // a small one
    ART_DISC,  // a flat circle
    ART_STAR,  // a glint with four rays
    ART_RAY,   // two rays, back to back, with a round core
    ART_FLAME, // a billow of fire
    ART_SMOKE, // a puff, lit from below
    // For ribbons, which run down them.
    ART_LINE,
    ART_PLASMA,
    ART_COUNT,
} glow64_art;

// The share of its shape's width that a texture holds. The RDP pays for the rest of a sprite too, so draw it that
// large.
float glow64_art_reach(glow64_art art);

// The caller frees the surface. Each fits in TMEM.
surface_t glow64_art_make(glow64_art art);
