// A coarse, smooth view of a picture, in which two pictures of different sizes can be compared cell by cell.
#pragma once

#include "image/image.h"

// Along one axis of a picture, in its pixels: the first cell's start, and the size of each.
typedef struct {
    double start, step;
} glow64_ruler;

typedef struct {
    int columns, rows;
    float (*cells)[3]; // the caller frees it
} glow64_grid;

// Each cell is the mean of what it covers. What lies outside the picture has the colour `outside`.
glow64_grid glow64_grid_of(const glow64_image *image, glow64_ruler x, glow64_ruler y, int columns, int rows,
                           const float outside[3]);

// Mixes each cell with its neighbours, one part to two, each way.
void glow64_grid_blur(glow64_grid *grid);

static inline float *glow64_cell(const glow64_grid *grid, int x, int y) { return grid->cells[y * grid->columns + x]; }
