// The sampler, in three passes over the batch: it finds the addresses of the texels around each coordinate, looks
// their words up, and then decodes and filters them.
#include "rdp/raster/attributes.h"
#include "rdp/texture/filter.h"

// How one cycle samples some tiles, which have the same format.
typedef struct {
    int cycle;
    unsigned tiles; // a bit set
    const rdp_tile *tile;
    texel_kind kind;
    int texel_count; // 1, or 3 of the square, or for the median all 4
    bool spreads;    // a palette always reads a square, but of one texel unless it spreads
    bool filters, takes_texel0;
    // Two YUV texels share their U and V, so those are filtered over squares twice as wide.
    bool wide_square, wide_weights;
} sampling;

INLINE void locate_vector(lane_list *b, size_t lane, const tile_lanes *tile, tmem_layout layout, sampling how) {
    const i16v s_place = place_in_tile(tile, &tile->s, load(b->stw[POINT_PIXEL][0] + lane));
    const i16v t_place = place_in_tile(tile, &tile->t, load(b->stw[POINT_PIXEL][1] + lane));
    const i16v column = shift_down(s_place, 5), row = shift_down(t_place, 5);
    const i16v wrapped_row = wrap_texel(tile, &tile->t, row);
    i16v near_s = wrap_texel(tile, &tile->s, column), near_t = wrapped_row & 0xFF, far_s = near_s, far_t = near_t;
    if (how.texel_count > 1) {
        if (how.spreads) {
            // Rows are numbered in eight bits, but the step to the next one is added afterwards.
            const i16v next_row = wrap_texel(tile, &tile->t, row + 1);
            far_s = wrap_texel(tile, &tile->s, column + 1);
            far_t = (next_row - (wrapped_row - near_t)) & (next_row != 0);
        }
        const weights narrow = weights_of(s_place & 31, t_place & 31);
        const weights wide = weights_of((s_place & 31) >> 1 | (near_s & 1) << 4, t_place & 31);
        if (how.wide_square) far_s = 2 * far_s - near_s;
        store(b->weight_across + lane, how.wide_weights ? wide.across : narrow.across);
        store(b->weight_down + lane, how.wide_weights ? wide.down : narrow.down);

        const i16v flipped = how.wide_square ? wide.flipped : narrow.flipped;
        const i16v s_swap = (near_s ^ far_s) & flipped, t_swap = (near_t ^ far_t) & flipped;
        near_s ^= s_swap, far_s ^= s_swap, near_t ^= t_swap, far_t ^= t_swap;
    }
    const i16v s[2] = {near_s, far_s};
    const tmem_row rows[2] = {row_at(tile, near_t), row_at(tile, far_t)};
    UNROLLED for (int texel = 0; texel < SQUARE_TEXELS; texel++) {
        if (texel >= how.texel_count) break;
        store(b->address[texel] + lane, word_address(layout, rows[texel / 2], s[texel % 2]));
        if (texel < 2 && layout.texel_shift) store(b->texel_column[texel] + lane, s[texel]);
    }
}

INLINE void locate_lanes(pipeline *p, sampling how, bool varies) {
    lane_list *b = &p->lanes;
    const tmem_layout layout = layout_of(how.tile, p->unit.state.modes.palette);
    tile_lanes tile = tile_lanes_of(&p->tiles, how.tiles, (tile_choice){.index = __builtin_ctz(how.tiles)});
    FOR_VECTORS(lane, b) {
        if (varies)
            tile = tile_lanes_of(
                &p->tiles, how.tiles,
                (tile_choice){.varies = true, .selectors = selectors_of(load(b->tile[how.cycle] + lane))});
        locate_vector(b, lane, &tile, layout, how);
    }
}

// The same loop, compiled apart for the usual ways to sample, so that they test no mode per vector.
static void locate_texels(pipeline *p, const sampling *how) {
    const bool varies = how->tiles & (how->tiles - 1);
    sampling usual = {.cycle = how->cycle, .tiles = how->tiles, .tile = how->tile, .texel_count = 3, .spreads = true};
    if (how->texel_count == 3 && how->spreads && !how->wide_square) {
        varies ? locate_lanes(p, usual, true) : locate_lanes(p, usual, false);
    } else if (how->texel_count == 1 && !varies) {
        usual.texel_count = 1;
        locate_lanes(p, usual, false);
    } else {
        locate_lanes(p, *how, varies);
    }
}

