#include "rig.h"

enum { S_MIRROR = 1 << 8, S_MASK_2 = 2 << 4, S_HALVE = 1, S_DOUBLE = 15 };
static const uint8_t steps[8] = {10, 20, 30, 40, 50, 60, 70, 80};

// The first texel's colour, and its alpha as a grey.
static uint32_t first_texel(unsigned format, const uint8_t *bytes) {
    uint8_t row[32] = {bytes[0], bytes[1], bytes[2], bytes[3]};
    load_texture(format, 8, 1, row, 0);
    draw_texels(1, 0, 0, 1);
    uint32_t color = rgb(0, 0);
    set_combiner(ONE, ZERO, 8, ZERO, TEXEL0);
    draw_texels(1, 0, 0, 1);
    return color << 8 | red(0, 0);
}

TEST(each_format_widens_to_eight_bits) {
    const uint8_t bytes[] = {0xB8, 0x47, 0x56, 0x21};
    assert_int_equal(first_texel(RGBA16, bytes), 0xBD0818FF); // 10111 00001 00011 1
    assert_int_equal(first_texel(RGBA32, bytes), 0xB8475621);
    assert_int_equal(first_texel(IA16, bytes), 0xB8B8B847);
    assert_int_equal(first_texel(IA8, bytes), 0xBBBBBB88);
    assert_int_equal(first_texel(IA4, bytes), 0xB6B6B6FF); // 101 1
    assert_int_equal(first_texel(I8, bytes), 0xB8B8B8B8);
    assert_int_equal(first_texel(I4, bytes), 0xBBBBBBBB);
}

TEST(a_palette_is_looked_up_in_the_upper_half_of_tmem) {
    glow64_rdram_write(rig.rdram, TEXTURE, (uint8_t[]){0xF8, 0x01, 0x07, 0xC1}, 4);
    RUN(COMMAND(RDP_SET_TEXTURE_IMAGE) | FIELD(RGBA16, 51) | TEXTURE, COMMAND(RDP_SET_TILE) | FIELD(256 + 16, 32),
        COMMAND(RDP_LOAD_TLUT) | corners(0, 0, 1, 0));
    load_texture(CI4, 16, 1, (uint8_t[8]){0x10}, 1 << 20); // the second set of 16
    set_modes(PALETTE);
    draw_texels(2, 0, 0, 1);
    assert_true(rgb(0, 0) == 0x00FF00 && rgb(1, 0) == 0xFF0000);
}

TEST(yuv_pairs_share_their_chroma) {
    // K0 is (2 * 64 + 1) / 256, so red is Y + V / 2.
    RUN(COMMAND(RDP_SET_CONVERT) | FIELD(64, 45));
    load_texture(YUV16, 8, 1, (uint8_t[16]){128, 100, 128 + 40, 150}, 0);
    set_modes(CONVERT_YUV);
    draw_texels(2, 0, 0, 1);
    assert_true(rgb(0, 0) == RGB(120, 100, 100) && rgb(1, 0) == RGB(170, 150, 150));
}

static void draw_steps(uint32_t tile_bits, double s) {
    load_texture(I8, 8, 1, steps, tile_bits);
    draw_texels(8, s, 0, 1);
}

TEST(coordinates_clamp_wrap_mirror_and_shift) {
    draw_steps(0, -2);
    ASSERT_REDS(0, 10, 10, 10, 20);
    draw_steps(0, 6);
    ASSERT_REDS(0, 70, 80, 80, 80);
    draw_steps(S_MASK_2, 0);
    ASSERT_REDS(0, 10, 20, 30, 40, 10, 20, 30, 40);
    draw_steps(S_MASK_2 | S_MIRROR, 0);
    ASSERT_REDS(0, 10, 20, 30, 40, 40, 30, 20, 10);
    draw_steps(S_HALVE, 0);
    ASSERT_REDS(0, 10, 10, 20, 20);
    draw_steps(S_DOUBLE, 0);
    ASSERT_REDS(0, 10, 30, 50, 70);
}

