#include "inspect/record/describe.h"

#include "io/text.h"
#include "rdp/commands/footprint.h"
#include "rdp/commands/needs.h"
#include "rdp/commands/primitive.h"

#include <stdio.h>

// A stream that gathers a string, which `finish` returns.
typedef struct {
    FILE *out;
    char *text;
    size_t size;
} phrase;

static FILE *begin(phrase *words) { return words->out = glow64_allocated(open_memstream(&words->text, &words->size)); }

static char *finish(phrase *words) {
    fclose(words->out);
    return glow64_allocated(words->text);
}

static void put_color(FILE *out, const uint8_t color[CHANNELS]) {
    fprintf(out, "(%u, %u, %u, %u)", color[RED], color[GREEN], color[BLUE], color[ALPHA]);
}

static void put_format(FILE *out, rdp_format format, rdp_size size) {
    static const char *const names[] = {"RGBA", "YUV", "CI", "IA", "I"};
    fprintf(out, "%s%u", names[min32(format, FORMAT_I)], 4U << size);
}

static void put_image(FILE *out, const rdp_image *image) {
    put_format(out, image->format, image->size);
    fprintf(out, ", %u wide, at 0x%06X", image->width, image->address);
}

static void put_corners(FILE *out, rdp_corner from, rdp_corner to) {
    fprintf(out, "(%g, %g) to (%g, %g)", from.x / 4.0, from.y / 4.0, to.x / 4.0, to.y / 4.0);
}

// ---- The combiner and the blender ----

static const char *const input_names[INPUT_COUNT] = {
    [INPUT_ZERO] = "0",
    [INPUT_ONE] = "1",
    [INPUT_NOISE] = "NOISE",
    [INPUT_K4] = "K4",
    [INPUT_K5] = "K5",
    [INPUT_LOD_FRACTION] = "LOD_FRAC",
    [INPUT_PRIM_LOD_FRACTION] = "PRIM_LOD_FRAC",
    [INPUT_KEY_CENTER] = "KEYCENTER",
    [INPUT_KEY_SCALE] = "KEYSCALE",
    [INPUT_COMBINED] = "COMBINED",
    [INPUT_TEXEL0] = "TEX0",
    [INPUT_TEXEL1] = "TEX1",
    [INPUT_PRIM] = "PRIM",
    [INPUT_SHADE] = "SHADE",
    [INPUT_ENV] = "ENV",
    [INPUT_COMBINED_ALPHA] = "COMBINED_ALPHA",
    [INPUT_TEXEL0_ALPHA] = "TEX0_ALPHA",
    [INPUT_TEXEL1_ALPHA] = "TEX1_ALPHA",
    [INPUT_PRIM_ALPHA] = "PRIM_ALPHA",
    [INPUT_SHADE_ALPHA] = "SHADE_ALPHA",
    [INPUT_ENV_ALPHA] = "ENV_ALPHA",
};

// By the second of two cycles, the texels have moved up a place.
static const char *input_name(rdp_input input, bool moved_up) {
    static const char *const later[INPUT_COUNT] = {[INPUT_TEXEL0] = "TEX1",
                                                   [INPUT_TEXEL0_ALPHA] = "TEX1_ALPHA",
                                                   [INPUT_TEXEL1] = "NEXT_TEX0",
                                                   [INPUT_TEXEL1_ALPHA] = "NEXT_TEX0_ALPHA"};
    return moved_up && later[input] ? later[input] : input_names[input];
}

// Leaves out the terms that are zero.
static void put_equation(FILE *out, const rdp_equation *equation, bool moved_up) {
    const char *a = input_name(equation->a, moved_up), *b = input_name(equation->b, moved_up);
    const char *c = input_name(equation->c, moved_up), *d = input_name(equation->d, moved_up);
    if (rdp_equation_is_just_d(equation)) {
        fputs(d, out);
        return;
    }
    if (equation->b == INPUT_ZERO) fprintf(out, "%s * %s", a, c);
    if (equation->b != INPUT_ZERO) fprintf(out, "(%s - %s) * %s", a, b, c);
    if (equation->d != INPUT_ZERO) fprintf(out, " + %s", d);
}

static void put_cycle(FILE *out, const rdp_combiner_cycle *cycle, bool moved_up) {
    put_equation(out, &cycle->color, moved_up);
    fputs(", alpha ", out);
    put_equation(out, &cycle->alpha, moved_up);
}

// A command alone does not say how many cycles will run, so its selectors keep their plain names.
static void put_combiner(FILE *out, const rdp_state *state) {
    put_cycle(out, &state->combiner[0], false);
    fputs("; then ", out);
    put_cycle(out, &state->combiner[1], false);
}

static void put_constant(phrase *words, const char *name, const uint8_t color[CHANNELS]) {
    fflush(words->out);
    if (!strstr(words->text, name)) return;
    fprintf(words->out, "; %s is ", name);
    put_color(words->out, color);
}

