// The sampler: finds the texels around each coordinate, and hands them to the filter.
#include "rdp/raster/attributes.h"
#include "rdp/texture/filter.h"

INLINE texels either(i16v mask, texels yes, texels no) {
#pragma GCC unroll 4
    for (int channel = 0; channel < CHANNELS; channel++)
        yes.channel[channel] = choose(mask, yes.channel[channel], no.channel[channel]);
    return yes;
}

INLINE square fetch_square(texture from, const i16v s[2], const i16v t[2], i16v flipped, bool with_opposite) {
    const tile_plan *tile = from.tile;
    if (from.along_rows && from.kind != TEXELS_PALETTE) {
        // Four fetches that each keep to a row are quicker than three that jump between two.
        texels at[2][2];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) at[i / 2][i % 2] = fetch_texels(from, row_at(tile, t[i / 2]), s[i % 2], 0);
        return (square){either(flipped, at[1][1], at[0][0]), either(flipped, at[1][0], at[0][1]),
                        either(flipped, at[0][1], at[1][0]), either(flipped, at[0][0], at[1][1])};
    }
    i16v s_swap = (s[0] ^ s[1]) & flipped, t_swap = (t[0] ^ t[1]) & flipped;
    i16v near_s = s[0] ^ s_swap, far_s = s[1] ^ s_swap;
    tmem_row near_row = row_at(tile, t[0] ^ t_swap), far_row = row_at(tile, t[1] ^ t_swap);
    square found = {.corner = fetch_texels(from, near_row, near_s, 0),
                    .across = fetch_texels(from, near_row, far_s, 1),
                    .down = fetch_texels(from, far_row, near_s, 2)};
    if (with_opposite) found.opposite = fetch_texels(from, far_row, far_s, 3);
    return found;
}

// How one cycle samples.
typedef struct {
    bool reads_square, spreads; // a palette always reads a square, but of one texel unless it spreads
    bool filters, median;
    bool takes_texel0;
} sampling;

INLINE texels sample(texture from, sampling how, i16v s_coordinate, i16v t_coordinate, const texels *texel0) {
    const tile_plan *tile = from.tile;
    const texel_kind kind = from.kind;
    if (how.takes_texel0 && !how.filters) return convert_yuv(&from.unit->state, *texel0);
    if (how.takes_texel0 && !how.reads_square)
        return grey(nine_bits(texel0->channel[BLUE]), nine_bits(texel0->channel[BLUE]));

    i16v s_place = place_in_tile(&tile->s, s_coordinate), t_place = place_in_tile(&tile->t, t_coordinate);
    i16v column = shift_down(s_place, 5), row = shift_down(t_place, 5);
    i16v s[2] = {wrap_texel(&tile->s, column)}, wrapped_row = wrap_texel(&tile->t, row), t[2] = {wrapped_row & 0xFF};
    texels result;
    if (!how.reads_square) {
        result = fetch_texels(from, row_at(tile, t[0]), s[0], 0);
        return how.filters ? result : convert_yuv(&from.unit->state, result);
    }

    s[1] = s[0];
    t[1] = t[0];
    if (how.spreads) {
        // Rows are numbered in eight bits, but the step to the next one is added afterwards.
        i16v next_row = wrap_texel(&tile->t, row + 1);
        s[1] = wrap_texel(&tile->s, column + 1);
        t[1] = (next_row - (wrapped_row - t[0])) & (next_row != 0);
    }
    // Two texels share their U and V, so red and green are filtered over squares twice as wide.
    const bool yuv = kind >= TEXELS_YUV4 && tile->yuv; // the first test folds away where `kind` is fixed
    i16v s_fraction = s_place & 31, t_fraction = t_place & 31;
    weights narrow = weights_of(s_fraction, t_fraction);
    weights wide = yuv ? weights_of(s_fraction >> 1 | (s[0] & 1) << 4, t_fraction) : narrow;
    i16v wide_s[2] = {s[0], yuv ? 2 * s[1] - s[0] : s[1]};
    square chroma = fetch_square(from, wide_s, t, wide.flipped, how.median), luma = chroma;
    if (kind == TEXELS_YUV16 || kind == TEXELS_YUV32) luma = fetch_square(from, s, t, narrow.flipped, how.median);

    if (!how.filters) {
        result = chroma.corner;
        result.channel[BLUE] = luma.corner.channel[BLUE];
        return convert_yuv(&from.unit->state, result);
    }
#pragma GCC unroll 4
    for (int channel = 0; channel < CHANNELS; channel++)
        result.channel[channel] = filter(channel < BLUE ? &chroma : &luma, channel, channel < BLUE ? wide : narrow,
                                         how.median, how.takes_texel0 ? texel0 : NULL);
    return result;
}

