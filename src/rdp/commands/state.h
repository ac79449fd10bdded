// The RDP's registers, decoded and named. All zero is the state at power-on.
#pragma once

#include "rdp/commands/commands.h"

#include <glow64/rdp.h>

typedef enum { RED, GREEN, BLUE, ALPHA, CHANNELS } rdp_channel;

typedef enum { CYCLE_ONE, CYCLE_TWO, CYCLE_COPY, CYCLE_FILL } rdp_cycle_type;
typedef enum { FORMAT_RGBA, FORMAT_YUV, FORMAT_CI, FORMAT_IA, FORMAT_I } rdp_format; // 5 to 7 act as I
typedef enum { SIZE_4, SIZE_8, SIZE_16, SIZE_32 } rdp_size;

typedef enum { RGB_DITHER_SQUARE, RGB_DITHER_BAYER, RGB_DITHER_NOISE, RGB_DITHER_NONE } rdp_rgb_dither;
typedef enum { ALPHA_DITHER_SAME, ALPHA_DITHER_INVERSE, ALPHA_DITHER_NOISE, ALPHA_DITHER_NONE } rdp_alpha_dither;
typedef enum { DEPTH_OPAQUE, DEPTH_INTERPENETRATING, DEPTH_TRANSPARENT, DEPTH_DECAL } rdp_depth_mode;
typedef enum { COVERAGE_CLAMP, COVERAGE_WRAP, COVERAGE_FULL, COVERAGE_KEEP } rdp_coverage_mode;

// The blender computes P * A + Q * B. In the second cycle, the input colour is the first cycle's result.
typedef enum { BLEND_INPUT, BLEND_MEMORY, BLEND_BLEND_COLOR, BLEND_FOG_COLOR } rdp_blend_color;
typedef enum { BLEND_A_INPUT, BLEND_A_FOG, BLEND_A_SHADE, BLEND_A_ZERO } rdp_blend_a;
typedef enum { BLEND_B_ONE_MINUS_A, BLEND_B_MEMORY_COVERAGE, BLEND_B_ONE, BLEND_B_ZERO } rdp_blend_b;

typedef struct {
    rdp_blend_color p, q;
    rdp_blend_a a;
    rdp_blend_b b;
} rdp_blend_cycle;

typedef struct {
    rdp_cycle_type cycle_type;
    bool atomic;
    bool perspective, detail, sharpen, mipmap;
    bool palette, palette_is_ia;
    bool sample_quad, median;
    bool filter[2];      // per cycle: filter the texels, or else convert them from YUV
    bool convert_texel0; // the second cycle works on the first one's texel
    bool chroma_key;
    rdp_rgb_dither rgb_dither;
    rdp_alpha_dither alpha_dither;
    rdp_blend_cycle blend[2]; // 1-cycle mode uses the first
    bool force_blend, coverage_as_alpha, coverage_times_alpha;
    rdp_depth_mode depth_mode;
    rdp_coverage_mode coverage_mode;
    bool color_on_overflow, image_read, depth_write, depth_test, antialias, prim_depth;
    bool alpha_test_noise, alpha_test;
} rdp_modes;

// The combiner computes (A - B) * C + D. In a colour equation, the _ALPHA inputs spread alpha over R, G and B.
typedef enum {
    INPUT_ZERO,
    INPUT_ONE,
    INPUT_NOISE,
    INPUT_K4,
    INPUT_K5,
    INPUT_LOD_FRACTION,
    INPUT_PRIM_LOD_FRACTION,
    INPUT_KEY_CENTER,
    INPUT_KEY_SCALE,
    INPUT_COMBINED,
    INPUT_TEXEL0,
    INPUT_TEXEL1,
    INPUT_PRIM,
    INPUT_SHADE,
    INPUT_ENV,
    INPUT_COMBINED_ALPHA,
    INPUT_TEXEL0_ALPHA,
    INPUT_TEXEL1_ALPHA,
    INPUT_PRIM_ALPHA,
    INPUT_SHADE_ALPHA,
    INPUT_ENV_ALPHA,
    INPUT_COUNT,
} rdp_input;

typedef struct {
    rdp_input a, b, c, d;
} rdp_equation;