char *describe_combiner(const rdp_state *state, unsigned cycle) {
    phrase words;
    put_cycle(begin(&words), &state->combiner[cycle], cycle == 1 && state->modes.cycle_type == CYCLE_TWO);
    put_constant(&words, "PRIM", state->prim_color);
    put_constant(&words, "ENV", state->env_color);
    return finish(&words);
}

static void put_blender(FILE *out, const rdp_modes *modes, unsigned cycle) {
    const char *const colors[] = {cycle ? "CYCLE1_RGB" : "IN_RGB", "MEMORY_RGB", "BLEND_RGB", "FOG_RGB"};
    static const char *const a[] = {"IN_ALPHA", "FOG_ALPHA", "SHADE_ALPHA", "0"};
    static const char *const b[] = {"INV_MUX_ALPHA", "MEMORY_CVG", "ONE", "0"};
    const rdp_blend_cycle *blend = &modes->blend[cycle];
    fprintf(out, "%s * %s + %s * %s", colors[blend->p], a[blend->a], colors[blend->q], b[blend->b]);
}

char *describe_blender(const rdp_state *state, unsigned cycle) {
    phrase words;
    put_blender(begin(&words), &state->modes, cycle);
    return finish(&words);
}

// ---- Commands ----

static void put_modes(FILE *out, const rdp_modes *modes) {
    static const char *const cycles[] = {"1-cycle", "2-cycle", "copy", "fill"};
    static const char *const depths[] = {"depth test", "interpenetrating depth test", "transparent depth test",
                                         "decal depth test"};
    static const char *const dithers[] = {"square dither", "Bayer dither", "noise dither", ""};
    static const char *const alpha_dithers[] = {"alpha dither", "inverse alpha dither", "alpha noise", ""};
    static const char *const coverages[] = {"", "coverage wraps", "full coverage", "coverage kept"};
    bool shades = modes->cycle_type <= CYCLE_TWO;
    const struct {
        bool on;
        const char *name;
    } features[] = {
        {modes->atomic, "atomic"},
        {modes->perspective, "perspective"},
        {modes->mipmap, "mipmap"},
        {modes->detail, "detail"},
        {modes->sharpen, "sharpen"},
        {modes->palette, modes->palette_is_ia ? "IA palette" : "palette"},
        {modes->sample_quad, modes->median ? "median filter" : "bilinear"},
        {shades && !modes->filter[0], "YUV conversion"},
        {modes->chroma_key, "chroma key"},
        {shades && modes->rgb_dither != RGB_DITHER_NONE, dithers[modes->rgb_dither]},
        {shades && modes->alpha_dither != ALPHA_DITHER_NONE, alpha_dithers[modes->alpha_dither]},
        {modes->alpha_test, modes->alpha_test_noise ? "alpha test against noise" : "alpha test"},
        {modes->depth_test, depths[modes->depth_mode]},
        {modes->depth_write, "depth write"},
        {modes->prim_depth, "primitive depth"},
        {modes->antialias, "antialias"},
        {modes->coverage_as_alpha, "coverage as alpha"},
        {modes->coverage_times_alpha, "coverage times alpha"},
        {modes->coverage_mode != COVERAGE_CLAMP, coverages[modes->coverage_mode]},
        {modes->color_on_overflow, "colour on coverage overflow"},
        {modes->image_read, "image read"},
        {modes->force_blend, "force blend"},
    };
    fputs(cycles[modes->cycle_type], out);
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (features[i].on) fprintf(out, ", %s", features[i].name);
    for (unsigned cycle = 0; shades && cycle <= modes->cycle_type; cycle++) {
        fputs(cycle ? "; then " : "; blender ", out);
        put_blender(out, modes, cycle);
    }
}

static void put_axis(FILE *out, char name, const rdp_tile_axis *axis) {
    if (axis->clamp) fprintf(out, ", %c clamps", name);
    if (axis->mask) fprintf(out, ", %c %s at %u", name, axis->mirror ? "mirrors" : "repeats", 1U << axis->mask);
    if (axis->shift) fprintf(out, ", %c shift %u", name, axis->shift);
}

static void put_tile(FILE *out, const rdp_tile *tile) {
    put_format(out, tile->format, tile->size);
    fprintf(out, " at TMEM 0x%03X, %u bytes a row", tile->address * 8, tile->line * 8);
    if (tile->palette) fprintf(out, ", palette %u", tile->palette);
    put_axis(out, 's', &tile->s);
    put_axis(out, 't', &tile->t);
}

static double fixed(uint64_t word, unsigned low, unsigned width, unsigned fraction_bits) {
    return (double)sign_extend(bit_field(word, low, width), width) / (1 << fraction_bits);
}

