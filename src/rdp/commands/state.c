#include "rdp/commands/state.h"

static bool flag(uint64_t word, unsigned bit) { return word >> bit & 1; }

static rdp_blend_cycle decode_blend(uint64_t word, unsigned low) {
    return (rdp_blend_cycle){.p = bit_field(word, low + 12, 2),
                             .a = bit_field(word, low + 8, 2),
                             .q = bit_field(word, low + 4, 2),
                             .b = bit_field(word, low, 2)};
}

static rdp_modes decode_modes(uint64_t word) {
    return (rdp_modes){
        .atomic = flag(word, 55),
        .cycle_type = bit_field(word, 52, 2),
        .perspective = flag(word, 51),
        .detail = flag(word, 50),
        .sharpen = flag(word, 49),
        .mipmap = flag(word, 48),
        .palette = flag(word, 47),
        .palette_is_ia = flag(word, 46),
        .sample_quad = flag(word, 45),
        .median = flag(word, 44),
        .filter = {flag(word, 43), flag(word, 42)},
        .convert_texel0 = flag(word, 41),
        .chroma_key = flag(word, 40),
        .rgb_dither = bit_field(word, 38, 2),
        .alpha_dither = bit_field(word, 36, 2),
        .blend = {decode_blend(word, 18), decode_blend(word, 16)},
        .force_blend = flag(word, 14),
        .coverage_as_alpha = flag(word, 13),
        .coverage_times_alpha = flag(word, 12),
        .depth_mode = bit_field(word, 10, 2),
        .coverage_mode = bit_field(word, 8, 2),
        .color_on_overflow = flag(word, 7),
        .image_read = flag(word, 6),
        .depth_write = flag(word, 5),
        .depth_test = flag(word, 4),
        .antialias = flag(word, 3),
        .prim_depth = flag(word, 2),
        .alpha_test_noise = flag(word, 1),
        .alpha_test = flag(word, 0),
    };
}

// What each slot's selector means. Selectors past those listed give zero.
#define COLORS INPUT_COMBINED, INPUT_TEXEL0, INPUT_TEXEL1, INPUT_PRIM, INPUT_SHADE, INPUT_ENV
#define ALPHAS INPUT_TEXEL0_ALPHA, INPUT_TEXEL1_ALPHA, INPUT_PRIM_ALPHA, INPUT_SHADE_ALPHA, INPUT_ENV_ALPHA
static const rdp_input color_a[16] = {COLORS, INPUT_ONE, INPUT_NOISE};
static const rdp_input color_b[16] = {COLORS, INPUT_KEY_CENTER, INPUT_K4};
static const rdp_input color_c[32] = {
    COLORS, INPUT_KEY_SCALE, INPUT_COMBINED_ALPHA, ALPHAS, INPUT_LOD_FRACTION, INPUT_PRIM_LOD_FRACTION, INPUT_K5};
static const rdp_input color_d[8] = {COLORS, INPUT_ONE};
static const rdp_input alpha_abd[8] = {INPUT_COMBINED_ALPHA, ALPHAS, INPUT_ONE};
static const rdp_input alpha_c[8] = {INPUT_LOD_FRACTION, ALPHAS, INPUT_PRIM_LOD_FRACTION};

static rdp_combiner_cycle decode_combiner(uint64_t word, int cycle) {
    // The lowest bit of the colour's A, B, C and D selectors, then of the alpha's.
    static const uint8_t positions[2][8] = {{52, 28, 47, 15, 44, 12, 41, 9}, {37, 24, 32, 6, 21, 3, 18, 0}};
    const uint8_t *at = positions[cycle];
    return (rdp_combiner_cycle){
        .color = {color_a[bit_field(word, at[0], 4)], color_b[bit_field(word, at[1], 4)],
                  color_c[bit_field(word, at[2], 5)], color_d[bit_field(word, at[3], 3)]},
        .alpha = {alpha_abd[bit_field(word, at[4], 3)], alpha_abd[bit_field(word, at[5], 3)],
                  alpha_c[bit_field(word, at[6], 3)], alpha_abd[bit_field(word, at[7], 3)]},
    };
}

