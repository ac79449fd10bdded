#include "rig.h"

#define ADD (FORCE_BLEND | IMAGE_READ | BLEND(INPUT, INPUT_ALPHA, MEMORY, WHOLE))
#define ADD_AN_EIGHTH (FORCE_BLEND | IMAGE_READ | BLEND(INPUT, FOG_ALPHA, MEMORY, WHOLE))

static void draw_layers(uint64_t modes, uint32_t color, int layers) {
    set_modes(modes);
    set_color(RDP_SET_FOG_COLOR, 256 / 8);
    set_color(RDP_SET_PRIM_COLOR, color);
    for (int i = 0; i < layers; i++) draw_rectangle(0, 0, 4, 4);
}

TEST(an_add_takes_31_32nds_and_wraps) {
    clear_to(RGBA(63, 141, 170, 255));
    draw_layers(ADD, RGBA(171, 42, 226, 255), 1);
    assert_int_equal(rgb(0, 0), RGB(228, 181, 132)); // 165 + 63, 40 + 141, 218 + 170 - 256
}

TEST(fog_alpha_32_gives_an_eighth) {
    draw_layers(ADD_AN_EIGHTH, RGBA(171, 42, 226, 255), 1);
    assert_int_equal(rgb(0, 0), RGB(21, 5, 28));
}

TEST(the_eighth_ignores_transparency) {
    draw_layers(ADD_AN_EIGHTH, RGBA(171, 42, 226, 0), 1);
    assert_int_equal(rgb(0, 0), RGB(21, 5, 28));
}

TEST(the_ninth_white_layer_wraps) {
    draw_layers(ADD_AN_EIGHTH, 0xFFFFFFFF, 8);
    assert_int_equal(rgb(0, 0), RGB(248, 248, 248));
    assert_int_equal(glow64_rdp_take_wraps(rig.rdp).pixels, 0);
    draw_rectangle(1, 2, 4, 4);
    assert_int_equal(rgb(1, 2), RGB(23, 23, 23));
    glow64_wraps wraps = glow64_rdp_take_wraps(rig.rdp);
    assert_int_equal(wraps.pixels, 6);
    assert_true(wraps.left == 1 && wraps.top == 2 && wraps.right == 3 && wraps.bottom == 3);
    assert_int_equal(glow64_rdp_take_wraps(rig.rdp).pixels, 0);
}

TEST(each_layer_is_truncated_before_it_is_added) {
    draw_layers(ADD_AN_EIGHTH, RGBA(7, 7, 7, 255), 20);
    assert_int_equal(rgb(0, 0), 0);
}

TEST(dither_applies_to_32_bit_images_too) {
    draw_layers(ADD_AN_EIGHTH | SQUARE_DITHER, RGBA(171, 42, 226, 255), 1);
    assert_int_equal(rgb(0, 0), RGB(24, 8, 32)); // threshold 0
    assert_int_equal(rgb(1, 0), RGB(21, 5, 28)); // threshold 6
    assert_int_equal(rgb(0, 1), RGB(24, 8, 28)); // threshold 4
}

TEST(a_16_bit_image_keeps_five_bits_and_wraps_too) {
    set_image(RGBA16, IMAGE);
    draw_layers(ADD, RGBA(171, 42, 226, 255), 2);
    // 160 + 165 - 256, 40 + 40, 216 + 218 - 256
    assert_int_equal(pixel(0, 0), 69 / 8 << 11 | 80 / 8 << 6 | 178 / 8 << 1 | 1);
    assert_int_equal(rig.rdram->hidden[IMAGE / 2], 3);
}

TEST(transparency_leaves_opaque_pixels_alone) {
    const uint64_t mix = FORCE_BLEND | IMAGE_READ | BLEND(INPUT, INPUT_ALPHA, MEMORY, ONE_MINUS_A);
    draw_layers(mix, RGBA(64, 0, 0, 254), 1);
    assert_int_equal(red(0, 0), 62);
    draw_layers(mix, RGBA(64, 0, 0, 255), 1);
    assert_int_equal(red(0, 0), 64);
}

TEST(antialiasing_weighs_two_edges_by_coverage) {
    set_modes(ANTIALIAS);
    set_color(RDP_SET_PRIM_COLOR, RGBA(200, 0, 0, 255));
    draw_rectangle(0, 0, 1, 0.25); // 2 samples
    set_modes(ANTIALIAS | IMAGE_READ | COVERAGE_AS_ALPHA | BLEND(INPUT, INPUT_ALPHA, MEMORY, MEMORY_COVERAGE));
    set_color(RDP_SET_PRIM_COLOR, RGBA(60, 0, 0, 255));
    draw_rectangle(0, 0.25, 1, 1); // the other 6
    // Without a depth test the old surface counts as steep, and weighs one sample.
    assert_int_equal(red(0, 0), (6 * 60 + 200) / 7);
    assert_int_equal(samples(0, 0), 8);
}

TEST(the_first_of_two_cycles_sees_the_previous_pixels_memory) {
    glow64_rdram_write(rig.rdram, IMAGE, (uint8_t[12]){10, [4] = 20, [8] = 30}, 12);
    set_modes(TWO_CYCLES | IMAGE_READ | BLEND(INPUT, NO_ALPHA, MEMORY, WHOLE));
    draw_rectangle(0, 0, 4, 1);
    ASSERT_REDS(0, 0, 10, 20, 30);
}

TEST(the_alpha_test_passes_from_the_threshold_on) {
    set_color(RDP_SET_BLEND_COLOR, 100);
    draw_layers(ALPHA_TEST, RGBA(1, 0, 0, 100), 1);
    draw_layers(ALPHA_TEST, RGBA(2, 0, 0, 99), 1);
    assert_int_equal(red(0, 0), 1);
}

int run_blender_tests(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(an_add_takes_31_32nds_and_wraps),
        RIG_TEST(fog_alpha_32_gives_an_eighth),
        RIG_TEST(the_eighth_ignores_transparency),
        RIG_TEST(the_ninth_white_layer_wraps),
        RIG_TEST(each_layer_is_truncated_before_it_is_added),
        RIG_TEST(dither_applies_to_32_bit_images_too),
        RIG_TEST(a_16_bit_image_keeps_five_bits_and_wraps_too),
        RIG_TEST(transparency_leaves_opaque_pixels_alone),
        RIG_TEST(antialiasing_weighs_two_edges_by_coverage),
        RIG_TEST(the_first_of_two_cycles_sees_the_previous_pixels_memory),
        RIG_TEST(the_alpha_test_passes_from_the_threshold_on),
    };
    return cmocka_run_group_tests_name("rdp blender", tests, NULL, NULL);
}