// A triangle is stored as three edges. The major one starts on the top corner's whole row.
static void put_triangle(FILE *out, const rdp_state *state, const uint64_t *words) {
    rdp_outline shape;
    rdp_read_outline(&shape, state->modes.cycle_type, words);
    const double one = 65536, x = shape.major.x / one, slope = shape.major.slope / one;
    int32_t start = shape.top & ~3;
    fprintf(out, "(%.1f, %g), (%.1f, %g), (%.1f, %g)", x + slope * (shape.top - start), shape.top / 4.0,
            shape.lower.x / one, shape.middle / 4.0, x + slope * (shape.bottom - start), shape.bottom / 4.0);
    if (rdp_opcode_of(words[0]) & TRIANGLE_TEXTURE) fprintf(out, ", tile %u", rdp_tile_of(words[0]));
}

static void put_rectangle(FILE *out, const uint64_t *words) {
    put_corners(out, rdp_second_corner(words[0]), rdp_first_corner(words[0]));
    if (rdp_is_texture_rectangle(rdp_opcode_of(words[0])))
        fprintf(out, ", tile %u from (%g, %g) in steps of (%.4g, %.4g)", rdp_tile_of(words[0]),
                fixed(words[1], 48, 16, 5), fixed(words[1], 32, 16, 5), fixed(words[1], 16, 16, 10),
                fixed(words[1], 0, 16, 10));
}

static void put_key(FILE *out, const rdp_state *state, rdp_channel first, rdp_channel last) {
    for (unsigned c = first; c <= last; c++)
        fprintf(out, "%s%c centre %u, scale %u, width %g", c > first ? "; " : "", "RGB"[c], state -> key_center[c],
                state -> key_scale[c], state -> key_width[c] / 256.0);
}

static void put_tile_command(FILE *out, const rdp_state *state, uint64_t word) {
    fprintf(out, "tile %u: ", rdp_tile_of(word));
    switch (rdp_opcode_of(word)) {
    case RDP_SET_TILE: put_tile(out, &state->tiles[rdp_tile_of(word)]); break;
    case RDP_LOAD_TLUT: fprintf(out, "%u colours", glow64_rdp_load_area_of(word).columns); break;
    case RDP_LOAD_BLOCK: fprintf(out, "%u texels", glow64_rdp_load_area_of(word).columns); break;
    default: put_corners(out, rdp_first_corner(word), rdp_second_corner(word));
    }
}

static void put_register(FILE *out, const rdp_state *state, rdp_opcode opcode) {
    switch (opcode) {
    case RDP_SET_OTHER_MODES: put_modes(out, &state->modes); break;
    case RDP_SET_COMBINE: put_combiner(out, state); break;
    case RDP_SET_COLOR_IMAGE: put_image(out, &state->color_image); break;
    case RDP_SET_TEXTURE_IMAGE: put_image(out, &state->texture_image); break;
    case RDP_SET_DEPTH_IMAGE: fprintf(out, "at 0x%06X", state->depth_address); break;
    case RDP_SET_FILL_COLOR: fprintf(out, "0x%08X", state->fill_color); break;
    case RDP_SET_FOG_COLOR: put_color(out, state->fog_color); break;
    case RDP_SET_BLEND_COLOR: put_color(out, state->blend_color); break;
    case RDP_SET_ENV_COLOR: put_color(out, state->env_color); break;
    case RDP_SET_PRIM_COLOR: put_color(out, state->prim_color); break;
    case RDP_SET_PRIM_DEPTH: fprintf(out, "z %u, slope %u", state->prim_z, state->prim_dz); break;
    case RDP_SET_KEY_R: put_key(out, state, RED, RED); break;
    case RDP_SET_KEY_GB: put_key(out, state, GREEN, BLUE); break;
    case RDP_SET_SCISSOR:
        put_corners(out, state->scissor.top_left, state->scissor.bottom_right);
        if (state->scissor.interlaced) fputs(state->scissor.odd_rows ? ", odd rows" : ", even rows", out);
        break;
    case RDP_SET_CONVERT:
        for (int k = 0; k < 6; k++) fprintf(out, "%sK%d %d", k ? ", " : "", k, sign_extend(state->convert[k], 9));
        break;
    default: break;
    }
}

char *describe_command(const rdp_state *state, const uint64_t *words) {
    phrase text;
    FILE *out = begin(&text);
    rdp_opcode opcode = rdp_opcode_of(words[0]);
    if (rdp_is_triangle(opcode))
        put_triangle(out, state, words);
    else if (rdp_is_primitive(opcode))
        put_rectangle(out, words);
    else if (rdp_is_load(opcode) || opcode == RDP_SET_TILE || opcode == RDP_SET_TILE_SIZE)
        put_tile_command(out, state, words[0]);
    else
        put_register(out, state, opcode);
    return finish(&text);
}
