// What copy mode comes to for the usual sprite: a rectangle of 16-bit texels, one to a pixel. Each of its rows is a row
// of TMEM, and needs no batch.
#include "rdp/memory/window.h"
#include "rdp/texture/tiles.h"

enum { TEXEL = 32, FOUR_TEXELS_A_STEP = 4 << 10 }; // in s10.5 and s5.10

static bool copies_plain_words(const pipeline *p, const rdp_tile *tile) {
    const rdp_state *state = &p->unit.state;
    const rdp_modes *modes = &state->modes;
    return !(modes->perspective | modes->mipmap | modes->palette | state->scissor.interlaced | p->observed) &&
           p->plan.images_are_inside && !p->plan.needs.rows_overlap && state->color_image.size == SIZE_16 &&
           state->color_image.address % 2 == 0 && tile->size == SIZE_16 && tile->format != FORMAT_YUV && !tile->s.shift;
}

bool copy_sprite(pipeline *p, const uint64_t *words, rdp_row_range range) {
    const rdp_state *state = &p->unit.state;
    const unsigned index = rdp_tile_of(*words);
    const rdp_tile *format = &state->tiles[index];
    if (bit_field(words[1], 16, 16) != FOUR_TEXELS_A_STEP || !copies_plain_words(p, format)) return false;

    const rdp_height height = rdp_height_of(&state->scissor, CYCLE_COPY, *words);
    const int32_t left = max32(rdp_second_corner(*words).x, state->scissor.top_left.x);
    const int32_t right = min32(rdp_first_corner(*words).x, state->scissor.bottom_right.x);
    const int32_t pixels = right / 4 - left / 4 + 1, s = (int16_t)(words[1] >> 48);
    const int32_t column = ((s >> 3) - format->s.low) >> 2;
    const bool wraps = format->s.mask && (column < 0 || column + pixels > 1 << min32(format->s.mask, 10));
    if (height.top >= height.bottom || left >= right || wraps || s + pixels * TEXEL > INT16_MAX) return false;

    if (p->primitives.count) draw_primitives(p);
    if (!(p->tiles.current >> index & 1)) plan_tiles(p, 1U << index);
    const tile_lanes tile = tile_lanes_of(&p->tiles, 1U << index, (tile_choice){.index = index});
    const image_view image = view_of(p, (rdp_layout){state->color_image.address, 1}, p->plan.color_reach, true);
    const int32_t t = (int16_t)(words[1] >> 32), t_step = (int16_t)words[1], top = rdp_second_corner(*words).y / 4;
    const int32_t width = state->color_image.width, skipped = column & 3; // rows are read in fours, as they are swapped
    const i16v untested = splat(state->modes.alpha_test - 1);

    for (int32_t first = range.first; first < range.end; first += LANES) {
        // Here a lane is a row.
        const i16v rows_down = lane_numbers() + splat(first - top);
        const i16v coordinates = splat(t) + rows_down * splat(t_step >> 5) + (rows_down * splat(t_step & 31) >> 5);
        const tmem_row rows = row_at(&tile, wrap_texel(&tile, &tile.t, copied_texel(&tile, &tile.t, coordinates)));
        int16_t starts[LANES], swaps[LANES];
        store(starts, rows.address + splat(column - skipped));
        store(swaps, rows.swap);
        for (int32_t done = 0; done < skipped + pixels; done += LANES) {
            const i16v wanted = first_lanes(skipped + pixels - done) & ~first_lanes(done ? 0 : skipped);
            int32_t pixel = first * width + left / 4 - skipped + done;
            for (int32_t row = 0; row < min32(range.end - first, LANES); row++, pixel += width) {
                const i16v stored = load(p->unit.tmem.words + ((starts[row] + done) & (TMEM_WORDS - 1)));
                const i16v texels = swaps[row] ? swap_halves(stored) : stored, opaque = texels << 15 >> 15;
                write_words(p, image, pixel, lanes_of(wanted & (opaque | untested)), to_stored(texels, opaque & 3));
            }
        }
    }
    return true;
}
