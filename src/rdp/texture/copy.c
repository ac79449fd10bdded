// Copy mode: each step moves four words from TMEM to the colour image, past the filter, combiner and blender.
// A lane is one of those words.
#include "rdp/memory/window.h"
#include "rdp/texture/tiles.h"

// YUV steps on twice as far for its second and fourth word. Words may then ask for one bank, and the first one wins.
static i16v yuv_addresses(tmem_layout layout, tmem_row row, i16v *s) {
    i16v columns = *s;
    for (int step = 0; step < LANES; step += 4) {
        columns[step + 1] = 2 * columns[step + 1] - columns[step];
        columns[step + 3] += columns[step + 1] - columns[step];
    }
    i16v addresses = word_address(layout, row, columns);
    for (int lane = 0; lane < LANES; lane++) {
        int winner = lane & ~3;
        while ((addresses[winner] ^ addresses[lane]) & 3) winner++;
        addresses[lane] = addresses[winner];
    }
    *s = columns;
    return addresses;
}

// Texels of other sizes than 16 bits become a byte each, and fill the first half of the step.
static i16v pack_as_bytes(const rdp_tile *tile, i16v words, i16v nibble_number) {
    i16v nibble = nibble_of(words, nibble_number), bytes = byte_of(words, nibble_number >> 1);
    if (tile->size == SIZE_4)
        bytes = tile->format == FORMAT_CI   ? splat(tile->palette << 4) | nibble
                : tile->format == FORMAT_IA ? widen_3_bits(nibble >> 1)
                                            : widen_4_bits(nibble);
    else if (tile->size == SIZE_32)
        bytes = shift_down(words, 8);
    else if (tile->format == FORMAT_IA)
        bytes = widen_4_bits(bytes >> 4);
    const u64v pairs = (u64v)((u32v)bytes << 8 | (u32v)bytes >> 16) & 0x0000FFFF0000FFFF;
    return (i16v)(((u64v)words & 0xFFFFFFFF00000000) | ((pairs | pairs >> 16) & 0xFFFFFFFF));
}

static void fetch_words(pipeline *p, unsigned index, int16_t *words) {
    lane_list *b = &p->lanes;
    const rdp_tile format = p->unit.state.tiles[index];
    const bool has_palette = p->unit.state.modes.palette;
    const tile_lanes tile = tile_lanes_of(&p->tiles, 1U << index, (tile_choice){.index = index});
    const tmem_layout layout = layout_of(&format, has_palette);
    const i16v place_in_step = lane_numbers() & 3;
    int16_t *addresses = b->address[0], *nibble_numbers = b->texel_column[0];
    FOR_VECTORS(lane, b) {
        i16v s = wrap_texel(&tile, &tile.s,
                            copied_texel(&tile, &tile.s, load(b->stw[POINT_PIXEL][0] + lane)) + place_in_step);
        const i16v t = wrap_texel(&tile, &tile.t, copied_texel(&tile, &tile.t, load(b->stw[POINT_PIXEL][1] + lane)));
        const tmem_row row = row_at(&tile, t);
        store(addresses + lane,
              format.format == FORMAT_YUV ? yuv_addresses(layout, row, &s) : word_address(layout, row, s));
        store(nibble_numbers + lane, s << (2 - layout.texel_shift));
    }
    look_up(p->unit.tmem.words, b, addresses, words);

    if (has_palette) {
        FOR_VECTORS(lane, b) {
            const i16v word = load(words + lane), number = load(nibble_numbers + lane);
            const i16v entry = format.size == SIZE_4 ? splat(format.palette << 4) | nibble_of(word, number)
                                                     : byte_of(word, number >> 1);
            store(addresses + lane, entry << 2 | place_in_step);
        }
        look_up(p->unit.tmem.words + TMEM_HALF, b, addresses, words);
    } else if (format.size != SIZE_16) {
        FOR_VECTORS(lane, b)
        store(words + lane, pack_as_bytes(&format, load(words + lane), load(nibble_numbers + lane)));
    }
}

// A 16-bit pixel passes by its lowest bit. On an 8-bit image, the step's last four bytes each decide for one word.
INLINE i16v is_drawn(const pipeline *p, size_t lane, i16v words) {
    const rdp_state *state = &p->unit.state;
    if (!state->modes.alpha_test) return splat(-1);
    if (state->color_image.size == SIZE_16) return words << 15 >> 15;
    if (state->color_image.size == SIZE_4) return splat(0);
    const u64v last_two = ((u64v)words >> 32 & 0xFFFF) | (u64v)words >> 48 << 32;
    return passes_alpha_test(p, byte_of((i16v)(last_two | last_two << 16), lane_numbers()), lane);
}

// Bytes go out in drawing order, so that a span drawn leftwards has them reversed.
static void write_bytewise(pipeline *p, const span *s, const int16_t *words) {
    const rdp_layout layout = p->plan.color_layout;
    const uint32_t first = rdp_pixel_address(layout, p->rows.lane_to_pixel[s->row] + s->first_lane);
    const int kept = p->unit.state.color_image.size == SIZE_4 ? 0 : 0xFF;
    for (int32_t byte = 0; byte < s->pixels << layout.pixel_shift; byte++) {
        const int32_t lane = s->left_lane + byte / 2;
        if (p->lanes.drawn[lane])
            write_byte(p->unit.rdram, first + byte * s->direction, words[lane] >> (byte & 1 ? 0 : 8) & kept);
    }
}

INLINE void write_wordwise(pipeline *p, image_view image, const span *s, const int16_t *words) {
    for (int32_t lane = s->left_lane, end = lane + s->pixels; lane < end; lane += LANES) {
        const i16v values = load(words + lane), written = load(p->lanes.drawn + lane) & first_lanes(end - lane);
        write_words(p, image, p->rows.lane_to_pixel[s->row] + lane, lanes_of(written),
                    to_stored(values, (values & 1) * 3));
    }
}

static void report_span(pipeline *p, const span *s) {
    p->work.rows++;
    for (int32_t i = 0; i < s->pixels; i++)
        report_raw_pixel(p, s->direction > 0 ? s->left + i : s->left + s->pixels - 1 - i, s->y,
                         p->lanes.drawn[s->left_lane + (i << p->plan.color_layout.pixel_shift) / 2]);
}

void copy_texels(pipeline *p) {
    lane_list *b = &p->lanes;
    int16_t *words = b->texel[0][RED];
    if (p->plan.needs.noise) find_dither(p);
    find_coordinates(p);
    const unsigned used = b->tiles_used[0];
    if (used & ~p->tiles.current) plan_tiles(p, used);
    fetch_words(p, __builtin_ctz(used), words);
    for (unsigned left = used & (used - 1); left; left &= left - 1) {
        fetch_words(p, __builtin_ctz(left), b->spare_texel[RED]);
        merge_tiles(b, b->tile[0], left & -left, b->spare_texel[RED], words);
    }
    FOR_VECTORS(lane, b) store(b->drawn + lane, is_drawn(p, lane, load(words + lane)));

    const rdp_layout layout = p->plan.color_layout;
    const bool whole_words = layout.pixel_shift && layout.address % 2 == 0;
    const image_view image =
        view_of(p, (rdp_layout){layout.address, 1}, p->plan.color_reach, p->plan.images_are_inside);
    FOR_SPANS(s, p) {
        if (whole_words && s.direction > 0)
            write_wordwise(p, image, &s, words);
        else
            write_bytewise(p, &s, words);
        if (p->observed) report_span(p, &s);
    }
}
