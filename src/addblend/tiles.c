#include "tiles.h"

#include <stdlib.h>

#define EACH_TILE UINT64_C(0x0101010101010101)
#define TOP_BITS (EACH_TILE << 7)

bool addblend_tiles_open(addblend_tiles *tiles, int screen_width, int screen_height, addblend_resolution_t resolution) {
    int side_log2 = screen_width > 512 ? 4 : 3; // a row's tiles are also the bits of one word
    *tiles = (addblend_tiles){.shift = side_log2 - (int)resolution,
                              .rows = ((screen_height - 1) >> side_log2) + 1,
                              .words = ((screen_width - 1) >> (side_log2 + 3)) + 1};
    tiles->bounds = calloc(tiles->rows, sizeof *tiles->bounds);
    return tiles->bounds != NULL;
}

void addblend_tiles_close(addblend_tiles *tiles) { free(tiles->bounds); }

static addblend_box tiles_under(const addblend_tiles *tiles, addblend_box box) {
    int shift = tiles->shift;
    return (addblend_box){box.x0 >> shift, box.y0 >> shift, ((box.x1 - 1) >> shift) + 1, ((box.y1 - 1) >> shift) + 1};
}

static uint64_t in_each_tile(int value) { return EACH_TILE * (uint64_t)value; }

// The top bit of each byte whose tile, in word `index` of a row, is in those columns.
static uint64_t columns_in(int index, addblend_box under) {
    int before = under.x0 - 8 * index, after = 8 * index + 8 - under.x1;
    return (before > 0 ? TOP_BITS << 8 * before : TOP_BITS) & (after > 0 ? TOP_BITS >> 8 * after : TOP_BITS);
}

// Sets the top bit of each byte of `bounds` that would carry if the byte of `room` were added to it.
static uint64_t carries(uint64_t bounds, uint64_t room) {
    return (bounds & room) | ((bounds | room) & ((bounds & ~TOP_BITS) + (room & ~TOP_BITS)));
}

// What makes a bound carry if it is above the threshold.
static uint64_t room_above(int threshold) { return in_each_tile(255 - threshold); }

bool addblend_tiles_exceed(const addblend_tiles *tiles, addblend_box box, int threshold) {
    addblend_box under = tiles_under(tiles, box);
    uint64_t room = room_above(threshold);
    for (int index = under.x0 / 8; 8 * index < under.x1; index++) {
        uint64_t found = 0;
        for (int y = under.y0; y < under.y1; y++) found |= carries(tiles->bounds[y][index], room);
        if (found & columns_in(index, under)) return true;
    }
    return false;
}

// Adds a byte to each bound, or takes it away. Returns whether a bound from 128 up has come out below 128.
static ADDBLEND_IN_LINE bool add(addblend_tiles *tiles, const addblend_box *box, uint32_t amount, bool takes_away) {
    int shift = tiles->shift, first = box->x0 >> shift, last = (box->x1 - 1) >> shift;
    uint64_t *top = tiles->bounds[box->y0 >> shift] + (first >> 3), *bottom = tiles->bounds[(box->y1 - 1) >> shift];
    uint64_t in_each = EACH_TILE * amount, fell = 0;
    for (int beyond = last - (first & ~7), skipped = first & 7;; beyond -= 8, skipped = 0, top++) {
        uint64_t added = in_each << 8 * skipped;
        if (beyond < 8) added &= in_each >> 8 * (7 - beyond);
        for (uint64_t *word = top;; word += ADDBLEND_ROW_WORDS) {
            uint64_t before = *word;
            *word = takes_away ? before - added : before + added;
            fell |= before & ~*word;
            if (word >= bottom) break;
        }
        if (beyond < 8) return fell & TOP_BITS;
    }
}

bool addblend_tiles_try_add(addblend_tiles *tiles, const addblend_box *box, int amount) {
    // With more than 128, a bound can wrap and still come out from 128 up.
    if (amount > 128 && (amount > 255 || addblend_tiles_exceed(tiles, *box, 255 - amount))) return false;
    if (!add(tiles, box, amount, false)) return true;
    add(tiles, box, amount, true);
    return false;
}