static rdp_image decode_image(uint64_t word) {
    return (rdp_image){.format = bit_field(word, 53, 3),
                       .size = bit_field(word, 51, 2),
                       .width = bit_field(word, 32, 10) + 1,
                       .address = bit_field(word, 0, 24)};
}

static void set_axis(rdp_tile_axis *axis, uint32_t bits) {
    axis->clamp = flag(bits, 9);
    axis->mirror = flag(bits, 8);
    axis->mask = bit_field(bits, 4, 4);
    axis->shift = bit_field(bits, 0, 4);
}

static void set_tile(rdp_tile *tile, uint64_t word) {
    tile->format = bit_field(word, 53, 3);
    tile->size = bit_field(word, 51, 2);
    tile->line = bit_field(word, 41, 9);
    tile->address = bit_field(word, 32, 9);
    tile->palette = bit_field(word, 20, 4);
    set_axis(&tile->t, bit_field(word, 10, 10));
    set_axis(&tile->s, bit_field(word, 0, 10));
}

static void set_tile_size(rdp_tile *tile, uint64_t word) {
    rdp_corner low = rdp_first_corner(word), high = rdp_second_corner(word);
    tile->s.low = low.x;
    tile->t.low = low.y;
    tile->s.high = high.x;
    tile->t.high = high.y;
}

static void set_key(rdp_state *state, rdp_channel channel, uint32_t width, uint32_t center_and_scale) {
    state->key_width[channel] = width;
    state->key_center[channel] = center_and_scale >> 8;
    state->key_scale[channel] = center_and_scale;
}

bool glow64_rdp_state_apply(rdp_state *state, uint64_t word) {
    if (!rdp_changes_register(state, word)) return false;
    state->set_by[rdp_register_of(word)] = rdp_fields_of(word);
    switch (rdp_opcode_of(word)) {
    case RDP_SET_OTHER_MODES: state->modes = decode_modes(word); break;
    case RDP_SET_COMBINE:
        for (int cycle = 0; cycle < 2; cycle++) state->combiner[cycle] = decode_combiner(word, cycle);
        break;
    case RDP_SET_COLOR_IMAGE: state->color_image = decode_image(word); break;
    case RDP_SET_TEXTURE_IMAGE: state->texture_image = decode_image(word); break;
    case RDP_SET_DEPTH_IMAGE: state->depth_address = bit_field(word, 0, 24); break;
    case RDP_SET_SCISSOR:
        state->scissor = (rdp_scissor){rdp_first_corner(word), rdp_second_corner(word), flag(word, 25), flag(word, 24)};
        break;
    case RDP_SET_TILE: set_tile(&state->tiles[rdp_tile_of(word)], word); break;
    case RDP_SET_TILE_SIZE:
    case RDP_LOAD_TILE:
    case RDP_LOAD_BLOCK:
    case RDP_LOAD_TLUT: set_tile_size(&state->tiles[rdp_tile_of(word)], word); break;
    case RDP_SET_FILL_COLOR: state->fill_color = (uint32_t)word; break;
    case RDP_SET_FOG_COLOR: store_be32(state->fog_color, word); break;
    case RDP_SET_BLEND_COLOR: store_be32(state->blend_color, word); break;
    case RDP_SET_ENV_COLOR: store_be32(state->env_color, word); break;
    case RDP_SET_PRIM_COLOR:
        store_be32(state->prim_color, word);
        state->prim_lod_fraction = bit_field(word, 32, 8);
        state->min_lod = bit_field(word, 40, 5);
        break;
    case RDP_SET_PRIM_DEPTH:
        state->prim_z = bit_field(word, 16, 15);
        state->prim_dz = bit_field(word, 0, 16);
        break;
    case RDP_SET_KEY_R: set_key(state, RED, bit_field(word, 16, 12), bit_field(word, 0, 16)); break;
    case RDP_SET_KEY_GB:
        set_key(state, GREEN, bit_field(word, 44, 12), bit_field(word, 16, 16));
        set_key(state, BLUE, bit_field(word, 32, 12), bit_field(word, 0, 16));
        break;
    case RDP_SET_CONVERT:
        for (int k = 0; k < 6; k++) state->convert[k] = bit_field(word, 45 - 9 * k, 9);
        break;
    default: break;
    }
    return true;
}
