// Rectangles, uploads and attachments, on pixels that can be worked out by hand.
#include "rig.h"

// Which texel of a numbered texture a pixel holds.
static int texel_at(const surface_t *target, int x, int y) {
    rspq_wait();
    return pixel16(target, x, y) >> 1;
}

PROGRAM(rectangles_cover_the_same_pixels_in_every_mode) {
    surface_t texture = numbered_texture(8, 8);
    for (int copy = 0; copy < 2; copy++) {
        surface_t *target = attach_new(FMT_RGBA16);
        if (copy) rdpq_set_mode_copy(false);
        rdpq_tex_upload(TILE0, &texture, NULL);
        rdpq_texture_rectangle(TILE0, -2, -1, 5, 4, 0, 0);
        CHECK(texel_at(target, 0, 0) == 1 * 8 + 2 && texel_at(target, 4, 3) == 4 * 8 + 6);
        CHECK(pixel16(target, 5, 3) == 0 && pixel16(target, 4, 4) == 0);
    }
}

PROGRAM(rectangles_mirror_scale_and_transpose) {
    surface_t texture = numbered_texture(8, 8), *target = attach_new(FMT_RGBA16);
    rdpq_tex_upload(TILE0, &texture, NULL);
    rdpq_texture_rectangle(TILE0, 7, 0, -1, 1, 0, 0);
    CHECK(texel_at(target, 7, 0) == 0 && texel_at(target, 0, 0) == 7);
    rdpq_texture_rectangle_scaled(TILE0, 0, 0, 16, 4, 0, 0, 8, 8);
    CHECK(texel_at(target, 7, 3) == 6 * 8 + 3);
    rdpq_texture_rectangle_flip_raw(TILE0, 0, 0, 8, 8, 0, 0, 1, 1);
    CHECK(texel_at(target, 5, 2) == 5 * 8 + 2);
}

PROGRAM(a_texture_repeats_mirrors_and_then_clamps) {
    surface_t texture = numbered_texture(4, 2), *target = attach_new(FMT_RGBA16);
    rdpq_tex_upload(TILE0, &texture, &(rdpq_texparms_t){.s = {.translate = 1, .repeats = 3, .mirror = true}});
    rdpq_texture_rectangle(TILE0, 0, 0, SIZE, 1, 0, 0);
    static const int expected[SIZE] = {0, 0, 1, 2, 3, 3, 2, 1, 0, 0, 1, 2, 3, 3, 3, 3};
    for (int x = 0; x < SIZE; x++) CHECK(texel_at(target, x, 0) == expected[x]);
}

PROGRAM(textures_share_tmem_and_can_be_reused) {
    surface_t first = numbered_texture(8, 2), second = numbered_texture(8, 8), *target = attach_new(FMT_RGBA16);
    rdpq_tex_multi_begin();
    CHECK(rdpq_tex_upload(TILE0, &first, NULL) == 32);
    rdpq_tex_upload(TILE1, &second, NULL);
    rdpq_tex_reuse_sub(TILE5, &(rdpq_texparms_t){0}, 4, 2, 8, 4);
    rdpq_tex_multi_end();
    CHECK((latest_command(RDPQ_CMD_SET_TILE) >> 32 & 511) == (32 + 2 * 16 + 8) / 8);
    rdpq_texture_rectangle(TILE5, 0, 0, 4, 2, 0, 0);
    CHECK(texel_at(target, 1, 1) == 3 * 8 + 5);
}

// With 11 words to a row, Load Block's count of rows goes wrong after 20.
PROGRAM(a_block_load_is_used_only_while_it_is_exact) {
    surface_t texture = numbered_texture(44, 40), *target = attach_new(FMT_RGBA16);
    rdpq_tex_upload_sub(TILE0, &texture, NULL, 0, 0, 44, 20);
    CHECK(count_commands(RDPQ_CMD_LOAD_BLOCK) == 1);
    rdpq_tex_upload(TILE0, &texture, NULL);
    CHECK(count_commands(RDPQ_CMD_LOAD_BLOCK) == 1);
    rdpq_texture_rectangle(TILE0, 0, 0, 1, 1, 43, 39);
    CHECK(texel_at(target, 0, 0) == 44 * 40 - 1);
}

PROGRAM(four_bit_textures_use_their_palette_bank) {
    static _Alignas(8) uint16_t colors[2] = {RED16, BLUE16};
    static _Alignas(8) uint8_t indices[8] = {0x00, 0x10};
    surface_t texture = surface_make(indices, FMT_CI4, 5, 1, 8), *target = attach_new(FMT_RGBA16);
    rdpq_mode_tlut(TLUT_RGBA16);
    rdpq_tex_upload_tlut(colors, 3 * 16, 2);
    rdpq_tex_upload(TILE0, &texture, &(rdpq_texparms_t){.palette = 3});
    rdpq_texture_rectangle(TILE0, 0, 0, 5, 1, 0, 0);
    rspq_wait();
    CHECK(pixel16(target, 1, 0) == RED16 && pixel16(target, 2, 0) == BLUE16);
}

PROGRAM(a_placeholder_is_looked_up_when_its_block_runs) {
    surface_t texture = numbered_texture(8, 16), *target = attach_new(FMT_RGBA16);
    surface_t placeholder = surface_make_placeholder_linear(2, FMT_RGBA16, 8, 8);
    rspq_block_begin();
    rdpq_tex_blit(&placeholder, 0, 0, NULL);
    rspq_block_t *block = rspq_block_end();
    for (int half = 0; half < 2; half++) {
        rdpq_set_lookup_address(2, (uint16_t *)texture.buffer + 64 * half);
        rspq_block_run(block);
        CHECK(texel_at(target, 1, 0) == 64 * half + 1);
    }
}

