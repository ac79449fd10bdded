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

#define ADDBLEND_EACH_TILE UINT64_C(0x0101010101010101)

// Returns false if there is no memory. Every bound starts at 0.
bool addblend_tiles_open(addblend_tiles *tiles, int screen_width, int screen_height, addblend_resolution_t resolution);
void addblend_tiles_close(addblend_tiles *tiles);

// The boxes below are in the layer's pixels, inside it and not empty. A box stands for every tile that it touches.

bool addblend_tiles_exceed(const addblend_tiles *tiles, addblend_box box, int threshold);

// Adds a byte to each bound, or takes it away. Returns whether a bound from 128 up has come out below 128.
static ADDBLEND_IN_LINE bool addblend_tiles_add(addblend_tiles *tiles, const addblend_box *box, uint32_t amount,
                                                bool takes_away) {
    int shift = tiles->shift, first = box->x0 >> shift, last = (box->x1 - 1) >> shift;
    uint64_t *top = tiles->bounds[box->y0 >> shift] + (first >> 3), *bottom = tiles->bounds[(box->y1 - 1) >> shift];
    uint64_t in_each = ADDBLEND_EACH_TILE * amount, fell = 0;
    int beyond = last - (first & ~7);
    if (__builtin_expect(beyond < 8 && bottom < top + ADDBLEND_ROW_WORDS + 1 && !takes_away, 1)) {
        // Something small: one word in each of at most two rows.
        uint64_t added = in_each >> 8 * (7 - (last - first)) << 8 * (first & 7), before = *top;
        fell = before & ~(*top = before + added);
        if (bottom > top) {
            before = top[ADDBLEND_ROW_WORDS];
            fell |= before & ~(top[ADDBLEND_ROW_WORDS] = before + added);
        }
        return fell & ADDBLEND_EACH_TILE << 7;
    }
    for (int skipped = first & 7;; beyond -= 8, skipped = 0, top++) {
        uint64_t added = in_each << 8 * skipped;
        if (beyond < 8) added &= in_each >> 8 * (7 - beyond);
        for (uint64_t *word = top;; word += ADDBLEND_ROW_WORDS) {
            uint64_t before = *word;
            *word = takes_away ? before - added : before + added;
            fell |= before & ~*word;
            if (word >= bottom) break;
        }
        if (beyond < 8) return fell & ADDBLEND_EACH_TILE << 7;
    }
}

// The box's sides come apart, or the compiler would pack them for every sprite.
void addblend_tiles_take_back(addblend_tiles *tiles, int x0, int y0, int x1, int y1, int amount);

// Records a draw that adds at most `amount`, which is up to 128. If that could wrap, it changes nothing and says false.
static ADDBLEND_IN_LINE bool addblend_tiles_try_add(addblend_tiles *tiles, const addblend_box *box, int amount) {
    if (__builtin_expect(!addblend_tiles_add(tiles, box, amount, false), 1)) return true;
    addblend_tiles_take_back(tiles, box->x0, box->y0, box->x1, box->y1, amount);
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
    int gap;      // in a row, how many needless tiles cost as much as starting that row again
    void (*visit)(const void *context, addblend_box box); // which may reach beyond the layer
    const void *context;
} addblend_search;

// Visits boxes that do not overlap, and that together hold every tile whose bound is above the threshold.
void addblend_tiles_search(const addblend_tiles *tiles, const addblend_search *search);
