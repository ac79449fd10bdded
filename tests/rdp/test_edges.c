#include "rig.h"

TEST(a_rectangle_leaves_out_its_right_and_bottom_edges) {
    draw_rectangle(1, 0, 3, 1);
    ASSERT_REDS(0, 0, 255, 255, 0);
    ASSERT_REDS(1, 0, 0, 0, 0);
}

TEST(fill_mode_includes_them) {
    set_modes(FILL);
    set_color(RDP_SET_FILL_COLOR, 0x09000000);
    draw_rectangle(1, 0, 3, 1);
    ASSERT_REDS(1, 0, 9, 9, 9, 0);
    ASSERT_REDS(2, 0, 0, 0, 0, 0);
}

TEST(the_fill_colour_repeats_over_narrow_pixels) {
    set_image(I8, IMAGE);
    clear_to(0x11223344);
    assert_memory_equal(rig.rdram->bytes + IMAGE + 2, ((uint8_t[]){0x33, 0x44, 0x11, 0x22}), 4);
    set_image(RGBA16, IMAGE);
    clear_to(0x12355678);
    assert_true(pixel(4, 1) == 0x1235 && pixel(5, 1) == 0x5678);
    assert_memory_equal(rig.rdram->hidden + IMAGE / 2, ((uint8_t[]){3, 0}), 2);
}

TEST(coverage_counts_eight_samples) {
    set_modes(ANTIALIAS);
    draw_rectangle(0.5, 0, 2.25, 1.5);
    assert_true(samples(0, 0) == 4 && samples(1, 0) == 8 && samples(2, 0) == 2);
    assert_true(samples(0, 1) == 2 && samples(1, 1) == 4 && samples(2, 1) == 1);
}

TEST(without_antialiasing_the_top_left_sample_decides) {
    draw_rectangle(0.25, 0, 2.25, 1);
    ASSERT_REDS(0, 0, 255, 255, 0);
}

TEST(a_triangle_follows_its_slopes) {
    // Its left edge is upright at 0, and its right edge goes from 1 to 5 over rows 0 to 2.
    RUN(COMMAND(RDP_TRIANGLE) | BIT(55) | FIELD(8, 32) | FIELD(8, 16), 0, 0, FIELD(1, 48) | FIELD(2, 16));
    ASSERT_REDS(0, 255, 0, 0, 0);
    ASSERT_REDS(1, 255, 255, 255, 0);
    ASSERT_REDS(2, 0, 0, 0, 0);
}

TEST(the_scissor_cuts_and_interlaces) {
    RUN(COMMAND(RDP_SET_SCISSOR) | corners(1, 1, 3, 5) | BIT(25) | BIT(24));
    draw_rectangle(0, 0, WIDTH, HEIGHT);
    for (unsigned y = 0; y < HEIGHT; y++) {
        uint8_t inside = y == 1 || y == 3 ? 255 : 0;
        ASSERT_REDS(y, 0, inside, inside, 0);
    }
}

int run_edge_tests(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_rectangle_leaves_out_its_right_and_bottom_edges),
        RIG_TEST(fill_mode_includes_them),
        RIG_TEST(the_fill_colour_repeats_over_narrow_pixels),
        RIG_TEST(coverage_counts_eight_samples),
        RIG_TEST(without_antialiasing_the_top_left_sample_decides),
        RIG_TEST(a_triangle_follows_its_slopes),
        RIG_TEST(the_scissor_cuts_and_interlaces),
    };
    return cmocka_run_group_tests_name("rdp edge", tests, NULL, NULL);
}
