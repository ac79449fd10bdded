#include "validate/usage.h"

enum { TMEM_WORD_BYTES = 8, BLOCK_WORDS = 8, TMEM_BLOCKS = 64 };

// The pipeline computes every equation, though some may reach no pixel.
static void drop_unused_equations(rdp_combiner_cycle cycles[2], bool alpha_matters, bool tests_first_alpha) {
    const rdp_combiner_cycle last_color = {.color = cycles[1].color};
    if (!alpha_matters && !(glow64_rdp_cycle_inputs(&last_color) & 1U << INPUT_COMBINED_ALPHA)) cycles[1] = last_color;
    uint32_t taken = glow64_rdp_cycle_inputs(&cycles[1]);
    if (!(taken & 1U << INPUT_COMBINED)) cycles[0].color = (rdp_equation){0};
    if (!(taken & 1U << INPUT_COMBINED_ALPHA) && !tests_first_alpha) cycles[0].alpha = (rdp_equation){0};
}

mode_usage mode_usage_of(const rdp_state *state) {
    const rdp_modes *modes = &state->modes;
    if (modes->cycle_type == CYCLE_FILL) return (mode_usage){0};
    if (modes->cycle_type == CYCLE_COPY) // only an 8-bit image's alpha test has a threshold
        return (mode_usage){.texel0 = true,
                            .noise = glow64_rdp_needs_of(state).noise && state->color_image.size == SIZE_8};

    rdp_needs computed = glow64_rdp_needs_of(state);
    bool alpha_matters = computed.alpha && (modes->coverage_times_alpha || !modes->coverage_as_alpha);
    rdp_state live = *state;
    drop_unused_equations(live.combiner, alpha_matters, modes->cycle_type == CYCLE_TWO && modes->alpha_test);
    rdp_needs needs = glow64_rdp_needs_of(&live);
    // Noise may go into an alpha that nothing looks at.
    if (modes->alpha_dither == ALPHA_DITHER_NOISE && !needs.alpha && !needs.shade && !modes->alpha_test) {
        live.modes.alpha_dither = ALPHA_DITHER_NONE;
        needs = glow64_rdp_needs_of(&live);
    }
    bool passes_input = rdp_blend_is_just_q(&modes->blend[0]) && modes->blend[0].q == BLEND_INPUT;
    return (mode_usage){.inputs = needs.inputs,
                        .texel0 = needs.texel0,
                        .texel1 = needs.texel1,
                        .shade = needs.shade,
                        .noise = needs.noise,
                        .first_blend = needs.first_blend && !passes_input,
                        .unread_memory = needs.stale_memory,
                        .late_memory = needs.memory_lag,
                        .feedback = needs.feedback,
                        .next_texel = glow64_rdp_cycle_inputs(&live.combiner[1]) &
                                      (1U << INPUT_TEXEL1 | 1U << INPUT_TEXEL1_ALPHA),
                        .computed = computed};
}

// Addresses wrap at the end of TMEM.
static tmem_blocks blocks_of(uint32_t first_word, uint32_t words) {
    if (words == 0) return 0;
    uint32_t first = first_word / BLOCK_WORDS, count = (first_word + words - 1) / BLOCK_WORDS - first + 1;
    if (count >= TMEM_BLOCKS) return UINT64_MAX;
    tmem_blocks run = (UINT64_C(1) << count) - 1;
    return run << first | run >> ((TMEM_BLOCKS - first) % TMEM_BLOCKS);
}

static tmem_blocks tile_blocks(const rdp_tile *tile, uint32_t words) {
    tmem_blocks blocks = blocks_of(tile->address, words);
    return is_split(tile) ? blocks | blocks << 32 | blocks >> 32 : blocks;
}

tmem_blocks tmem_sampled(const rdp_state *state, unsigned tile_index) {
    enum { PALETTES = 256, SMALL_PALETTE = 16 }; // in words, one per colour
    const rdp_tile *tile = &state->tiles[tile_index];
    uint32_t rows = tile->t.mask ? 1U << tile->t.mask : (uint32_t)max32(tile->t.high / 4 - tile->t.low / 4 + 1, 0);
    tmem_blocks blocks = tile_blocks(tile, max32(rows * tile->line, 1));
    if (!state->modes.palette) return blocks;
    return blocks | (tile->size == SIZE_4 ? blocks_of(PALETTES + tile->palette * SMALL_PALETTE, SMALL_PALETTE)
                                          : blocks_of(PALETTES, PALETTES));
}

tmem_blocks tmem_loaded(const rdp_state *state, uint64_t word) {
    const rdp_tile *tile = &state->tiles[rdp_tile_of(word)];
    rdp_load_area extent = glow64_rdp_load_area_of(word);
    if (extent.rows == 0) return 0;
    if (rdp_opcode_of(word) == RDP_LOAD_TLUT) return blocks_of(tile->address, extent.columns);
    uint32_t row_bytes = rdp_bytes_of(extent.columns, state->texture_image.size) >> is_split(tile);
    return tile_blocks(tile, (extent.rows - 1) * tile->line + (row_bytes + TMEM_WORD_BYTES - 1) / TMEM_WORD_BYTES);
}
