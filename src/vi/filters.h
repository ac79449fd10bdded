// The three filters that look at a pixel's neighbours in the framebuffer.
//
// A pixel on an edge has partial coverage, and holds only the foreground's colour: antialiasing guesses the background
// and mixes it in. A fully covered pixel gets the dither filter instead. The divot filter then removes the notches that
// antialiasing leaves where edges cross.
#pragma once

#include "vi/rows.h"

// When a line of the screen has repeated a row, the video interface misses one fetch, and filters the next row against
// itself in place of the row below.
typedef struct {
    const source_row *above, *own, *below;
} neighbourhood;

typedef struct {
    u8v best, second;
} ranking;

INLINE ranking rank_high(ranking so_far, u8v value) {
    return (ranking){max(so_far.best, value), max(so_far.second, min(so_far.best, value))};
}

INLINE ranking rank_low(ranking so_far, u8v value) {
    return (ranking){min(so_far.best, value), min(so_far.second, max(so_far.best, value))};
}

INLINE i16v mix_background(i16v own, i16v high, i16v low, i16v uncovered) {
    return own + (((high + low - 2 * own) * uncovered + 4) >> 3);
}

// Of the fully covered pixels among six around it, the second highest and second lowest are taken for the foreground
// and the background, in either order. So the background is their sum less the pixel's own colour.
//
//     . x . x .
//     x . o . x
//     . x . x .
INLINE u8v antialias(neighbourhood rows, int c, size_t x) {
    const size_t reach_below = rows.below == rows.own ? 2 : 1;
    const struct {
        const source_row *row;
        size_t x;
    } around[] = {{rows.above, x - 1}, {rows.above, x + 1},           {rows.own, x - 2},
                  {rows.own, x + 2},   {rows.below, x - reach_below}, {rows.below, x + reach_below}};
    const u8v own = load(rows.own->color.channel[c] + x);
    ranking high = {own, own}, low = {own, own};
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++) {
        const u8v color = load(around[i].row->color.channel[c] + around[i].x);
        const u8v is_covered = load(around[i].row->is_covered + around[i].x);
        high = rank_high(high, color & is_covered);
        low = rank_low(low, color | ~is_covered);
    }
    const u8v uncovered = FULL_COVERAGE - load(rows.own->coverage + x);
    return join(mix_background(even(own), even(high.second), even(low.second), even(uncovered)),
                mix_background(odd(own), odd(high.second), odd(low.second), odd(uncovered)));
}

// Dither spreads a colour's low three bits over its neighbours. This gets them back: each of the eight moves the pixel
// one step towards itself, if their top five bits differ.
INLINE u8v filter_dither(neighbourhood rows, int c, size_t x) {
    const source_row *const three[] = {rows.above, rows.own, rows.below};
    const u8v level = load(rows.own->level.channel[c] + x);
    u8v sum = {0}; // of the neighbours' levels, each held to within one of the pixel's
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++)
        if (i != 4) sum += min(max(load(three[i / 3]->level.channel[c] + x + i % 3 - 1), level - 1), level + 1);
    return load(rows.own->color.channel[c] + x) + sum - 8 * level;
}

// `count` is in whole vectors, from index MARGIN.
static void filter_row(const vi_field *field, neighbourhood rows, colors *to, size_t count) {
    const bool antialiased = field->antialias, dither_filter = field->dither_filter;
    for (size_t x = MARGIN; x < MARGIN + count; x += VECTOR_BYTES) {
        for (int c = 0; c < CHANNELS; c++) {
            u8v color = dither_filter ? filter_dither(rows, c, x) : load(rows.own->color.channel[c] + x);
            if (antialiased) color = choose(load(rows.own->is_covered + x), color, antialias(rows, c, x));
            store(to->channel[c] + x, color);
        }
    }
}

// Where a pixel or one beside it is on an edge, each channel becomes the median of the three.
static void remove_divots(const source_row *row, const colors *from, colors *to, size_t count) {
    for (size_t x = MARGIN; x < MARGIN + count; x += VECTOR_BYTES) {
        const u8v all_covered =
            load(row->is_covered + x - 1) & load(row->is_covered + x) & load(row->is_covered + x + 1);
        for (int c = 0; c < CHANNELS; c++) {
            const uint8_t *at = from->channel[c] + x;
            const u8v left = load(at - 1), own = load(at), right = load(at + 1);
            store(to->channel[c] + x, choose(all_covered, own, max(min(left, right), min(max(left, right), own))));
        }
    }
}
