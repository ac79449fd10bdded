#include "rig.h"

static uint32_t combine(unsigned a, unsigned b, unsigned c, unsigned d, uint8_t prim, uint8_t env) {
    set_combiner(a, b, c, d, PRIM);
    set_color(RDP_SET_PRIM_COLOR, RGBA(prim, 0, 0, 255));
    set_color(RDP_SET_ENV_COLOR, RGBA(env, 0, 0, 255));
    draw_rectangle(0, 0, 4, 1);
    return red(0, 0);
}

TEST(products_are_rounded_256ths) {
    assert_int_equal(combine(PRIM, ZERO, ENV, ZERO, 255, 255), 254);
    assert_int_equal(combine(PRIM, ZERO, ENV, ZERO, 3, 128), 2);
    assert_int_equal(combine(ONE, ZERO, ENV, ZERO, 0, 255), 255);
}

TEST(sums_clamp_up_to_383_and_then_turn_black) {
    assert_int_equal(combine(ONE, ZERO, ENV, PRIM, 200, 183), 255);
    assert_int_equal(combine(ONE, ZERO, ENV, PRIM, 200, 184), 0);
    assert_int_equal(combine(ZERO, PRIM, ENV, ZERO, 100, 128), 0);
}

static uint32_t overflows(void) {
    const glow64_wraps wraps = glow64_rdp_take_wraps(rig.rdp);
    assert_int_equal(wraps.in_combiner, wraps.pixels);
    return wraps.pixels;
}

TEST(a_sum_that_wraps_is_counted_and_one_that_clamps_is_not) {
    combine(ONE, ZERO, ENV, PRIM, 200, 183);
    assert_int_equal(overflows(), 0);
    combine(ONE, ZERO, ENV, PRIM, 200, 184);
    assert_int_equal(overflows(), 4);
    assert_int_equal(combine(ZERO, PRIM, ENV, ZERO, 200, 200), 255);
    assert_int_equal(overflows(), 4);
    // Not where it cannot be seen.
    set_modes(FORCE_BLEND | IMAGE_READ | BLEND(INPUT, INPUT_ALPHA, MEMORY, ONE_MINUS_A));
    set_color(RDP_SET_PRIM_COLOR, RGBA(200, 0, 0, 0));
    draw_rectangle(0, 0, 4, 1);
    assert_int_equal(overflows(), 0);
}

TEST(a_factor_of_one_from_the_first_cycle_is_negative_and_counted) {
    set_modes(TWO_CYCLES);
    combine(ZERO, ZERO, ZERO, ONE, 100, 0);
    assert_int_equal(overflows(), 0);
    set_second_combiner(PRIM, ZERO, COMBINED, ZERO);
    draw_rectangle(0, 0, 3, 1);
    assert_int_equal(red(0, 0), 0);
    assert_int_equal(overflows(), 3);
}

TEST(a_triangle_without_shade_takes_it_from_its_first_word) {
    set_combiner(ZERO, ZERO, ZERO, SHADE, SHADE);
    uint64_t words[12] = {COMMAND(RDP_TRIANGLE) | BIT(55) | FIELD(24, 32) | FIELD(24, 16), 0, 0, FIELD(WIDTH, 48)};
    run_words(words, 4);
    uint8_t without[4 * WIDTH * HEIGHT];
    memcpy(without, rig.rdram->bytes + IMAGE, sizeof without);
    assert_int_not_equal(rgb(5, 2), rgb(6, 2));
    for (int i = 4; i < 12; i++) words[i] = words[0];
    words[0] |= COMMAND(TRIANGLE_SHADE);
    clear_to(0);
    run_words(words, 12);
    assert_memory_equal(without, rig.rdram->bytes + IMAGE, sizeof without);
}

static void draw_and_change_color(uint64_t between) {
    const uint64_t env = COMMAND(RDP_SET_ENV_COLOR);
    RUN(env | RGBA(1, 0, 0, 0), COMMAND(RDP_FILL_RECTANGLE) | corners(4, 3, 0, 0), between, env | RGBA(2, 0, 0, 0),
        env | RGBA(3, 0, 0, 0));
}

TEST(without_sync_pipe_new_colors_reach_a_rectangles_last_pixels) {
    set_combiner(ZERO, ZERO, ZERO, ENV, ENV);
    // Three rows of five clocks, less 13: the command after the rectangle acts from clock 2.
    draw_and_change_color(COMMAND(RDP_NO_OP));
    ASSERT_REDS(0, 1, 1, 1, 2);
    ASSERT_REDS(1, 3, 3, 3, 3);
    draw_and_change_color(COMMAND(RDP_SYNC_PIPE));
    ASSERT_REDS(2, 1, 1, 1, 1);
    set_modes(TWO_CYCLES); // not measured
    draw_and_change_color(COMMAND(RDP_NO_OP));
    ASSERT_REDS(2, 1, 1, 1, 1);
}

TEST(a_pixel_that_is_not_written_still_takes_its_clock) {
    const uint64_t env = COMMAND(RDP_SET_ENV_COLOR);
    set_combiner(ZERO, ZERO, ZERO, ENV, ENV);
    RUN(env | RGBA(1, 0, 0, 0), COMMAND(RDP_FILL_RECTANGLE) | corners(4, 3, 0.5, 0), COMMAND(RDP_NO_OP),
        env | RGBA(2, 0, 0, 0));
    ASSERT_REDS(0, 0, 1, 1, 2);
    ASSERT_REDS(1, 0, 2, 2, 2);
}

