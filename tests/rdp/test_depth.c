#include "rig.h"

static uint16_t depth_word(unsigned x) { return load_be16(rig.rdram->bytes + DEPTH + 2 * x); }

// `z` has 15 bits, to which the RDP adds three.
static void draw_at(uint64_t modes, uint16_t z, uint16_t slope, uint8_t shade) {
    set_modes(modes | PRIM_DEPTH);
    set_color(RDP_SET_PRIM_COLOR, RGBA(shade, 0, 0, 255));
    RUN(COMMAND(RDP_SET_PRIM_DEPTH) | FIELD(z, 16) | slope);
    draw_rectangle(0, 0, 1, 1);
}

TEST(depth_is_stored_as_leading_ones_and_a_mantissa) {
    draw_at(DEPTH_WRITE, 0x2000, 0, 0);
    assert_int_equal(depth_word(0), 0 << 13 | 0x400 << 2);
    draw_at(DEPTH_WRITE, 0x6800, 0, 0);
    assert_int_equal(depth_word(0), 2 << 13 | 0x400 << 2);
    draw_at(DEPTH_WRITE, 0x7FFF, 0, 0);
    assert_int_equal(depth_word(0), 7 << 13 | 0x7F8 << 2);
}

TEST(the_slope_is_split_between_the_word_and_its_hidden_bits) {
    draw_at(DEPTH_WRITE, 0, 1 << 9, 0);
    assert_int_equal(depth_word(0), 9 >> 2);
    assert_int_equal(rig.rdram->hidden[DEPTH / 2], 9 & 3);
}

TEST(the_nearer_surface_wins) {
    draw_at(DEPTH_WRITE, 0x2000, 1, 1);
    draw_at(DEPTH_TEST | DEPTH_WRITE, 0x2000, 1, 2);
    assert_int_equal(red(0, 0), 1);
    draw_at(DEPTH_TEST | DEPTH_WRITE, 0x1FFF, 1, 3);
    assert_int_equal(red(0, 0), 3);
}

TEST(a_decal_needs_a_surface_within_the_slope) {
    draw_at(DEPTH_WRITE, 0x7F00, 4, 1);
    draw_at(DEPTH_TEST | DECAL, 0x7F05, 1, 2);
    draw_at(DEPTH_TEST | DECAL, 0x7EFB, 1, 3);
    assert_int_equal(red(0, 0), 1);
    draw_at(DEPTH_TEST | DECAL, 0x7F04, 1, 4);
    assert_int_equal(red(0, 0), 4);
}

TEST(a_sloping_surface_passes_until_it_goes_behind) {
    set_modes(DEPTH_WRITE);
    draw_ramps(4, (ramps){.z = {0x2000 << 16, 0}});
    set_modes(DEPTH_TEST);
    set_color(RDP_SET_PRIM_COLOR, RGBA(7, 0, 0, 255));
    draw_ramps(4, (ramps){.z = {0x1E00 << 16, 0x100 << 16}});
    ASSERT_REDS(0, 7, 7, 255, 255);
}

TEST(coverage_that_alpha_takes_away_lets_a_surface_at_the_same_depth_pass) {
    set_image(RGBA16, IMAGE);
    RUN(COMMAND(RDP_SET_PRIM_DEPTH) | FIELD(0x2000, 16) | 1);
    set_modes(DEPTH_WRITE | PRIM_DEPTH);
    draw_rectangle(0, 0, WIDTH, HEIGHT);
    const uint8_t *middle = rig.rdram->bytes + IMAGE + HEIGHT / 2 * WIDTH * 2;
    set_modes(DEPTH_TEST | PRIM_DEPTH | COVERAGE_TIMES_ALPHA);
    set_color(RDP_SET_PRIM_COLOR, RGBA(0, 0, 0, 255));
    draw_rectangle(0, 2, WIDTH, HEIGHT);
    assert_int_equal(*middle, 0xFF);
    set_color(RDP_SET_PRIM_COLOR, RGBA(0, 0, 0, 0));
    draw_rectangle(0, 2, WIDTH, HEIGHT);
    assert_int_equal(*middle, 0);
}

int run_depth_tests(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(depth_is_stored_as_leading_ones_and_a_mantissa),
        RIG_TEST(the_slope_is_split_between_the_word_and_its_hidden_bits),
        RIG_TEST(the_nearer_surface_wins),
        RIG_TEST(a_decal_needs_a_surface_within_the_slope),
        RIG_TEST(a_sloping_surface_passes_until_it_goes_behind),
        RIG_TEST(coverage_that_alpha_takes_away_lets_a_surface_at_the_same_depth_pass),
    };
    return cmocka_run_group_tests_name("rdp depth", tests, NULL, NULL);
}
