// Copy mode: each step moves four words from TMEM to the colour image, past the filter, combiner and blender.
// A lane is one of those words.
#include "rdp/texture/tiles.h"
#include "rdp/window.h"

// YUV steps on twice as far for its second and fourth word. Words may then ask for one bank, and the first one wins.
static i16v yuv_addresses(const tile_plan *tile, tmem_row row, i16v *s) {
    i16v columns = *s;
    for (int step = 0; step < LANES; step += 4) {
        columns[step + 1] = 2 * columns[step + 1] - columns[step];
        columns[step + 3] += columns[step + 1] - columns[step];
    }
    i16v addresses = word_address(tile, row, columns);
    for (int lane = 0; lane < LANES; lane++) {
        int winner = lane & ~3;
        while ((addresses[winner] ^ addresses[lane]) & 3) winner++;
        addresses[lane] = addresses[winner];
    }
    *s = columns;
    return addresses;
}

// Texels of other sizes than 16 bits become a byte each, and fill the first half of the step.
static i16v pack_as_bytes(const tile_plan *tile, rdp_format format, i16v words, i16v nibble_number) {
    i16v nibble = nibble_of(words, nibble_number), bytes = byte_of(words, nibble_number >> 1);
    if (tile->size == SIZE_4)
        bytes = format == FORMAT_CI   ? tile->palette | nibble
                : format == FORMAT_IA ? widen_3_bits(nibble >> 1)
                                      : widen_4_bits(nibble);
    else if (tile->size == SIZE_32)
        bytes = shift_down(words, 8);
    else if (format == FORMAT_IA)
        bytes = widen_4_bits(bytes >> 4);
    for (int step = 0; step < LANES; step += 4)
        for (int pair = 0; pair < 2; pair++)
            words[step + pair] = bytes[step + 2 * pair] << 8 | bytes[step + 2 * pair + 1];
    return words;
}

INLINE i16v fetch_words(pipeline *p, unsigned tile_index, size_t lane) {
    const tile_plan *tile = tile_at(p, tile_index);
    const uint16_t *tmem = p->unit.tmem.words;
    const i16v place_in_step = lane_numbers() & 3;
    // There is no clamp here.
    i16v s = (shift_coordinate(&tile->s, load(p->batch.stw[POINT_PIXEL][0] + lane)) >> 3) - (tile->s.low >> 3);
    i16v t = (shift_coordinate(&tile->t, load(p->batch.stw[POINT_PIXEL][1] + lane)) >> 3) - (tile->t.low >> 3);
    s = wrap_texel(&tile->s, (s >> 2) + place_in_step);
    tmem_row row = row_at(tile, wrap_texel(&tile->t, t >> 2));
    i16v words = read_words(tmem, tile->yuv ? yuv_addresses(tile, row, &s) : word_address(tile, row, s),
                            p->primitive.reads_along_rows);

    i16v nibble_number = s << (2 - tile->texel_shift);
    if (tile->kind == TEXELS_PALETTE) {
        i16v index =
            tile->size == SIZE_4 ? tile->palette | nibble_of(words, nibble_number) : byte_of(words, nibble_number >> 1);
        return palette_entry(tmem, index, place_in_step);
    }
    return tile->size == SIZE_16 ? words
                                 : pack_as_bytes(tile, p->unit.state.tiles[tile_index].format, words, nibble_number);
}

// A 16-bit pixel passes by its lowest bit. On an 8-bit image, the step's last four bytes each decide for one word.
INLINE i16v passes_alpha_test(const pipeline *p, size_t lane, i16v words) {
    const rdp_state *state = &p->unit.state;
    if (!state->modes.alpha_test) return splat(-1);
    if (state->color_image.size == SIZE_16) return (words & 1) != 0;
    if (state->color_image.size == SIZE_4) return splat(0);
    i16v deciders = LANEWISE(i16v, words[(i & ~3) + 2 + i % 4 / 2]);
    return byte_of(deciders, lane_numbers()) >= alpha_threshold(p, lane);
}

// Bytes go out in drawing order, so that a span drawn leftwards has them reversed.
static void write_bytewise(pipeline *p, const span *s, const int16_t *words) {
    const rdp_layout layout = p->plan.color_layout;
    const int32_t direction = p->plan.direction, first_x = direction > 0 ? s->left : s->left + s->pixels - 1;
    const uint32_t first = rdp_pixel_address(layout, s->y * p->unit.state.color_image.width + first_x);
    const int kept = p->unit.state.color_image.size == SIZE_4 ? 0 : 0xFF;
    for (int32_t byte = 0; byte < s->pixels << layout.pixel_shift; byte++) {
        int32_t lane = s->lane + byte / 2;
        if (p->batch.written[lane])
            write_byte(p->unit.rdram, first + byte * direction, words[lane] >> (byte & 1 ? 0 : 8) & kept);
    }
}

INLINE void write_wordwise(pipeline *p, const span *s, const int16_t *words) {
    const uint32_t first = rdp_pixel_address(p->plan.color_layout, s->y * p->unit.state.color_image.width + s->left);
    for (int32_t done = 0; done < s->pixels; done += LANES) {
        const run part = {.lane = s->lane + done, .count = min32(s->pixels - done, LANES)};
        i16v values = load(words + part.lane);
        write_words(p, p->plan.color_reach, first + 2 * done, part.count, lanes_to_write(p->batch.written, &part),
                    values, (values & 1) * 3);
    }
}

static void report_span(pipeline *p, const span *s) {
    p->work.rows++;
    for (int32_t i = 0; i < s->pixels; i++)
        report_raw_pixel(p, p->plan.direction > 0 ? s->left + i : s->left + s->pixels - 1 - i, s->y,
                         p->batch.written[s->lane + (i << p->plan.color_layout.pixel_shift) / 2]);
}

void copy_batch(pipeline *p) {
    batch *b = &p->batch;
    int16_t *words = b->texel[0][RED];
    if (p->plan.needs.noise) find_dither(p);
    find_coordinates(p);
    FOR_VECTORS(lane, &b->whole) {
        const int16_t *lane_tiles = p->plan.needs.lod ? b->tile[0] + lane : NULL;
        for (tile_cursor cursor = tiles_from(lane, b->whole.end); next_tile(&cursor, lane_tiles, p->primitive.tile);)
            store_for_tile(&cursor, words + lane, fetch_words(p, cursor.index, lane));
        store(b->written + lane, passes_alpha_test(p, lane, load(words + lane)));
    }
    const bool whole_words =
        p->plan.color_layout.pixel_shift && p->plan.color_layout.address % 2 == 0 && p->plan.direction > 0;
    FOR_SPANS(s, &b->whole) {
        if (whole_words)
            write_wordwise(p, s, words);
        else
            write_bytewise(p, s, words);
        if (p->observed) report_span(p, s);
    }
}