// Samples the vectors from `begin` to `end` with one tile, into the lanes that `selection` names.
INLINE void sample_lanes(pipeline *p, int cycle, texture from, sampling how, size_t begin, size_t end,
                         const tile_cursor *selection) {
    batch *b = &p->batch;
    const tile_cursor selected = *selection;
    for (size_t lane = begin; lane < end; lane += LANES) {
        texels texel0 = {0};
        for (int channel = 0; how.takes_texel0 && channel < CHANNELS; channel++)
            texel0.channel[channel] = load(b->texel[0][channel] + lane) << 7 >> 7;
        texels result =
            sample(from, how, load(b->stw[POINT_PIXEL][0] + lane), load(b->stw[POINT_PIXEL][1] + lane), &texel0);
        for (int channel = 0; channel < CHANNELS; channel++)
            store_for_tile(&selected, b->texel[cycle][channel] + lane, result.channel[channel]);
    }
}

// The same loop, compiled apart for the usual formats and filters, so that they test no mode per vector, and grey
// is filtered once for its three channels.
static void sample_tile(pipeline *p, int cycle, sampling how, size_t begin, size_t end, const tile_cursor *cursor) {
    const sampling point = {.filters = true}, bilinear = {.reads_square = true, .spreads = true, .filters = true};
    const tile_plan *tile = tile_at(p, cursor->index);
    const bool along_rows = p->primitive.reads_along_rows;
    const bool usual = how.filters && !how.median && !how.takes_texel0 && how.reads_square == how.spreads;
#define SAMPLE(kind, along, way) sample_lanes(p, cycle, (texture){&p->unit, tile, kind, along}, way, begin, end, cursor)
#define SAMPLE_AS(kind, way) along_rows ? SAMPLE(kind, true, way) : SAMPLE(kind, false, way)
    if (!usual) {
        SAMPLE(tile->kind, along_rows, how);
    } else if (!how.spreads) {
        switch (tile->kind) {
        case TEXELS_RGBA16: SAMPLE_AS(TEXELS_RGBA16, point); break;
        default: SAMPLE(tile->kind, along_rows, point);
        }
    } else {
        switch (tile->kind) {
        case TEXELS_RGBA16: SAMPLE_AS(TEXELS_RGBA16, bilinear); break;
        case TEXELS_IA16: SAMPLE_AS(TEXELS_IA16, bilinear); break;
        case TEXELS_I8: SAMPLE_AS(TEXELS_I8, bilinear); break;
        default: SAMPLE(tile->kind, along_rows, bilinear);
        }
    }
}

// Skips the vectors whose lanes all use the first lane's tile. Levels change seldom, so those are most.
static size_t end_of_tile(const int16_t *tiles, size_t lane, size_t end) {
    const i16v tile = splat(tiles[lane]);
    while (lane < end && !(lane_bits(load(tiles + lane) != tile) & tiles_from(lane, end).pending)) lane += LANES;
    return lane;
}

static void sample_cycle(pipeline *p, int cycle) {
    const rdp_modes *modes = &p->unit.state.modes;
    const slice *whole = &p->batch.whole;
    sampling how = {
        .spreads = modes->sample_quad, .filters = modes->filter[cycle], .takes_texel0 = cycle && modes->convert_texel0};
    how.reads_square =
        modes->sample_quad || (modes->palette && (how.takes_texel0 || !palette_banks_agree(&p->unit.tmem)));
    how.median = modes->median && how.reads_square;
    if (!modes->mipmap) {
        sample_tile(p, cycle, how, whole->begin, whole->end,
                    &(tile_cursor){.first = true, .index = (p->primitive.tile + cycle) & 7});
        return;
    }
    const int16_t *tiles = p->batch.tile[cycle];
    for (size_t lane = whole->begin; lane < whole->end;) {
        size_t end = end_of_tile(tiles, lane, whole->end);
        if (end > lane) {
            sample_tile(p, cycle, how, lane, end, &(tile_cursor){.first = true, .index = tiles[lane]});
        } else {
            end += LANES;
            for (tile_cursor cursor = tiles_from(lane, whole->end); next_tile(&cursor, tiles + lane, 0);)
                sample_tile(p, cycle, how, lane, end, &cursor);
        }
        lane = end;
    }
}

void sample_textures(pipeline *p) {
    batch *b = &p->batch;
    const rdp_needs *needs = &p->plan.needs;
    bool borrows = needs->texel1 && needs->next_row;
    if (needs->texel0 || borrows) sample_cycle(p, 0);
    if (needs->texel1) sample_cycle(p, 1);
    if (!borrows) return;
    // The pixel after a span has the next row's first texel for its second.
    FOR_SPANS(s, &b->whole) {
        int32_t past = last_lane_drawn(p, s) + p->plan.direction;
        for (int channel = 0; sees_next_row(p, s) && channel < CHANNELS; channel++)
            b->texel[1][channel][past] = b->texel[0][channel][past + p->plan.direction];
    }
}