// Replaces one texel's words with their colours. Each texel of the square reads the palette from a bank of its own.
static void apply_palette(pipeline *p, rdp_tile tile, int texel) {
    enum { SMALL_PALETTE = 16 };
    lane_list *b = &p->lanes;
    const uint16_t *palettes = p->unit.tmem.words + TMEM_HALF;
    const int16_t *column = b->texel_column[texel % 2];
    int16_t *address = b->address[texel], *word = b->word[0][texel];
    if (tile.size == SIZE_4) {
        int16_t colors[WIDEST_LANES] = {0};
        for (int i = 0; i < SMALL_PALETTE; i++) colors[i] = palettes[4 * (SMALL_PALETTE * tile.palette + i) + texel];
        tile.palette = 0;
        FOR_VECTORS(lane, b)
        store(word + lane, pick_of_16(colors, palette_index(&tile, load(word + lane), load(column + lane))));
    } else {
        FOR_VECTORS(lane, b)
        store(address + lane, palette_index(&tile, load(word + lane), load(column + lane)) << 2 | splat(texel));
        look_up(palettes, b, address, word);
    }
}

static void fetch_words(pipeline *p, const sampling *how) {
    lane_list *b = &p->lanes;
    const uint16_t *tmem = p->unit.tmem.words;
    for (int texel = 0; texel < how->texel_count; texel++) {
        look_up(tmem, b, b->address[texel], b->word[0][texel]);
        if (has_two_words(how->kind)) look_up(tmem + TMEM_HALF, b, b->address[texel], b->word[1][texel]);
        if (p->unit.state.modes.palette) apply_palette(p, *how->tile, texel);
    }
}

INLINE texels first_cycles_texel(const lane_list *b, size_t lane) {
    texels found;
    UNROLLED for (int channel = 0; channel < CHANNELS; channel++) found.channel[channel] =
        load(b->texel[0][channel] + lane) << 7 >> 7;
    return found;
}

// Writes the channels from `first` on.
INLINE void filter_lanes(lane_list *b, sampling how, lanes *to, int first) {
    const rdp_tile tile = *how.tile;
    FOR_VECTORS(lane, b) {
        texels square[SQUARE_TEXELS] = {0};
        UNROLLED for (int texel = 0; texel < SQUARE_TEXELS; texel++) {
            if (texel < how.texel_count)
                square[texel] = decode_texels(how.kind, &tile, load(b->word[0][texel] + lane),
                                              load(b->word[1][texel] + lane), load(b->texel_column[texel % 2] + lane));
        }
        const weights weight = {.across = load(b->weight_across + lane), .down = load(b->weight_down + lane)};
        const texels factors = first_cycles_texel(b, lane);
        texels result = square[SQUARE_CORNER];
        UNROLLED for (int channel = 0; channel < CHANNELS; channel++) {
            if (how.filters && how.texel_count > 1)
                result.channel[channel] = filter(square, channel, weight, how.texel_count == SQUARE_TEXELS,
                                                 how.takes_texel0 ? &factors : NULL);
        }
        UNROLLED for (int channel = 0; channel < CHANNELS; channel++) if (channel >= first)
            store(to[channel] + lane, result.channel[channel]);
    }
}

// Compiled apart for each usual format too, so that grey is filtered once for its three channels.
static void filter_texels(lane_list *b, const sampling *how, lanes *to, int first) {
#define FILTER(format, count)                                                                                          \
    filter_lanes(b, (sampling){.tile = how->tile, .kind = (format), .texel_count = (count), .filters = true}, to, RED)
#define CASE(format)                                                                                                   \
    case format: how->texel_count == 1 ? FILTER(format, 1) : FILTER(format, 3); return
    if (how->texel_count < SQUARE_TEXELS && how->filters && !how->takes_texel0 && first == RED) {
        switch (how->kind) {
            CASE(TEXELS_RGBA16);
            CASE(TEXELS_RGBA32);
            CASE(TEXELS_I4);
            CASE(TEXELS_I8);
            CASE(TEXELS_IA4);
            CASE(TEXELS_IA8);
            CASE(TEXELS_IA16);
        default: break;
        }
    }
    filter_lanes(b, *how, to, first);
}

