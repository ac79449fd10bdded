// What the CPU knows of a layer without reading it: how bright each tile can be, and which parts have been drawn on.
#pragma once

#include "kernels.h"

enum {
    ADDBLEND_TILE_LOG2 = 4, // a tile is 16 screen pixels square
    ADDBLEND_BAND_LOG2 = 3, // a strip is cut into bands of 8 rows
};

// One more of each, for the pixels that a smaller layer has beyond the screen.
typedef struct {
    addblend_resolution_t resolution;
    uint8_t bounds[(ADDBLEND_MAX_HEIGHT >> ADDBLEND_TILE_LOG2) + 1][(ADDBLEND_MAX_WIDTH >> ADDBLEND_TILE_LOG2) + 1];
    uint64_t touched[ADDBLEND_MAX_WIDTH / ADDBLEND_STRIP_WIDTH + 1]; // a bit for each band
} addblend_tiles;

// The boxes below are in the layer's pixels, inside it and not empty, unless said otherwise.

// No channel of any pixel in the box is above this.
int addblend_tiles_bound(const addblend_tiles *tiles, addblend_box box);

// Records a draw that adds at most `amount` to a channel, or that leaves at most `amount` where it was lower.
void addblend_tiles_add(addblend_tiles *tiles, addblend_box box, int amount);
void addblend_tiles_cover(addblend_tiles *tiles, addblend_box box, int amount);

// Has the RSP clamp the tiles of the box whose bound is above `threshold`, once the RDP has drawn them.
void addblend_tiles_clamp(addblend_tiles *tiles, const surface_t *layer, addblend_box box, int threshold);

// Steps `*strip`, which starts as zeros, through runs of bands that a draw can have changed, in the screen's pixels.
// They may reach beyond the screen. Returns false after the last.
bool addblend_tiles_next_touched(const addblend_tiles *tiles, addblend_box *strip);

// The layer is black again.
void addblend_tiles_forget(addblend_tiles *tiles);
