#include "inspect/hazards.h"
#include "suites.h"
#include "testing.h"
#include "words.h"

// The hazards of some commands that follow a synced upload to tile 0, in a mode that samples it.
static unsigned hazards_of(const uint64_t *words, size_t count) {
    static const uint64_t setup[] = {MODES(ONE, 0), FLAT(FROM_TEXEL), IMAGE(TEXTURE, SIZE_16, 16, 0),
                                     TILE(0, 0),    LOAD(0),          SYNC(PIPE)};
    hazard_checker checker = {0};
    unsigned found = 0;
    for (size_t i = 0; i < COUNT_OF(setup); i++) found |= hazard_check(&checker, setup[i]);
    for (size_t i = 0; i < count; i++) found |= hazard_check(&checker, words[i]);
    return found;
}

#define assert_hazard(kind, ...) assert_int_equal(hazards_of(WORDS(__VA_ARGS__)), 1U << HAZARD_##kind)
#define assert_safe(...) assert_int_equal(hazards_of(WORDS(__VA_ARGS__)), 0)

TEST(a_setting_that_changes_after_a_draw_needs_sync_pipe) {
    const uint64_t changes[] = {MODES(TWO, 0),
                                FLAT(FROM_PRIM),
                                COLOR(FILL, 1),
                                COLOR(FOG, 1),
                                COLOR(BLEND, 1),
                                COLOR(ENV, 1),
                                IMAGE(COLOR, SIZE_16, 8, 64),
                                IMAGE(DEPTH, 0, 1, 64),
                                WORD(RDP_SET_KEY_R, 1),
                                WORD(RDP_SET_KEY_GB, 1),
                                WORD(RDP_SET_CONVERT, 1)};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        assert_hazard(NO_SYNC_PIPE, TEXTURED(0), changes[i]);
        assert_hazard(NO_SYNC_PIPE, TEXTURED(0), SYNC(TILE), changes[i]);
        assert_safe(TEXTURED(0), SYNC(PIPE), changes[i]);
        assert_safe(TEXTURED(0), SYNC(FULL), changes[i]);
    }
}

TEST(some_settings_need_no_sync) {
    assert_safe(TEXTURED(0), COLOR(PRIM, 1), WORD(RDP_SET_PRIM_DEPTH, 1), SCISSOR(8, 8), IMAGE(TEXTURE, SIZE_8, 8, 8));
    assert_safe(TEXTURED(0), MODES(ONE, 0), TILE(0, 0), TILE_SIZE(0)); // all as they were
}

TEST(a_tile_in_use_needs_sync_tile) {
    assert_hazard(NO_SYNC_TILE, TEXTURED(0), TILE(0, 64));
    assert_hazard(NO_SYNC_TILE, TEXTURED(0), SYNC(LOAD), WORD(RDP_SET_TILE_SIZE, CORNERS(0, 0, 3, 3)));
    assert_hazard(NO_SYNC_TILE, LOAD(0), TILE(0, 64));
    assert_safe(TEXTURED(0), SYNC(TILE), TILE(0, 64));
    assert_safe(TEXTURED(0), SYNC(PIPE), TILE(0, 64));
    assert_safe(TEXTURED(0), TILE(1, 64));
    assert_safe(FLAT(FROM_PRIM), TEXTURED(0), TILE(0, 64));
}

TEST(a_load_over_texels_in_use_needs_sync_load) {
    assert_hazard(NO_SYNC_LOAD, TEXTURED(0), LOAD(0));
    assert_hazard(NO_SYNC_LOAD, TEXTURED(0), TILE(1, 56), LOAD(1));
    assert_hazard(NO_SYNC_LOAD, TEXTURED(0), TILE(1, 500), LOAD(1)); // wraps round to the start
    assert_safe(TEXTURED(0), SYNC(LOAD), LOAD(0));
    assert_safe(TEXTURED(0), TILE(1, 64), LOAD(1));
}