static void convert_lanes(pipeline *p, lanes *from, lanes *to) {
    FOR_VECTORS(lane, &p->lanes) {
        texels yuv;
        for (int channel = 0; channel < CHANNELS; channel++)
            yuv.channel[channel] = load(from[channel] + lane) << 7 >> 7;
        const texels rgb = convert_yuv(&p->unit.state, yuv);
        for (int channel = 0; channel < CHANNELS; channel++) store(to[channel] + lane, rgb.channel[channel]);
    }
}

// Whether an unfiltered texel would get another colour from each of the palette's four banks.
static bool banks_differ(pipeline *p, const rdp_tile *tile) {
    return uneven_palettes(&p->unit.tmem) & (tile->size == SIZE_4 ? 1U << tile->palette : ~0U);
}

static void sample_tiles(pipeline *p, int cycle, unsigned tiles, lanes *to) {
    const rdp_modes *modes = &p->unit.state.modes;
    const rdp_tile *tile = &p->unit.state.tiles[__builtin_ctz(tiles)];
    lane_list *b = &p->lanes;
    const bool reads_square =
        modes->sample_quad || (modes->palette && ((cycle && modes->convert_texel0) || banks_differ(p, tile)));
    const bool yuv = tile->format == FORMAT_YUV && reads_square;
    sampling how = {.cycle = cycle,
                    .tiles = tiles,
                    .tile = tile,
                    .kind = kind_of(tile, modes),
                    .texel_count = !reads_square   ? 1
                                   : modes->median ? 4
                                                   : 3,
                    .spreads = modes->sample_quad,
                    .filters = modes->filter[cycle],
                    .takes_texel0 = cycle && modes->convert_texel0,
                    .wide_square = yuv,
                    .wide_weights = yuv};
    if (how.takes_texel0 && !how.filters) {
        convert_lanes(p, b->texel[0], to);
        return;
    }
    if (how.takes_texel0 && !reads_square) {
        for (int channel = 0; channel < CHANNELS; channel++)
            FOR_VECTORS(lane, b) store(to[channel] + lane, nine_bits(load(b->texel[0][BLUE] + lane)));
        return;
    }
    // YUV goes round again for its blue and alpha, which are Y.
    for (int first = RED; first <= (yuv ? BLUE : RED); first += BLUE) {
        locate_texels(p, &how);
        fetch_words(p, &how);
        filter_texels(b, &how, to, first);
        how.wide_weights = false;
        how.wide_square &= !has_two_words(how.kind);
    }
    if (!how.filters) convert_lanes(p, to, to);
}

// The tiles of a set that have the same format as its first.
static unsigned alike_tiles(const rdp_tile *tiles, unsigned set) {
    const rdp_tile *first = &tiles[__builtin_ctz(set)];
    unsigned alike = 0;
    for (; set; set &= set - 1) {
        const rdp_tile *tile = &tiles[__builtin_ctz(set)];
        if (tile->format == first->format && tile->size == first->size && tile->palette == first->palette)
            alike |= set & -set;
    }
    return alike;
}

static void sample_cycle(pipeline *p, int cycle) {
    lane_list *b = &p->lanes;
    const unsigned used = b->tiles_used[cycle];
    if (used & ~p->tiles.current) plan_tiles(p, used);
    for (unsigned left = used, alike; left; left &= ~alike) {
        alike = alike_tiles(p->unit.state.tiles, left);
        sample_tiles(p, cycle, alike, left == used ? b->texel[cycle] : b->spare_texel);
        for (int channel = 0; left != used && channel < CHANNELS; channel++)
            merge_tiles(b, b->tile[cycle], alike, b->spare_texel[channel], b->texel[cycle][channel]);
    }
}

void sample_textures(pipeline *p) {
    lane_list *b = &p->lanes;
    const rdp_needs *needs = &p->plan.needs;
    const bool borrows = needs->texel1 && needs->next_row;
    if (needs->texel0 || borrows) sample_cycle(p, 0);
    if (needs->texel1) sample_cycle(p, 1);
    if (borrows) {
        // The pixel after a span has the next row's first texel for its second.
        FOR_SPANS(s, p) {
            const int32_t past = s.last_lane + s.direction;
            for (int channel = 0; sees_next_row(p, &s) && channel < CHANNELS; channel++)
                b->texel[1][channel][past] = b->texel[0][channel][past + s.direction];
        }
    }
    for (int channel = 0; needs->next_texel && channel < CHANNELS; channel++)
        FOR_VECTORS(lane, b) store(b->next_texel[channel] + lane, fetch_next(p, b->texel[0][channel], lane));
}