// Sets the bounds that are above the threshold, or else the others, to `bound`.
static void replace(addblend_tiles *tiles, addblend_box box, int threshold, bool above, int bound) {
    addblend_box under = tiles_under(tiles, box);
    uint64_t room = room_above(threshold), replacement = in_each_tile(bound), inverted = above ? 0 : TOP_BITS;
    uint64_t(*bounds)[ADDBLEND_ROW_WORDS] = tiles->bounds;
    for (int index = under.x0 / 8; 8 * index < under.x1; index++) {
        uint64_t columns = columns_in(index, under);
        for (int y = under.y0; y < under.y1; y++) {
            uint64_t *word = &bounds[y][index], chosen = (carries(*word, room) ^ inverted) & columns;
            if (chosen) *word ^= (*word ^ replacement) & ((chosen << 1) - (chosen >> 7));
        }
    }
}

void addblend_tiles_cover(addblend_tiles *tiles, addblend_box box, int least) {
    replace(tiles, box, least, false, least);
}

void addblend_tiles_lower(addblend_tiles *tiles, addblend_box box, int threshold, int bound) {
    replace(tiles, box, threshold, true, bound);
}

void addblend_tiles_coarsen(addblend_tiles *tiles) {
    const int white = addblend_white(ADDBLEND_FINE);
    addblend_tiles_lower(tiles, (addblend_box){0, 0, 8 * tiles->words << tiles->shift, tiles->rows << tiles->shift},
                         white, white);
    for (int y = 0; y < tiles->rows; y++)
        for (uint64_t *word = tiles->bounds[y]; word < tiles->bounds[y] + tiles->words; word++)
            *word = (*word + in_each_tile(3)) >> 2 & in_each_tile(63);
}

// ---- Searching ----

// A bit for each tile of a row whose bound is above the threshold.
static inline uint64_t row_above(const uint64_t *bounds, int words, uint64_t room) {
    const uint64_t gathers_low_bits = UINT64_C(0x0102040810204080); // into the product's top byte
    uint64_t found = 0;
    for (const uint64_t *word = bounds + words; word != bounds;) {
        uint64_t above = carries(*--word, room) & TOP_BITS;
        found <<= 8;
        if (above) found |= (above >> 7) * gathers_low_bits >> 56;
    }
    return found;
}

static int count_bits(uint64_t bits) {
    int count = 0;
    for (; bits; bits &= bits - 1) count++;
    return count;
}

// Rows that are searched together, as the union of their tiles.
typedef struct {
    int top, bottom;
    uint64_t columns;
    int needless; // tiles that it holds only because of other rows
} band;

static void visit_band(const addblend_tiles *tiles, const addblend_search *search, band rows) {
    int shift = tiles->shift, widest_gap = search->slack / (rows.bottom - rows.top) + search->gap;
    for (int x = 0; rows.columns;) {
        for (; !(rows.columns & 15); rows.columns >>= 4) x += 4;
        for (; !(rows.columns & 1); rows.columns >>= 1) x++;
        int start = x, end = x;
        for (; rows.columns && x - end <= widest_gap; rows.columns >>= 1, x++)
            if (rows.columns & 1) end = x + 1;
        search->visit(search->context,
                      (addblend_box){start << shift, rows.top << shift, end << shift, rows.bottom << shift});
    }
}

void addblend_tiles_search(const addblend_tiles *tiles, const addblend_search *search) {
    addblend_box under = tiles_under(tiles, search->within);
    uint64_t room = room_above(search->threshold), inside = (UINT64_MAX << under.x0) & (UINT64_MAX >> (64 - under.x1));
    uint64_t next = row_above(tiles->bounds[under.y0], tiles->words, room) & inside;
    band rows = {0};
    for (int y = under.y0; y < under.y1; y++) {
        uint64_t columns = next;
        next = y + 1 < under.y1 ? row_above(tiles->bounds[y + 1], tiles->words, room) & inside : 0;
        if (search->spreads) columns |= next, columns |= columns >> 1;
        if (rows.columns && columns) {

            rows.needless +=
                count_bits(rows.columns & ~columns) + count_bits(columns & ~rows.columns) * (rows.bottom - rows.top);
            if (rows.needless <= search->slack) {
                rows.columns |= columns;
                rows.bottom++;
                continue;
            }
        }
        if (rows.columns) visit_band(tiles, search, rows);
        rows = (band){.top = y, .bottom = y + 1, .columns = columns};
    }
    if (rows.columns) visit_band(tiles, search, rows);
}
