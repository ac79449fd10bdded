// What the CPU knows of a layer without reading it: for each tile, a bound on every channel of its pixels.
// A tile whose bound is 0 is black.
//
// A tile is 8 screen pixels square, or 16 if the screen is wider than 512. Eight tiles of a row share a word, a byte
// each from the lowest, and are added to and compared at once.
#pragma once

#include "kernels.h"

enum { ADDBLEND_ROW_WORDS = 8 };

typedef struct {
    int shift;       // log2 of a tile's side, in the layer's pixels
    int rows, words; // the words of a row that are in use
    uint64_t (*bounds)[ADDBLEND_ROW_WORDS];
} addblend_tiles;

// Returns false if there is no memory. Every bound starts at 0.
bool addblend_tiles_open(addblend_tiles *tiles, int screen_width, int screen_height, addblend_resolution_t resolution);
void addblend_tiles_close(addblend_tiles *tiles);

// The boxes below are in the layer's pixels, inside it and not empty. A box stands for every tile that it touches.

bool addblend_tiles_exceed(const addblend_tiles *tiles, addblend_box box, int threshold);

// Records a draw that adds at most `amount`. If that could wrap, it changes nothing and says false.
bool addblend_tiles_try_add(addblend_tiles *tiles, const addblend_box *box, int amount);

// Whether a box is within 2x2 tiles.
static ADDBLEND_IN_LINE bool addblend_tiles_are_few(const addblend_tiles *tiles, const addblend_box *box) {
    int shift = tiles->shift;
    uint32_t wide = ((box->x1 - 1) >> shift) - (box->x0 >> shift), tall = ((box->y1 - 1) >> shift) - (box->y0 >> shift);
    return (wide | tall) <= 1;
}

// As addblend_tiles_try_add in fewer steps, for such a box.
static ADDBLEND_IN_LINE bool addblend_tiles_try_add_small(addblend_tiles *tiles, const addblend_box *box, int amount) {
    int shift = tiles->shift, first = box->x0 >> shift, last = (box->x1 - 1) >> shift;
    // Where the box has one column or row, its second is its first again, and gets the same sum.
    uint8_t *upper = (uint8_t *)tiles->bounds[box->y0 >> shift];
    uint8_t *lower = (uint8_t *)tiles->bounds[(box->y1 - 1) >> shift];
    int flip = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 7 : 0, left = first ^ flip, right = last ^ flip;
    int a = upper[left] + amount, b = upper[right] + amount, c = lower[left] + amount, d = lower[right] + amount;
    if ((a | b | c | d) > 255) return false;
    upper[left] = a, upper[right] = b, lower[left] = c, lower[right] = d;
    return true;
}

// Raises the bounds that are below `least` to it.
void addblend_tiles_cover(addblend_tiles *tiles, addblend_box box, int least);
// Sets the bounds that are above `threshold` to `bound`.
void addblend_tiles_lower(addblend_tiles *tiles, addblend_box box, int threshold, int bound);
// Follows addblend_queue_coarsen on the whole layer.
void addblend_tiles_coarsen(addblend_tiles *tiles);

typedef struct {
    addblend_box within;
    int threshold;
    bool spreads; // the tiles to the left and above count too, as scaling up lights their last pixels
    int slack;    // how many needless tiles cost as much as one more box
    int gap;      // in a row, how many needless tiles cost as much as starting that row again
    void (*visit)(const void *context, addblend_box box); // which may reach beyond the layer
    const void *context;
} addblend_search;

// Visits boxes that do not overlap, and that together hold every tile whose bound is above the threshold.
void addblend_tiles_search(const addblend_tiles *tiles, const addblend_search *search);
