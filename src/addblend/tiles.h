// What the CPU knows of a layer without reading it: for each tile, a bound on every channel of its pixels.
// A tile whose bound is 0 is black.
//
// A tile is 8 screen pixels square, or 16 if the screen is wider than 512. Eight tiles of a row share a word, a byte
// each from the lowest, and are added to and compared at once.
#pragma once

#include "kernels.h"

typedef struct {
    int shift;       // log2 of a tile's side, in the layer's pixels
    int rows, words; // the words are a row's
    uint64_t *bounds;
} addblend_tiles;

#define ADDBLEND_EACH_TILE UINT64_C(0x0101010101010101)

// Returns false if there is no memory. Every bound starts at 0.
bool addblend_tiles_open(addblend_tiles *tiles, int screen_width, int screen_height, addblend_resolution_t resolution);
void addblend_tiles_close(addblend_tiles *tiles);

// The boxes below are in the layer's pixels, inside it and not empty. A box stands for every tile that it touches.

bool addblend_tiles_exceed(const addblend_tiles *tiles, addblend_box box, int threshold);

// Adds a byte to each bound, or takes it away. Returns whether a bound from 128 up has come out below 128.
static inline __attribute__((always_inline)) bool addblend_tiles_add(addblend_tiles *tiles, const addblend_box *box,
                                                                     uint32_t amount, bool takes_away) {
    int shift = tiles->shift, first = box->x0 >> shift, last = (box->x1 - 1) >> shift, pitch = tiles->words;
    uint64_t *top = tiles->bounds + (box->y0 >> shift) * pitch + (first >> 3);
    uint64_t *bottom = tiles->bounds + ((box->y1 - 1) >> shift) * pitch + (last >> 3);
    uint64_t in_each = ADDBLEND_EACH_TILE * amount, added = in_each << 8 * (first & 7), fell = 0;
    for (int words_left = (last >> 3) - (first >> 3);; words_left--, top++, added = in_each) {
        if (!words_left) added &= in_each >> 8 * (~last & 7);
        uint64_t *word = top;
        do {
            uint64_t sum = takes_away ? *word - added : *word + added;
            fell |= *word & ~sum;
            *word = sum;
            word += pitch;
        } while (word <= bottom);
        if (!words_left) return fell & ADDBLEND_EACH_TILE << 7;
    }
}

void addblend_tiles_take_back(addblend_tiles *tiles, addblend_box box, int amount);

// Records a draw that adds at most `amount`, which is up to 128. If that could wrap, it changes nothing and says false.
static inline __attribute__((always_inline)) bool addblend_tiles_try_add(addblend_tiles *tiles, const addblend_box *box,
                                                                         int amount) {
    if (__builtin_expect(!addblend_tiles_add(tiles, box, amount, false), 1)) return true;
    addblend_tiles_take_back(tiles, *box, amount);
    return false;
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
    void (*visit)(const void *context, addblend_box box); // which may reach beyond the layer
    const void *context;
} addblend_search;

// Visits boxes that do not overlap, and that together hold every tile whose bound is above the threshold.
void addblend_tiles_search(const addblend_tiles *tiles, const addblend_search *search);