TEST(a_color_that_comes_back_is_drawn_again) {
    const uint64_t prim = COMMAND(RDP_SET_PRIM_COLOR), rectangle = COMMAND(RDP_FILL_RECTANGLE);
    RUN(prim | RGBA(1, 0, 0, 0), rectangle | corners(2, 1, 0, 0));
    RUN(prim | RGBA(2, 0, 0, 0), rectangle | corners(1, 1, 0, 0), prim | RGBA(3, 0, 0, 0),
        rectangle | corners(2, 1, 1, 0));
    ASSERT_REDS(0, 2, 3);
    RUN(prim | RGBA(1, 0, 0, 0), rectangle | corners(2, 1, 0, 0));
    ASSERT_REDS(0, 1, 1);
}

TEST(the_second_cycle_takes_the_first_ones_result) {
    set_modes(TWO_CYCLES);
    combine(PRIM, ZERO, ENV, ZERO, 200, 128);
    set_second_combiner(COMBINED, ZERO, ENV, PRIM);
    draw_rectangle(0, 0, 1, 1);
    assert_int_equal(red(0, 0), 200 / 2 / 2 + 200);
}

TEST(one_cycle_takes_the_previous_pixels_result) {
    combine(ONE, ZERO, ENV, COMBINED, 0, 10);
    ASSERT_REDS(0, 10, 20, 30, 40);
    draw_rectangle(0, 1, 2, 2);
    ASSERT_REDS(1, 60, 70); // the uncovered pixel at the first span's end took 50
}

TEST(shade_steps_along_a_span_and_clamps) {
    set_combiner(ZERO, ZERO, ZERO, SHADE, SHADE);
    draw_ramps(4, (ramps){.red = {200 << 16, 25 << 16 | 0x8000}});
    ASSERT_REDS(0, 200, 225, 251, 255);
}

TEST(chroma_key_makes_alpha_of_the_distance_from_the_key) {
    // Red is keyed on 100, at scale 1, within 1/2. The others always match.
    RUN(COMMAND(RDP_SET_KEY_R) | FIELD(0x10, 16) | FIELD(100, 8) | 1, COMMAND(RDP_SET_KEY_GB) | FIELD(0xFFFFFF, 32));
    set_modes(CHROMA_KEY | ALPHA_TEST);
    set_color(RDP_SET_BLEND_COLOR, 120); // 256 - (128 + distance) must reach this
    assert_int_equal(combine(PRIM, KEY, KEY, ZERO, 107, 0), 107);
    assert_int_equal(combine(PRIM, KEY, KEY, ZERO, 109, 0), 107);
}

TEST(noise_has_eight_levels_and_follows_the_frame) {
    uint8_t first[WIDTH * HEIGHT * 4];
    set_combiner(NOISE, ZERO, ENV, PRIM, PRIM);
    set_color(RDP_SET_PRIM_COLOR, RGBA(48, 0, 0, 255));
    set_color(RDP_SET_ENV_COLOR, RGBA(128, 0, 0, 255));
    draw_rectangle(0, 0, WIDTH, HEIGHT);
    // Noise is -96 to 352 in steps of 64. Halved and raised by 48, that is 0 to 224.
    unsigned levels = 0;
    for (unsigned i = 0; i < WIDTH * HEIGHT; i++) {
        assert_int_equal(red(i, 0) % 32, 0);
        levels |= 1 << red(i, 0) / 32;
    }
    assert_int_equal(levels, 0xFF);
    glow64_rdram_read(rig.rdram, IMAGE, first, sizeof first);
    draw_rectangle(3, 1, WIDTH, HEIGHT);
    assert_memory_equal(first, rig.rdram->bytes + IMAGE, sizeof first);
    glow64_rdp_set_frame(rig.rdp, 1);
    draw_rectangle(0, 0, WIDTH, HEIGHT);
    assert_memory_not_equal(first, rig.rdram->bytes + IMAGE, sizeof first);
}

int run_combiner_tests(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(products_are_rounded_256ths),
        RIG_TEST(sums_clamp_up_to_383_and_then_turn_black),
        RIG_TEST(a_sum_that_wraps_is_counted_and_one_that_clamps_is_not),
        RIG_TEST(a_factor_of_one_from_the_first_cycle_is_negative_and_counted),
        RIG_TEST(a_triangle_without_shade_takes_it_from_its_first_word),
        RIG_TEST(without_sync_pipe_new_colors_reach_a_rectangles_last_pixels),
        RIG_TEST(a_pixel_that_is_not_written_still_takes_its_clock),
        RIG_TEST(a_color_that_comes_back_is_drawn_again),
        RIG_TEST(the_second_cycle_takes_the_first_ones_result),
        RIG_TEST(one_cycle_takes_the_previous_pixels_result),
        RIG_TEST(shade_steps_along_a_span_and_clamps),
        RIG_TEST(chroma_key_makes_alpha_of_the_distance_from_the_key),
        RIG_TEST(noise_has_eight_levels_and_follows_the_frame),
    };
    return cmocka_run_group_tests_name("rdp combiner", tests, NULL, NULL);
}