typedef struct {
    rdp_equation color, alpha; // `alpha` names its inputs by their _ALPHA forms
} rdp_combiner_cycle;

typedef struct {
    uint32_t address;
    uint16_t width; // in pixels
    rdp_format format;
    rdp_size size;
} rdp_image;

typedef struct {
    uint16_t low, high; // u10.2
    uint8_t mask, shift;
    bool clamp, mirror;
} rdp_tile_axis;

typedef struct {
    rdp_format format;
    rdp_size size;
    uint16_t line, address; // in TMEM's 64-bit words
    uint8_t palette;
    rdp_tile_axis s, t;
} rdp_tile;

typedef struct {
    rdp_corner top_left, bottom_right; // the latter is outside
    bool interlaced, odd_rows;
} rdp_scissor;

// Registers are numbered by the opcodes that set them. Those of the tiles come first, in place of lower opcodes.
enum { REGISTER_NONE, REGISTER_TILES = 8, REGISTER_TILE_SIZES = 16, RDP_REGISTERS = 64 };

typedef struct glow64_rdp_state {
    rdp_modes modes;
    rdp_combiner_cycle combiner[2]; // 1-cycle mode uses the second
    rdp_image color_image, texture_image;
    uint32_t depth_address;
    rdp_scissor scissor;
    rdp_tile tiles[8];

    uint32_t fill_color;
    uint8_t prim_color[CHANNELS], env_color[CHANNELS], fog_color[CHANNELS], blend_color[CHANNELS];
    uint8_t prim_lod_fraction, min_lod; // u0.8 and u0.5
    uint16_t prim_z, prim_dz;
    uint8_t key_center[3], key_scale[3];
    uint16_t key_width[3]; // u4.8
    uint16_t convert[6];   // K0 to K5, 9 bits each

    // The commands that last set each register, to tell when one changes nothing.
    uint64_t set_by[RDP_REGISTERS];
} rdp_state;

static inline unsigned rdp_register_of(uint64_t word) {
    const rdp_opcode opcode = rdp_opcode_of(word);
    if (opcode == RDP_SET_TILE) return REGISTER_TILES + rdp_tile_of(word);
    if (opcode == RDP_SET_TILE_SIZE || rdp_is_load(opcode)) return REGISTER_TILE_SIZES + rdp_tile_of(word);
    return opcode < RDP_SET_KEY_GB || opcode == RDP_FILL_RECTANGLE ? REGISTER_NONE : opcode;
}

// A command without its opcode, and never the zero of power-on.
static inline uint64_t rdp_fields_of(uint64_t word) { return word << 8 | 1; }

static inline bool rdp_changes_register(const rdp_state *state, uint64_t word) {
    const unsigned number = rdp_register_of(word);
    return number != REGISTER_NONE && state->set_by[number] != rdp_fields_of(word);
}

// Records what a command sets, and returns whether that is news. Loads set their tile's size; primitives and syncs
// set nothing.
bool glow64_rdp_state_apply(rdp_state *state, uint64_t word);

static inline glow64_rdp_command rdp_read_command(rdp_state *state, const uint64_t *words) {
    const rdp_opcode opcode = rdp_opcode_of(*words);
    const bool changes = rdp_changes_register(state, *words) && glow64_rdp_state_apply(state, *words);
    return (glow64_rdp_command){.words = words,
                                .count = rdp_command_length(opcode),
                                .is_primitive = rdp_is_primitive(opcode),
                                .is_full_sync = opcode == RDP_SYNC_FULL,
                                .changes_register = changes,
                                .color_image = state->color_image.address,
                                .state = state};
}

// Whether each pixel of two images has the same bytes.
static inline bool rdp_same_pixels(const rdp_image *a, const rdp_image *b) {
    return a->address == b->address && a->width == b->width && a->size == b->size;
}

static inline uint32_t rdp_bytes_of(uint32_t pixels, rdp_size size) { return pixels << size >> 1; }

// log2 of how many of a tile's texels share a 16-bit word of TMEM.
static inline int rdp_texel_shift(const rdp_tile *tile) {
    return tile->format == FORMAT_YUV ? 1 : max32(SIZE_16 - (int)tile->size, 0);
}