TEST(the_filter_takes_three_texels_and_the_median_four) {
    load_texture(I8, 8, 2, (uint8_t[16]){0, 40, [8] = 80, 200}, 0);
    set_modes(BILINEAR);
    draw_texels(3, 0.25, 0.5, 0.25);
    // 0 + 40/4 + 80/2, then from the other corner 200 - 120/2 - 160/2 and 200 - 120/4 - 160/2.
    ASSERT_REDS(0, 50, 60, 90);
    set_modes(BILINEAR | MEDIAN);
    draw_texels(3, 0.25, 0.5, 0.25);
    ASSERT_REDS(0, 50, 80, 90);
}

TEST(load_block_swaps_the_rows_that_its_step_calls_odd) {
    load_texture(I8, 8, 2, (uint8_t[16]){[8] = 1, 2, 3, 4, 5, 6, 7, 8}, 0);
    for (uint64_t step = 0; step <= 0x800; step += 0x800) {
        RUN(COMMAND(RDP_SET_TILE) | FIELD(I8, 51) | FIELD(7, 24),
            COMMAND(RDP_LOAD_BLOCK) | FIELD(7, 24) | FIELD(15, 12) | step);
        draw_texels(8, 0, 1, 1);
        if (step)
            ASSERT_REDS(0, 1, 2, 3, 4, 5, 6, 7, 8);
        else
            ASSERT_REDS(0, 5, 6, 7, 8, 1, 2, 3, 4);
    }
}

TEST(perspective_divides_by_w) {
    load_texture(I8, 8, 1, steps, 0);
    set_modes(PERSPECTIVE);
    draw_ramps(4, (ramps){.s = {0, 32 << 16}, .w = {0x4000 << 16, 0}}); // w is a half
    ASSERT_REDS(0, 10, 30, 50, 70);
}

TEST(the_level_of_detail_picks_a_tile_and_a_fraction) {
    load_texture(I8, 8, 2, (uint8_t[16]){1, [12] = 2}, 0);
    RUN(COMMAND(RDP_SET_TILE) | FIELD(I8, 51) | FIELD(1, 32) | FIELD(1, 24));
    set_modes(MIPMAP);
    draw_ramps(1, (ramps){.s = {0, 48 << 16}, .max_level = 2});
    assert_int_equal(red(0, 0), 1);
    draw_ramps(1, (ramps){.s = {0, 64 << 16}, .max_level = 2});
    assert_int_equal(red(0, 0), 2);
    set_combiner(ONE, ZERO, LOD_FRACTION, ZERO, PRIM);
    draw_ramps(1, (ramps){.s = {0, 80 << 16}, .max_level = 2});
    assert_int_equal(red(0, 0), 64); // 2.5 texels a pixel is a quarter of the way from 2 to 4
}

TEST(texel1_in_one_cycle_is_the_next_pixels_texel) {
    load_texture(I8, 8, 1, steps, 0);
    set_combiner(ZERO, ZERO, ZERO, TEXEL1, TEXEL1);
    draw_texels(3, 0, 0, 1);
    ASSERT_REDS(0, 20, 30, 40);
}

TEST(copy_mode_moves_words_and_drops_transparent_ones) {
    set_image(RGBA16, IMAGE);
    clear_to(0x77777777);
    load_texture(RGBA16, 4, 1, (uint8_t[]){0x11, 0x11, 0x22, 0x22, 0x33, 0x33, 0x45, 0x45}, 0);
    set_modes(COPY | ALPHA_TEST);
    draw_texels(3, 0, 0, 4);
    assert_memory_equal(rig.rdram->bytes + IMAGE, ((uint8_t[]){0x11, 0x11, 0x77, 0x77, 0x33, 0x33, 0x45, 0x45, 0x77}),
                        9);
}

int run_texture_tests(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_format_widens_to_eight_bits),
        RIG_TEST(a_palette_is_looked_up_in_the_upper_half_of_tmem),
        RIG_TEST(yuv_pairs_share_their_chroma),
        RIG_TEST(coordinates_clamp_wrap_mirror_and_shift),
        RIG_TEST(the_filter_takes_three_texels_and_the_median_four),
        RIG_TEST(load_block_swaps_the_rows_that_its_step_calls_odd),
        RIG_TEST(perspective_divides_by_w),
        RIG_TEST(the_level_of_detail_picks_a_tile_and_a_fraction),
        RIG_TEST(texel1_in_one_cycle_is_the_next_pixels_texel),
        RIG_TEST(copy_mode_moves_words_and_drops_transparent_ones),
    };
    return cmocka_run_group_tests_name("rdp texture", tests, NULL, NULL);
}