TEST(a_palette_is_in_use_too) {
    const uint64_t load_palette = WORD(RDP_LOAD_TLUT, AT(1, 24) | CORNERS(0, 0, 15, 0));
    assert_hazard(NO_SYNC_LOAD, MODES(ONE, AT(1, 47)), TEXTURED(0), TILE(1, 256), load_palette);
    assert_safe(TEXTURED(0), TILE(1, 256), load_palette);
}

TEST(noise_counts_only_where_it_reaches_a_pixel) {
    assert_hazard(NOISE, COMBINE(FROM_PRIM, FROM_NOISE, FROM_PRIM, FROM_TEXEL), TEXTURED(0));
    assert_safe(COMBINE(FROM_PRIM, FROM_NOISE, C_ZERO, FROM_TEXEL), TEXTURED(0));
    assert_hazard(NOISE, RAW_MODES(ONE, DITHERS(NOISE, NONE)), TEXTURED(0));
    assert_safe(RAW_MODES(FILL, DITHERS(NOISE, NOISE)), RECTANGLE(0, 0, 4, 4));
    assert_hazard(NOISE, RAW_MODES(ONE, DITHERS(NONE, NOISE) | ADDING(INPUT) | IMAGE_READ), TEXTURED(0));
    assert_safe(RAW_MODES(ONE, DITHERS(NONE, NOISE) | ADDING(FOG) | IMAGE_READ), TEXTURED(0));
    assert_hazard(NOISE, MODES(ONE, ALPHA_TEST | NOISY_TEST), TEXTURED(0));
    assert_safe(MODES(ONE, NOISY_TEST), TEXTURED(0));
}

TEST(a_triangle_in_fill_mode_is_garbage) {
    assert_hazard(FILL_TRIANGLE, MODES(FILL, 0), TRIANGLE(0));
    assert_safe(MODES(FILL, 0), RECTANGLE(0, 0, 4, 4));
}

TEST(shade_needs_coefficients) {
    assert_hazard(NO_SHADE, FLAT(FROM_SHADE), TRIANGLE(TRIANGLE_TEXTURE));
    assert_hazard(NO_SHADE, FLAT(FROM_SHADE), RECTANGLE(0, 0, 4, 4));
    assert_hazard(NO_SHADE, MODES(ONE, ADDING(SHADE) | IMAGE_READ), TEXTURED(0));
    assert_safe(FLAT(FROM_SHADE), TRIANGLE(TRIANGLE_SHADE));
    // In the first cycle, it counts only if that cycle runs and the second takes its result.
    assert_hazard(NO_SHADE, MODES(TWO, 0), COMBINE(FROM_SHADE, A_ZERO, C_ZERO, FROM_COMBINED), TRIANGLE(0));
    assert_safe(MODES(TWO, 0), COMBINE(FROM_SHADE, A_ZERO, C_ZERO, FROM_PRIM), TRIANGLE(0));
    assert_safe(COMBINE(FROM_SHADE, A_ZERO, C_ZERO, FROM_COMBINED), TRIANGLE(0));
}

TEST(the_memory_colour_needs_image_read) {
    assert_hazard(NO_IMAGE_READ, MODES(ONE, ADDING(INPUT)), TEXTURED(0));
    assert_safe(MODES(ONE, ADDING(INPUT) | IMAGE_READ), TEXTURED(0));
    // libdragon's reduced antialiasing, which never blends
    assert_safe(MODES(ONE, BLENDER(INPUT, INPUT, MEMORY, MEMORY_COVERAGE) | ANTIALIAS), TEXTURED(0));
}

int test_hazards(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_setting_that_changes_after_a_draw_needs_sync_pipe),
        cmocka_unit_test(some_settings_need_no_sync),
        cmocka_unit_test(a_tile_in_use_needs_sync_tile),
        cmocka_unit_test(a_load_over_texels_in_use_needs_sync_load),
        cmocka_unit_test(a_palette_is_in_use_too),
        cmocka_unit_test(noise_counts_only_where_it_reaches_a_pixel),
        cmocka_unit_test(a_triangle_in_fill_mode_is_garbage),
        cmocka_unit_test(shade_needs_coefficients),
        cmocka_unit_test(the_memory_colour_needs_image_read),
    };
    return cmocka_run_group_tests_name("hazards", tests, NULL, NULL);
}
