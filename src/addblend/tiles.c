#include "tiles.h"

#include <string.h>

enum { STRIPS = sizeof((addblend_tiles *)0)->touched / sizeof(uint64_t) };

static int tile_log2(const addblend_tiles *tiles) { return ADDBLEND_TILE_LOG2 - (int)tiles->resolution; }

static addblend_box tiles_under(const addblend_tiles *tiles, addblend_box box) {
    int shift = tile_log2(tiles);
    return (addblend_box){box.x0 >> shift, box.y0 >> shift, ((box.x1 - 1) >> shift) + 1, ((box.y1 - 1) >> shift) + 1};
}

int addblend_tiles_bound(const addblend_tiles *tiles, addblend_box box) {
    addblend_box under = tiles_under(tiles, box);
    int bound = 0;
    for (int y = under.y0; y < under.y1; y++) {
        for (int x = under.x0; x < under.x1; x++) {
            if (tiles->bounds[y][x] > bound) bound = tiles->bounds[y][x];
        }
    }
    return bound;
}

// Scaling up spreads a layer's pixel over the screen until just short of its neighbours.
static int first_lit(const addblend_tiles *tiles, int start) {
    return start == 0 ? 0 : ((start - 1) << tiles->resolution) + 1;
}

static int last_lit(const addblend_tiles *tiles, int end) { return (end << tiles->resolution) - 1; }

static void touch(addblend_tiles *tiles, addblend_box box) {
    int first_band = first_lit(tiles, box.y0) >> ADDBLEND_BAND_LOG2;
    int last_band = last_lit(tiles, box.y1) >> ADDBLEND_BAND_LOG2;
    int last_strip = last_lit(tiles, box.x1) / ADDBLEND_STRIP_WIDTH;
    for (int strip = first_lit(tiles, box.x0) / ADDBLEND_STRIP_WIDTH; strip <= last_strip; strip++) {
        tiles->touched[strip] |= (UINT64_C(2) << last_band) - (UINT64_C(1) << first_band);
    }
}

static void raise_bounds(addblend_tiles *tiles, addblend_box box, int added, int least) {
    addblend_box under = tiles_under(tiles, box);
    for (int y = under.y0; y < under.y1; y++) {
        for (int x = under.x0; x < under.x1; x++) {
            int sum = tiles->bounds[y][x] + added;
            tiles->bounds[y][x] = sum > least ? sum : least;
        }
    }
    touch(tiles, box);
}

void addblend_tiles_add(addblend_tiles *tiles, addblend_box box, int amount) { raise_bounds(tiles, box, amount, 0); }

void addblend_tiles_cover(addblend_tiles *tiles, addblend_box box, int amount) { raise_bounds(tiles, box, 0, amount); }

void addblend_tiles_clamp(addblend_tiles *tiles, const surface_t *layer, addblend_box box, int threshold) {
    addblend_box under = tiles_under(tiles, box);
    int shift = tile_log2(tiles);
    rdpq_fence();
    for (int y = under.y0; y < under.y1; y++) {
        for (int x = under.x0; x < under.x1; x++) {
            int start = x;
            while (x < under.x1 && tiles->bounds[y][x] > threshold) tiles->bounds[y][x++] = 31;
            if (x == start) continue;
            addblend_box run = {start << shift, y << shift, x << shift, (y + 1) << shift};
            addblend_queue_clamp(layer, addblend_box_within(run, layer->width, layer->height));
        }
    }
}

bool addblend_tiles_next_touched(const addblend_tiles *tiles, addblend_box *strip) {
    int band = strip->y1 >> ADDBLEND_BAND_LOG2;
    for (int index = strip->x0 / ADDBLEND_STRIP_WIDTH; index < STRIPS; index++, band = 0) {
        uint64_t bands = tiles->touched[index];
        if (bands >> band == 0) continue;
        while (!(bands >> band & 1)) band++;
        int end = band;
        while (bands >> end & 1) end++;
        *strip = (addblend_box){index * ADDBLEND_STRIP_WIDTH, band << ADDBLEND_BAND_LOG2,
                                (index + 1) * ADDBLEND_STRIP_WIDTH, end << ADDBLEND_BAND_LOG2};
        return true;
    }
    return false;
}

void addblend_tiles_forget(addblend_tiles *tiles) {
    memset(tiles->bounds, 0, sizeof tiles->bounds);
    memset(tiles->touched, 0, sizeof tiles->touched);
}