PROGRAM(raw_commands_take_physical_addresses) {
    static _Alignas(64) uint16_t pixels[8 * 4];
    uint64_t commands[] = {
        (uint64_t)RDPQ_CMD_SET_COLOR_IMAGE << 56 | (uint64_t)FMT_RGBA16 << 51 | 7ULL << 32 | PhysicalAddr(pixels),
        (uint64_t)RDPQ_CMD_SET_SCISSOR << 56 | 31 << 12 | 16,
        (uint64_t)RDPQ_CMD_SET_OTHER_MODES << 56 | SOM_CYCLE_FILL,
        (uint64_t)RDPQ_CMD_SET_FILL_COLOR << 56 | (uint32_t)RED16 << 16 | BLUE16,
        (uint64_t)RDPQ_CMD_FILL_RECTANGLE << 56 | 28ULL << 44 | 12ULL << 32,
    };
    rdpq_init();
    rdpq_exec(commands, sizeof commands);
    surface_t *target = attach_new(FMT_RGBA16);
    rdpq_set_texture_image_raw(0, PhysicalAddr(pixels) + 3 * 16, FMT_RGBA16, 8, 1);
    rdpq_set_tile(TILE0, FMT_RGBA16, 0, 16, NULL);
    rdpq_load_tile(TILE0, 0, 0, 8, 1);
    rdpq_texture_rectangle(TILE0, 0, 0, 8, 1, 0, 0);
    rspq_wait();
    CHECK(pixels[30] == RED16 && pixels[31] == BLUE16 && pixel16(target, 7, 0) == BLUE16);
}

PROGRAM(attachments_nest_and_clear_their_depth) {
    surface_t *outer = attach_new(FMT_RGBA16);
    surface_t color = surface_alloc(FMT_RGBA32, 8, 8), depth = surface_alloc(FMT_RGBA16, 8, 8);
    rdpq_attach_clear(&color, &depth);
    rdpq_mode_combiner(RDPQ_COMBINER_FLAT);
    rdpq_mode_zbuf(true, true);
    rdpq_mode_zoverride(true, 0.25f, 0);
    rdpq_fill_rectangle(0, 0, 1, 1);
    rdpq_detach();
    CHECK(rdpq_get_attached() == outer);
    rdpq_clear(RED);
    rdpq_detach_wait();
    CHECK(!rdpq_is_attached() && pixel16(outer, SIZE - 1, SIZE - 1) == RED16 && pixel32(&color, 7, 7) == 0xFF);
    CHECK(pixel16(&depth, 1, 0) == ZBUF_MAX && pixel16(&depth, 0, 0) == ZBUF_VAL(0.25f));
}

PROGRAM(more_work_than_the_queue_holds_is_all_drawn) {
    surface_t *target = attach_new(FMT_RGBA32);
    rdpq_set_mode_fill(RED);
    for (uint32_t i = 1; i <= 1 << 16; i++) {
        rdpq_set_fill_color(color_from_packed32(i));
        rdpq_fill_rectangle(i >> 13, 0, (i >> 13) + 1, 1);
    }
    rspq_wait();
    for (uint32_t x = 0; x < 8; x++) CHECK(pixel32(target, x, 0) == ((x + 1) << 13) - 1);
}

FAILING_PROGRAM(an_upload_must_fit, "A rectangle of size 64x64 format FMT_RGBA16 is too big to fit in TMEM") {
    surface_t texture = numbered_texture(64, 64);
    attach_new(FMT_RGBA16);
    rdpq_tex_upload(TILE0, &texture, NULL);
}

FAILING_PROGRAM(a_repeated_texture_needs_a_power_of_two, "on T axis allowed only with Y dimension (6 tx)") {
    surface_t texture = numbered_texture(8, 6);
    attach_new(FMT_RGBA16);
    rdpq_tex_upload(TILE0, &texture, &(rdpq_texparms_t){.t.repeats = 2});
}

FAILING_PROGRAM(a_target_must_be_aligned, "not aligned to 64 bytes") {
    surface_t part = surface_make_sub(attach_new(FMT_RGBA16), 4, 0, 8, 8);
    rdpq_attach(&part, NULL);
}

FAILING_PROGRAM(a_target_must_have_a_format_that_the_rdp_writes, "not supported as color image: FMT_IA16") {
    attach_new(FMT_IA16);
}

FAILING_PROGRAM(a_masked_address_is_refused, "not a whole result of PhysicalAddr") {
    rdpq_set_z_image_raw(0, PhysicalAddr(attach_new(FMT_RGBA16)->buffer) & 0xFFFFFF);
}

int test_drawing(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rectangles_cover_the_same_pixels_in_every_mode),
        cmocka_unit_test(rectangles_mirror_scale_and_transpose),
        cmocka_unit_test(a_texture_repeats_mirrors_and_then_clamps),
        cmocka_unit_test(textures_share_tmem_and_can_be_reused),
        cmocka_unit_test(a_block_load_is_used_only_while_it_is_exact),
        cmocka_unit_test(four_bit_textures_use_their_palette_bank),
        cmocka_unit_test(a_placeholder_is_looked_up_when_its_block_runs),
        cmocka_unit_test(raw_commands_take_physical_addresses),
        cmocka_unit_test(attachments_nest_and_clear_their_depth),
        cmocka_unit_test(more_work_than_the_queue_holds_is_all_drawn),
        cmocka_unit_test(an_upload_must_fit),
        cmocka_unit_test(a_repeated_texture_needs_a_power_of_two),
        cmocka_unit_test(a_target_must_be_aligned),
        cmocka_unit_test(a_target_must_have_a_format_that_the_rdp_writes),
        cmocka_unit_test(a_masked_address_is_refused),
    };
    return cmocka_run_group_tests_name("drawing", tests, NULL, NULL);
}
