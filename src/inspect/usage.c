#include "inspect/usage.h"

enum { TMEM_WORD_BYTES = 8, BLOCK_WORDS = 8, TMEM_BLOCKS = 64 };

// One bit per rdp_input, and one for the colour in memory.
typedef uint32_t input_set;
#define INPUT(name) ((input_set)1 << INPUT_##name)
#define MEMORY_COLOR INPUT(COUNT)

static input_set equation_inputs(const rdp_equation *equation) {
    input_set inputs = 1U << equation->d;
    if (!has_product(equation)) return inputs;
    return inputs | 1U << equation->a | 1U << equation->b | 1U << equation->c;
}

// Replaces the combined colour and alpha by what this cycle makes them of.
static input_set through_combiner(input_set inputs, const rdp_combiner_cycle *cycle) {
    return (inputs & ~(INPUT(COMBINED) | INPUT(COMBINED_ALPHA))) |
           (inputs & INPUT(COMBINED) ? equation_inputs(&cycle->color) : 0) |
           (inputs & INPUT(COMBINED_ALPHA) ? equation_inputs(&cycle->alpha) : 0);
}

static input_set blend_color_inputs(rdp_blend_color color, input_set incoming) {
    return color == BLEND_INPUT ? incoming : color == BLEND_MEMORY ? MEMORY_COLOR : 0;
}

static input_set blend_inputs(const rdp_blend_cycle *cycle, bool blends, input_set incoming) {
    input_set p = blend_color_inputs(cycle->p, incoming);
    if (!blends || (cycle->p == cycle->q && cycle->b == BLEND_B_ONE_MINUS_A)) return p;
    return (cycle->a == BLEND_A_ZERO ? 0 : p) | blend_color_inputs(cycle->q, incoming) |
           (cycle->a == BLEND_A_INPUT ? INPUT(COMBINED_ALPHA) : 0) |
           (cycle->a == BLEND_A_SHADE ? INPUT(SHADE_ALPHA) : 0);
}

mode_usage mode_usage_of(const rdp_state *state) {
    const rdp_modes *modes = &state->modes;
    bool noisy_test = modes->alpha_test && modes->alpha_test_noise;
    if (modes->cycle_type == CYCLE_FILL) return (mode_usage){0};
    if (modes->cycle_type == CYCLE_COPY)
        return (mode_usage){.texture = true, .noise = noisy_test && state->color_image.size == SIZE_8};

    // Antialiasing blends where coverage does not overflow. Without image read, it always overflows.
    bool blends = modes->force_blend || (modes->antialias && modes->image_read);
    bool two_cycles = modes->cycle_type == CYCLE_TWO;
    input_set inputs = two_cycles ? blend_inputs(&modes->blend[0], true, INPUT(COMBINED)) : INPUT(COMBINED);
    inputs = blend_inputs(&modes->blend[two_cycles], blends, inputs);
    bool dithers_alpha = modes->alpha_test || (inputs & (INPUT(COMBINED_ALPHA) | INPUT(SHADE_ALPHA)));

    // In 2-cycle mode, the alpha test sees the first cycle's alpha.
    if (modes->coverage_times_alpha || (modes->alpha_test && !two_cycles)) inputs |= INPUT(COMBINED_ALPHA);
    inputs = through_combiner(inputs, &state->combiner[1]);
    if (two_cycles)
        inputs = through_combiner(inputs | (modes->alpha_test ? INPUT(COMBINED_ALPHA) : 0), &state->combiner[0]);

    return (mode_usage){
        .texture = inputs & (INPUT(TEXEL0) | INPUT(TEXEL1) | INPUT(TEXEL0_ALPHA) | INPUT(TEXEL1_ALPHA)),
        .texel1 = inputs & (INPUT(TEXEL1) | INPUT(TEXEL1_ALPHA)),
        .shade = inputs & (INPUT(SHADE) | INPUT(SHADE_ALPHA)),
        .noise = (inputs & INPUT(NOISE)) || noisy_test || modes->rgb_dither == RGB_DITHER_NOISE ||
                 (dithers_alpha && modes->alpha_dither == ALPHA_DITHER_NOISE),
        .memory = inputs & MEMORY_COLOR,
    };
}

// The whole texels from one u10.2 coordinate to another.
static uint32_t texels_between(uint16_t low, uint16_t high) { return max32(high / 4 - low / 4 + 1, 0); }

load_extent load_extent_of(uint64_t word) {
    rdp_corner low = rdp_first_corner(word), high = rdp_second_corner(word);
    if (rdp_opcode_of(word) == RDP_LOAD_BLOCK) return (load_extent){1, max32(high.x - low.x + 1, 0)};
    return (load_extent){texels_between(low.y, high.y), texels_between(low.x, high.x)};
}

// Addresses wrap at the end of TMEM.
static tmem_blocks blocks_of(uint32_t first_word, uint32_t words) {
    if (words == 0) return 0;
    uint32_t first = first_word / BLOCK_WORDS, count = (first_word + words - 1) / BLOCK_WORDS - first + 1;
    if (count >= TMEM_BLOCKS) return UINT64_MAX;
    tmem_blocks run = (UINT64_C(1) << count) - 1;
    return run << first | run >> ((TMEM_BLOCKS - first) % TMEM_BLOCKS);
}

// 32-bit and YUV texels are split between the two halves of TMEM.
static bool is_split(const rdp_tile *tile) { return tile->size == SIZE_32 || tile->format == FORMAT_YUV; }

static tmem_blocks tile_blocks(const rdp_tile *tile, uint32_t words) {
    tmem_blocks blocks = blocks_of(tile->address, words);
    return is_split(tile) ? blocks | blocks << 32 | blocks >> 32 : blocks;
}

tmem_blocks tmem_sampled(const rdp_state *state, unsigned tile_index) {
    enum { PALETTES = 256, SMALL_PALETTE = 16 }; // in words, one per colour
    const rdp_tile *tile = &state->tiles[tile_index];
    uint32_t rows = tile->t.mask ? 1U << tile->t.mask : texels_between(tile->t.low, tile->t.high);
    tmem_blocks blocks = tile_blocks(tile, max32(rows * tile->line, 1));
    if (!state->modes.palette) return blocks;
    return blocks | (tile->size == SIZE_4 ? blocks_of(PALETTES + tile->palette * SMALL_PALETTE, SMALL_PALETTE)
                                          : blocks_of(PALETTES, PALETTES));
}

tmem_blocks tmem_loaded(const rdp_state *state, uint64_t word) {
    const rdp_tile *tile = &state->tiles[rdp_tile_of(word)];
    load_extent extent = load_extent_of(word);
    if (extent.rows == 0) return 0;
    if (rdp_opcode_of(word) == RDP_LOAD_TLUT) return blocks_of(tile->address, extent.texels);
    uint32_t row_bytes = rdp_bytes_of(extent.texels, state->texture_image.size) >> is_split(tile);
    return tile_blocks(tile, (extent.rows - 1) * tile->line + (row_bytes + TMEM_WORD_BYTES - 1) / TMEM_WORD_BYTES);
}
