#include "rdp_words.h"
#include "testing.h"
#include "validate/validator.h"

enum { SCREEN = 0x10000, TEXELS = 0x20000, DEPTH = 0x30000, DEPTH_WRITE = 32, PRIM_DEPTH = 4 };
#define PALETTE AT(1, 47)
#define MIPMAP AT(1, 48)
#define PERSPECTIVE AT(1, 51)
#define FORMATTED(format, size, tmem_word)                                                                             \
    WORD(RDP_SET_TILE, AT(FORMAT_##format, 53) | AT(size, 51) | AT(4, 41) | AT(tmem_word, 32)), TILE_SIZE(0)
#define COLORS(first, last) WORD(RDP_LOAD_TLUT, AT(1, 24) | CORNERS(first, 0, last, 0))
#define BLOCK(texels) WORD(RDP_LOAD_BLOCK, AT((texels)-1, 12))
#define BOX RECTANGLE(0, 0, 4, 4)
// A texture rectangle from texel `s`, in steps of `step` quarters.
#define DRAW(s, step) TEXTURED(0), AT((s)*32, 48) | AT((step)*256, 16) | 1024
#define SPRITE DRAW(0, 4)
#define COPIED DRAW(0, 16)
// The first cycle passes on the primitive colour, and the second has these alpha selectors.
#define SECOND_ALPHA(a, c, d)                                                                                          \
    ((FLAT(FROM_COMBINED) & ~(AT(7, 21) | AT(7, 18) | 7)) | AT(a, 21) | AT(7, 3) | AT(c, 18) | (d))

typedef struct {
    glow64_validator validator;
    const char *wanted;
    int severity; // of the hazard whose text has `wanted`, or -1
    unsigned others_failing;
} run;

static void keep(void *user, const glow64_hazard *hazard) {
    run *self = user;
    if (strstr(hazard->text, self->wanted))
        self->severity = max32(self->severity, hazard->severity);
    else
        self->others_failing += hazard->severity != GLOW64_SEVERITY_NOTE;
}

static void follow(void *user, const glow64_rdp_command *command) {
    glow64_validate(&((run *)user)->validator, command);
}

// A triangle is given by its first word alone.
static void send(glow64_rdp *rdp, const uint64_t *words, size_t count) {
    for (const uint64_t *end = words + count; words < end; words++) {
        uint64_t command[RDP_LONGEST_COMMAND] = {*words};
        if (rdp_is_texture_rectangle(rdp_opcode_of(*words))) command[1] = *++words;
        glow64_rdp_run(rdp, command, glow64_rdp_command_length(command[0]), NULL);
    }
}

// The severity of the one rule that some commands break. If `set_up`, they follow a synced upload to tile 0, in a mode
// that samples it.
static int severity_of(bool set_up, const char *wanted, const uint64_t *words, size_t count) {
    run self = {.validator = {.report = keep, .user = &self}, .wanted = wanted, .severity = -1};
    glow64_rdram *rdram = glow64_rdram_create(GLOW64_RDRAM_8MIB);
    glow64_rdp *rdp = glow64_rdp_create(
        &(glow64_rdp_desc){.rdram = rdram, .threads = 1, .observer = {.user = &self, .follow = follow}});
    if (set_up)
        send(rdp, WORDS(IMAGE(COLOR, SIZE_16, 32, SCREEN), SCISSOR(31, 32), MODES(ONE, 0), FLAT(FROM_TEXEL),
                        IMAGE(TEXTURE, SIZE_16, 16, TEXELS), TILE(0, 0), LOAD(0), SYNC(PIPE)));
    send(rdp, words, count);
    glow64_rdp_destroy(rdp);
    glow64_rdram_destroy(rdram);
    return self.others_failing ? -2 : self.severity;
}

#define assert_rule(severity, text, ...) assert_int_equal(severity_of(true, text, WORDS(__VA_ARGS__)), severity)
#define assert_hangs(text, ...) assert_rule(GLOW64_SEVERITY_ERROR, text, __VA_ARGS__)
#define assert_fails(text, ...) assert_rule(GLOW64_SEVERITY_FAILURE, text, __VA_ARGS__)
#define assert_noted(text, ...) assert_rule(GLOW64_SEVERITY_NOTE, text, __VA_ARGS__)
#define assert_clean(...) assert_rule(-1, "", __VA_ARGS__)
#define assert_fails_from_reset(text, ...)                                                                             \
    assert_int_equal(severity_of(false, text, WORDS(__VA_ARGS__)), GLOW64_SEVERITY_FAILURE)

TEST(some_commands_hang_a_console) {
    assert_hangs("left edge is not 0", MODES(COPY, 0), WORD(RDP_SET_SCISSOR, CORNERS(4, 0, 31, 32)), COPIED);
    assert_hangs("32-bit", MODES(COPY, 0), IMAGE(COLOR, SIZE_32, 32, SCREEN), COPIED);
    assert_hangs("image read", MODES(FILL, IMAGE_READ), BOX);
    assert_hangs("depth test", MODES(FILL, DEPTH_TEST), BOX);
    assert_hangs("4-bit", IMAGE(TEXTURE, SIZE_4, 16, TEXELS), LOAD(0));
    assert_hangs("long rows", IMAGE(TEXTURE, SIZE_16, 16, TEXELS + 2), BLOCK(64));
    assert_hangs("end before it starts", TILE(1, 256), COLORS(9, 3));
    assert_clean(MODES(COPY, 0), COPIED);
}

TEST(a_setting_that_a_draw_reads_needs_sync_pipe) {
    const uint64_t fog = MODES(ONE, ADDING(FOG) | IMAGE_READ), environment = FLAT(5), key = MODES(ONE, AT(1, 40));
    const struct {
        uint64_t mode, change;
    } cases[] = {{MODES(ONE, 0), MODES(TWO, 0)},   {MODES(ONE, 0), FLAT(FROM_PRIM)},
                 {MODES(FILL, 0), COLOR(FILL, 1)}, {fog, COLOR(FOG, 1)},
                 {environment, COLOR(ENV, 1)},     {MODES(ONE, ALPHA_TEST), COLOR(BLEND, 1)},
                 {key, WORD(RDP_SET_KEY_R, 1)},    {MODES(ONE, 0), IMAGE(COLOR, SIZE_16, 32, DEPTH)}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_fails("Sync Pipe", cases[i].mode, SPRITE, cases[i].change);
        assert_fails("Sync Pipe", cases[i].mode, SPRITE, SYNC(TILE), cases[i].change);
        assert_noted("Sync Pipe", cases[i].mode, SPRITE, SYNC(TILE), SYNC(LOAD), cases[i].change);
        assert_rule(-1, "Sync", cases[i].mode, SPRITE, SYNC(PIPE), cases[i].change);
        assert_rule(-1, "Sync", cases[i].mode, SPRITE, SYNC(FULL), cases[i].change);
    }
    assert_noted("Sync Pipe", SPRITE, COLOR(ENV, 1), COLOR(FILL, 1), COLOR(FOG, 1), IMAGE(TEXTURE, SIZE_8, 8, 8));
    assert_fails("Sync Pipe", SPRITE, COLOR(ENV, 1), MODES(TWO, 0));
    assert_clean(SPRITE, COLOR(PRIM, 1), WORD(RDP_SET_PRIM_DEPTH, 1), SCISSOR(8, 8));
    assert_clean(SPRITE, MODES(ONE, 0), TILE(0, 0), TILE_SIZE(0)); // all as they were
}

TEST(a_tile_in_use_needs_sync_tile) {
    assert_fails("Sync Tile", SPRITE, TILE(0, 64));
    assert_fails("Sync Tile", SPRITE, SYNC(LOAD), WORD(RDP_SET_TILE_SIZE, CORNERS(0, 0, 3, 3)));
    assert_fails("Sync Tile", LOAD(0), TILE(0, 64));
    assert_fails("Sync Tile", SPRITE, SYNC(LOAD), WORD(RDP_LOAD_TILE, CORNERS(0, 0, 3, 3)));
    assert_clean(LOAD(0), WORD(RDP_LOAD_TILE, CORNERS(0, 0, 3, 3)));
    assert_clean(SPRITE, SYNC(TILE), TILE(0, 64));
    assert_clean(SPRITE, SYNC(PIPE), TILE(0, 64));
    assert_clean(SPRITE, TILE(1, 64));
    assert_clean(FLAT(FROM_PRIM), BOX, TILE(0, 64));
}

TEST(a_load_over_texels_in_use_needs_sync_load) {
    assert_fails("Sync Load", SPRITE, LOAD(0));
    assert_fails("Sync Load", SPRITE, TILE(1, 56), LOAD(1));
    assert_fails("Sync Load", SPRITE, TILE(1, 500), LOAD(1)); // wraps round to the start
    assert_fails("Sync Load", MODES(ONE, PALETTE), FORMATTED(CI, SIZE_8, 0), SPRITE, TILE(1, 256), COLORS(0, 15));
    assert_clean(SPRITE, SYNC(LOAD), LOAD(0));
    assert_clean(SPRITE, TILE(1, 64), LOAD(1));
    assert_clean(SPRITE, TILE(1, 256), COLORS(0, 15));
}

TEST(a_draw_needs_its_images_and_scissor) {
    assert_fails_from_reset("no colour image", SCISSOR(8, 8), MODES(FILL, 0), BOX);
    assert_fails_from_reset("before any scissor", IMAGE(COLOR, SIZE_16, 32, SCREEN), MODES(FILL, 0), BOX);
    assert_fails_from_reset("before any combiner", IMAGE(COLOR, SIZE_16, 32, SCREEN), SCISSOR(8, 8), MODES(ONE, 0),
                            BOX);
    assert_fails("no colour image", IMAGE(COLOR, SIZE_16, 32, GLOW64_RDRAM_8MIB), SPRITE);
    assert_fails("64 bytes", IMAGE(COLOR, SIZE_16, 32, SCREEN + 8), SPRITE);
    assert_noted("64 bytes", IMAGE(COLOR, SIZE_16, 32, SCREEN + 16), SPRITE);
    assert_fails("exception vectors", IMAGE(COLOR, SIZE_16, 32, 0), SPRITE);
    assert_clean(IMAGE(COLOR, SIZE_16, 32, 0x400), SPRITE);
    assert_fails("4 bits", IMAGE(COLOR, SIZE_4, 32, SCREEN), SPRITE);
    assert_noted("past the end", IMAGE(COLOR, SIZE_16, 32, 0x900000), SPRITE);
    assert_noted("as I8", IMAGE(COLOR, SIZE_8, 32, SCREEN), SPRITE);
    assert_noted("other than RGBA", IMAGE(COLOR, SIZE_16, 32, SCREEN) | AT(FORMAT_IA, 53), SPRITE);
    assert_noted("is empty", SCISSOR(0, 8), SPRITE);
    assert_noted("outside the colour image", SCISSOR(40, 8), SPRITE);
    assert_noted("outside the colour image", IMAGE(COLOR, SIZE_16, 32, SCREEN) | AT(15, 42), SPRITE);
    assert_fails("multiple of 4", MODES(FILL, 0), WORD(RDP_SET_SCISSOR, CORNERS(2, 0, 31, 32)), BOX);
    assert_noted("multiple of 4", MODES(FILL, 0), WORD(RDP_SET_SCISSOR, CORNERS(2, 0, 31, 32)), RECTANGLE(2, 0, 9, 9));

    const uint64_t triangle = TRIANGLE(TRIANGLE_TEXTURE | TRIANGLE_DEPTH);
    assert_noted("64 bytes", IMAGE(DEPTH, 0, 1, DEPTH + 8), SPRITE);
    assert_fails("without a depth image", MODES(ONE, DEPTH_TEST), triangle);
    assert_fails("64 bytes", MODES(ONE, DEPTH_TEST), IMAGE(DEPTH, 0, 1, DEPTH + 8), triangle);
    assert_clean(MODES(ONE, DEPTH_TEST), IMAGE(DEPTH, 0, 1, DEPTH), triangle);
}

TEST(noise_counts_only_where_it_reaches_a_pixel) {
    const uint64_t rgb = AT(3, 42);
    assert_fails("noise", COMBINE(FROM_PRIM, FROM_NOISE, FROM_PRIM, FROM_TEXEL), SPRITE);
    assert_clean(COMBINE(FROM_PRIM, FROM_NOISE, C_ZERO, FROM_TEXEL), SPRITE);
    assert_fails("noise", RAW_MODES(ONE, rgb | DITHERS(NOISE, NONE)), SPRITE);
    assert_clean(RAW_MODES(FILL, DITHERS(NOISE, NOISE)), BOX);
    assert_fails("noise", RAW_MODES(ONE, rgb | DITHERS(NONE, NOISE) | ADDING(INPUT) | IMAGE_READ), SPRITE);
    assert_clean(RAW_MODES(ONE, rgb | DITHERS(NONE, NOISE) | ADDING(FOG) | IMAGE_READ), SPRITE);
    assert_fails("noise", MODES(ONE, ALPHA_TEST | NOISY_TEST), SPRITE);
    assert_clean(MODES(ONE, NOISY_TEST), SPRITE);
}

TEST(modes_must_agree_with_each_other) {
    assert_fails("cannot test or write depth", MODES(COPY, DEPTH_TEST), COPIED);
    assert_fails("perspective", MODES(COPY, PERSPECTIVE), COPIED);
    assert_fails("need mipmapping", MODES(ONE, AT(1, 49)), SPRITE);
    assert_noted("does not mix", MODES(ONE, BLENDER(INPUT, INPUT, MEMORY, ONE)), SPRITE);
    assert_fails("image read off", MODES(ONE, ADDING(INPUT)), SPRITE);
    assert_clean(MODES(ONE, ADDING(INPUT) | IMAGE_READ), SPRITE);
    // libdragon's reduced antialiasing, which never blends
    assert_clean(MODES(ONE, BLENDER(INPUT, INPUT, MEMORY, MEMORY_COVERAGE) | ANTIALIAS), SPRITE);

    const uint64_t passes = FLAT(FROM_COMBINED), mixes = FORCE_BLEND | IMAGE_READ;
    assert_fails("add up to 1", passes, MODES(TWO, BLENDER(INPUT, INPUT, FOG_COLOR, ONE) | mixes), BOX);
    assert_fails("previous pixel's", passes, MODES(TWO, BLENDER(INPUT, INPUT, MEMORY, ONE_MINUS_A) | mixes), BOX);
    assert_noted("SHADE_ALPHA", passes, MODES(TWO, AT(BLEND_A_SHADE, 24) | mixes), TRIANGLE(TRIANGLE_SHADE));
}

TEST(some_combiner_inputs_belong_to_another_pixel) {
    assert_fails("COMBINED", FLAT(FROM_COMBINED), BOX);
    assert_fails("TEX1 in 1-cycle", FLAT(2), SPRITE);
    assert_fails("second combiner cycle", MODES(TWO, 0), FLAT(2), SPRITE);
    assert_clean(COMBINE(FROM_PRIM, FROM_COMBINED, C_ZERO, FROM_PRIM), BOX);
    assert_noted("next pixel's alpha", MODES(TWO, ALPHA_TEST), FLAT(FROM_COMBINED), BOX);
    assert_fails("which the second changes", MODES(TWO, ALPHA_TEST), SECOND_ALPHA(FROM_COMBINED, FROM_PRIM, 7), BOX);
}

TEST(a_primitive_must_bring_what_the_mode_reads) {
    assert_fails("no texture coordinates", BOX);
    assert_noted("takes no texture", FLAT(FROM_PRIM), SPRITE);
    assert_fails("no vertex colours", FLAT(FROM_SHADE), TRIANGLE(0));
    assert_fails("no vertex colours", MODES(ONE, ADDING(SHADE) | IMAGE_READ), SPRITE);
    assert_noted("does not take SHADE", FLAT(FROM_PRIM), TRIANGLE(TRIANGLE_SHADE));
    assert_clean(FLAT(FROM_SHADE), TRIANGLE(TRIANGLE_SHADE));
    assert_fails("no vertex colours", FLAT(FROM_SHADE), TRIANGLE(TRIANGLE_SHADE), TRIANGLE(0));
    // In the first cycle, shade counts only if the second takes its result.
    assert_fails("no vertex colours", MODES(TWO, 0), COMBINE(FROM_SHADE, A_ZERO, C_ZERO, FROM_COMBINED), TRIANGLE(0));
    assert_noted("no vertex colours", MODES(TWO, 0), COMBINE(FROM_SHADE, A_ZERO, C_ZERO, FROM_PRIM), TRIANGLE(0));
    // In the alpha, it counts only if something looks at that.
    const uint64_t decal = (FLAT(FROM_TEXEL) & ~UINT64_C(7)) | FROM_SHADE;
    assert_noted("no vertex colours", decal, SPRITE);
    assert_fails("no vertex colours", decal, MODES(ONE, ALPHA_TEST), SPRITE);

    const uint64_t depth = IMAGE(DEPTH, 0, 1, DEPTH), overriding = MODES(ONE, DEPTH_WRITE | PRIM_DEPTH);
    assert_fails("the primitive has none", depth, MODES(ONE, DEPTH_TEST), SPRITE);
    assert_fails("no primitive depth", depth, overriding, SPRITE);
    assert_noted("overrides it", depth, overriding, WORD(RDP_SET_PRIM_DEPTH, 0),
                 TRIANGLE(TRIANGLE_TEXTURE | TRIANGLE_DEPTH));
    assert_fails("no W", MODES(ONE, PERSPECTIVE), SPRITE);
    assert_noted("only one level", MODES(ONE, MIPMAP), SPRITE);
    assert_noted("LOD_FRAC", COMBINE(FROM_PRIM, FROM_PRIM, 13, FROM_TEXEL), SPRITE);
    assert_noted("has mipmaps", TRIANGLE(TRIANGLE_TEXTURE) | AT(2, 51));
    assert_noted("no command", WORD(0x01, 0));
}

TEST(copy_and_fill_mode_draw_only_plain_rectangles) {
    assert_fails("in fill mode", MODES(FILL, 0), TRIANGLE(0));
    assert_noted("in fill mode", MODES(FILL, 0), TRIANGLE(0) | AT(1, 55));
    assert_fails("in copy mode", MODES(COPY, 0), TRIANGLE(TRIANGLE_TEXTURE));
    assert_fails("flipped", MODES(COPY, 0), WORD(RDP_TEXTURE_RECTANGLE_FLIP, 0), 0);
    assert_fails("scaled", MODES(COPY, 0), DRAW(0, 8));
    assert_noted("narrowed", MODES(COPY, 0), DRAW(0, 18));
    assert_fails("outside its tile", MODES(COPY, 0), DRAW(8, 16));
    assert_clean(MODES(COPY, 0), DRAW(7, 16));
    assert_noted("it clamps", DRAW(12, 4));
    assert_fails("cannot decode", MODES(COPY, 0), FORMATTED(I, SIZE_8, 0), COPIED);
    assert_noted("cannot decode", MODES(COPY, 0), FORMATTED(IA, SIZE_16, 0), COPIED);
}

TEST(a_tile_must_suit_the_mode) {
    assert_fails("never set", TEXTURED(3), 0);
    assert_fails("no size", TILE(3, 0), TEXTURED(3), 0);
    assert_noted("no size", TILE(0, 64), SPRITE);
    assert_fails("palette off", FORMATTED(CI, SIZE_8, 0), SPRITE);
    assert_fails("palette on", MODES(ONE, PALETTE), SPRITE);
    assert_fails("palette on", SPRITE, SYNC(PIPE), MODES(ONE, PALETTE), SPRITE);
    assert_noted("only CI4", WORD(RDP_SET_TILE, AT(FORMAT_CI, 53) | AT(SIZE_8, 51) | AT(1, 20)));
    assert_noted("lower one", FORMATTED(RGBA, SIZE_32, 256));
    assert_fails("lower one", FORMATTED(RGBA, SIZE_32, 256), SPRITE);
    assert_fails("without the YUV conversion", FORMATTED(YUV, SIZE_16, 0), SPRITE);
    assert_fails("conversion on", RAW_MODES(ONE, DITHERS(NONE, NONE)), SPRITE);
    assert_fails("filtered only", RAW_MODES(ONE, DITHERS(NONE, NONE) | AT(1, 45)), FORMATTED(YUV, SIZE_16, 0), SPRITE);
    assert_clean(RAW_MODES(ONE, DITHERS(NONE, NONE)), FORMATTED(YUV, SIZE_16, 0), SPRITE);
}

TEST(loads_have_limits) {
    assert_fails("aligned to 8", IMAGE(TEXTURE, SIZE_16, 16, TEXELS + 10), BLOCK(64));
    assert_fails("2,048", BLOCK(2049));
    assert_clean(BLOCK(2048));
    assert_fails("lower half", TILE(1, 0), COLORS(0, 15));
    assert_fails("not RGBA16", IMAGE(TEXTURE, SIZE_8, 16, TEXELS), TILE(1, 256), COLORS(0, 15));
    assert_fails("past colour 255", TILE(1, 256), COLORS(0, 256));
    assert_noted("fraction", TILE(1, 256), COLORS(0, 15) | AT(1, 12));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(some_commands_hang_a_console),
        cmocka_unit_test(a_setting_that_a_draw_reads_needs_sync_pipe),
        cmocka_unit_test(a_tile_in_use_needs_sync_tile),
        cmocka_unit_test(a_load_over_texels_in_use_needs_sync_load),
        cmocka_unit_test(a_draw_needs_its_images_and_scissor),
        cmocka_unit_test(noise_counts_only_where_it_reaches_a_pixel),
        cmocka_unit_test(modes_must_agree_with_each_other),
        cmocka_unit_test(some_combiner_inputs_belong_to_another_pixel),
        cmocka_unit_test(a_primitive_must_bring_what_the_mode_reads),
        cmocka_unit_test(copy_and_fill_mode_draw_only_plain_rectangles),
        cmocka_unit_test(a_tile_must_suit_the_mode),
        cmocka_unit_test(loads_have_limits),
    };
    return cmocka_run_group_tests_name("rules", tests, NULL, NULL);
}
