// Finds where a picture lies in a screenshot of it.
#pragma once

#include "image/screenshot/grid.h"

typedef struct {
    glow64_ruler x, y; // where the picture's pixels fall in the screenshot
    double seen[2][2]; // across and down, where the part of the screenshot that can show it starts and ends
    float border[3];   // the colour around it
} glow64_placement;

// The picture must take at least a fifth of the screenshot each way, and may be cropped by up to an eighth.
glow64_placement glow64_align(const glow64_image *picture, const glow64_image *screenshot);

// Both pictures on the same blurred grid, whose cells are `cell` of the picture's pixels each way, with `margin` more
// cells around it.
typedef struct {
    glow64_grid expected, actual;
    int first[2], end[2]; // the columns and the rows that are wholly in the screenshot
} glow64_overlay;

glow64_overlay glow64_overlay_of(const glow64_image *picture, const glow64_image *screenshot,
                                 const glow64_placement *place, double cell, int margin);
void glow64_overlay_free(glow64_overlay *overlay);
