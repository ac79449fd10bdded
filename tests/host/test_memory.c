// Byte order, hidden bits and races: the boundary between a program's memory and RDRAM.
#include "rig.h"

#include "base/bits.h"

// Byte order

PROGRAM(pixels_are_native_integers_and_big_endian_in_rdram) {
    surface_t *narrow = attach_new(FMT_RGBA16);
    rdpq_clear(RED);
    CHECK(load_be16(last.rdram->bytes + (uint32_t)latest_command(RDPQ_CMD_SET_COLOR_IMAGE)) == RED16);
    CHECK(pixel16(narrow, 0, 0) == RED16 && pixel16(narrow, SIZE - 1, SIZE - 1) == RED16);

    surface_t *wide = attach_new(FMT_RGBA32);
    rdpq_clear(RGBA32(0x12, 0x34, 0x56, 0x78));
    CHECK(last.rdram->bytes[(uint32_t)latest_command(RDPQ_CMD_SET_COLOR_IMAGE)] == 0x12);
    CHECK(pixel32(wide, 5, 7) == 0x12345678);
}

PROGRAM(a_programs_own_arrays_serve_as_texture_palette_and_target) {
    // Neighbours, so that loading 256 colours of the short palette reads the indices too.
    static _Alignas(64) struct {
        uint16_t target[SIZE * SIZE], palette[4];
        uint8_t indices[8 * 64];
    } own = {.palette = {0, RED16, BLUE16}, .indices = {1, 2}};
    surface_t target = surface_make_linear(own.target, FMT_RGBA16, SIZE, SIZE);
    surface_t texture = surface_make_linear(own.indices, FMT_CI8, 8, 1);
    rdpq_init();
    rdpq_attach(&target, NULL);
    rdpq_set_mode_standard();
    rdpq_mode_tlut(TLUT_RGBA16);
    rdpq_tex_upload_tlut(own.palette, 0, 256);
    rdpq_tex_blit(&texture, 0, 0, NULL);
    rdpq_detach_wait();
    CHECK(own.target[0] == RED16 && own.target[1] == BLUE16);
}

PROGRAM(parts_of_an_array_that_were_drawn_apart_join_up) {
    static _Alignas(64) uint16_t pixels[SIZE * SIZE];
    surface_t all = surface_make_linear(pixels, FMT_RGBA16, SIZE, SIZE);
    rdpq_init();
    for (int half = 0; half < 2; half++) {
        surface_t part = surface_make_sub(&all, 0, half * SIZE / 2, SIZE, SIZE / 2);
        rdpq_attach(&part, NULL);
        rdpq_clear(half ? BLUE : RED);
        rdpq_detach();
    }
    surface_t *target = attach_new(FMT_RGBA16);
    rdpq_tex_blit(&all, 0, 0, NULL);
    rspq_wait();
    CHECK(pixel16(target, 3, 0) == RED16 && pixel16(target, 3, SIZE - 1) == BLUE16);
}

PROGRAM(the_rdp_sees_the_consoles_bytes_under_another_format) {
    surface_t wide = surface_alloc(FMT_RGBA32, 4, 1), as_bytes = surface_make_linear(wide.buffer, FMT_I8, 16, 1);
    *(uint32_t *)wide.buffer = 0xFF000000;
    surface_t *target = attach_new(FMT_RGBA16);
    rdpq_tex_blit(&as_bytes, 0, 0, NULL);
    rspq_wait();
    CHECK(pixel16(target, 0, 0) == 0xFFFF && pixel16(target, 3, 0) == 0x0001);
}

PROGRAM(memory_is_read_in_the_format_that_last_drew_it) {
    surface_t *wide = attach_new(FMT_RGBA32), narrow = surface_make_linear(wide->buffer, FMT_RGBA16, SIZE, SIZE);
    rdpq_clear(RED);
    rdpq_attach(&narrow, NULL);
    rdpq_set_mode_fill(RED);
    rdpq_set_fill_color_stripes(RED, BLUE);
    rdpq_fill_rectangle(0, 0, SIZE, SIZE);
    rspq_wait();
    CHECK(pixel16(&narrow, 0, 0) == RED16 && pixel16(&narrow, 1, 0) == BLUE16);
}

PROGRAM(an_array_that_was_drawn_on_can_start_a_new_life) {
    static _Alignas(64) union {
        uint32_t wide[SIZE * SIZE];
        uint16_t narrow[2];
    } arena;
    surface_t before = surface_make_linear(&arena, FMT_RGBA32, SIZE, SIZE);
    surface_t *target = attach_new(FMT_RGBA16), after = surface_make_linear(&arena, FMT_RGBA16, 4, 1);
    rdpq_attach_clear(&before, NULL);
    rdpq_detach_wait();
    arena.narrow[0] = RED16, arena.narrow[1] = BLUE16;
    rdpq_tex_blit(&after, 0, 0, NULL);
    rspq_wait();
    CHECK(pixel16(target, 0, 0) == RED16 && pixel16(target, 1, 0) == BLUE16);
}

PROGRAM(only_pixels_that_the_program_changed_lose_their_coverage) {
    surface_t *target = attach_new(FMT_RGBA16);
    rdpq_set_combiner_raw(RDPQ_COMBINER_FLAT);
    rdpq_set_other_modes_raw(SOM_RGBDITHER_NONE | SOM_ALPHADITHER_NONE | SOM_AA_ENABLE);
    rdpq_fill_rectangle(0, 0.25f, SIZE, 1.25f); // 6 samples of 8: the lowest bit is 1, and the hidden ones are 1
    const uint8_t *hidden = last.rdram->hidden + (uint32_t)latest_command(RDPQ_CMD_SET_COLOR_IMAGE) / 2;
    CHECK(hidden[2] == 1 && hidden[3] == 1 && hidden[4] == 1);

    ((uint16_t *)target->buffer)[3] = RED16;
    rdpq_fill_rectangle(0, 8, 1, 9);
    rspq_wait();
    CHECK(hidden[2] == 1 && hidden[3] == 3 && hidden[4] == 1);
}

static int draw_with_the_cpu(void) {
    open_display(2);
    surface_t *screen = display_get();
    graphics_fill_screen(screen, graphics_make_color(0, 0, 255, 255));
    display_show(screen);
    return 0;
}

TEST(the_screen_shows_what_the_cpu_drew) {
    run_ok(draw_with_the_cpu);
    assert_int_equal(last.corner[0], BLUE16);
}

PROGRAM(freed_images_make_room_for_new_ones) {
    rdpq_init();
    for (int i = 0; i < 6; i++) {
        surface_t large = surface_alloc(FMT_RGBA32, 1000, 1000);
        rdpq_attach(&large, NULL);
        rdpq_set_mode_fill(RED);
        rdpq_fill_rectangle(i, 0, i + 1, 1);
        rdpq_detach_wait();
        CHECK(pixel32(&large, i, 0) == 0xFF0000FF && (i == 0 || pixel32(&large, i - 1, 0) == 0));
        surface_free(&large);
    }
}

PROGRAM(draws_under_changing_scissors_meet_the_cpus_pixels) {
    rdpq_init();
    surface_t target = surface_alloc(FMT_RGBA32, 32, 32);
    for (int scissors = 1; scissors <= 3; scissors++) {
        memset(target.buffer, scissors, (size_t)32 * target.stride);
        rdpq_attach(&target, NULL);
        rdpq_set_mode_standard();
        rdpq_mode_combiner(RDPQ_COMBINER_FLAT);
        rdpq_mode_blender(RDPQ_BLENDER_ADDITIVE);
        rdpq_set_prim_color(RGBA32(64, 0, 0, 132));
        for (int i = 0; i < scissors; i++) {
            rdpq_set_scissor(20 - 8 * i, 20 - 8 * i, 24 - 8 * i, 24 - 8 * i);
            rdpq_fill_rectangle(0, 0, 32, 32);
        }
        rdpq_detach_wait();
        for (int i = 0; i < 32; i++) {
            bool drawn = i % 8 >= 4 && i < 24 && i >= 28 - 8 * scissors;
            CHECK(pixel32(&target, i, i) >> 24 == (drawn ? 32U : 0U) + scissors);
        }
    }
}

FAILING_PROGRAM(images_must_fit_in_the_console, "8 MiB") {
    for (int i = 0; i < 3; i++) surface_alloc(FMT_RGBA32, 1000, 1000);
}

FAILING_PROGRAM(drawing_below_a_surface_is_refused, "the scissor is larger than the surface") {
    attach_new(FMT_RGBA16);
    rdpq_set_scissor(0, 0, SIZE, 2 * SIZE);
    rdpq_fill_rectangle(0, 0, SIZE, SIZE); // harmless
    rspq_wait();
    rdpq_fill_rectangle(0, 0, SIZE, SIZE + 1);
}

// Races

static surface_t queue_a_blit(void) {
    surface_t texture = numbered_texture(8, 8);
    attach_new(FMT_RGBA16);
    rdpq_tex_blit(&texture, 0, 0, NULL);
    return texture;
}

PROGRAM(results_arrive_only_at_a_wait) {
    surface_t *target = attach_new(FMT_RGBA16);
    rdpq_clear(RED);
    rdpq_detach();
    CHECK(pixel16(target, 0, 0) == 0);
    rspq_wait();
    CHECK(pixel16(target, 0, 0) == RED16);
}

FAILING_PROGRAM(changing_a_queued_texture_is_a_race,
                "race: the program changed an image (128 bytes) that queued work reads") {
    ((uint16_t *)queue_a_blit().buffer)[63] = 0;
    rspq_wait();
}

FAILING_PROGRAM(a_change_that_is_undone_is_still_a_race, "race") {
    surface_t texture = queue_a_blit();
    *(uint16_t *)texture.buffer ^= 2;
    rdpq_tex_blit(&texture, 8, 0, NULL);
    *(uint16_t *)texture.buffer ^= 2;
    rspq_wait();
}

FAILING_PROGRAM(changing_a_queued_target_is_a_race, "that queued work draws on") {
    surface_t *target = attach_new(FMT_RGBA32);
    rdpq_clear(RED);
    graphics_draw_pixel(target, 1, 1, 1);
    rspq_wait();
}

FAILING_PROGRAM(freeing_a_queued_surface_is_a_race, "race: the program freed an image") {
    surface_t texture = queue_a_blit();
    surface_free(&texture);
}

FAILING_PROGRAM(freeing_a_queued_palette_is_a_race, "race: the program freed an image") {
    uint16_t *palette = calloc(16, sizeof *palette);
    rdpq_init();
    rdpq_tex_upload_tlut(palette, 0, 16);
    free(palette);
}

FAILING_PROGRAM(freeing_a_queued_block_is_a_race, "race: the program freed a block") {
    attach_new(FMT_RGBA16);
    rspq_block_begin();
    rdpq_fill_rectangle(0, 0, 1, 1);
    rspq_block_t *block = rspq_block_end();
    rspq_block_run(block);
    rspq_block_free(block);
}

FAILING_PROGRAM(showing_a_queued_surface_is_a_race, "race: display_show") {
    open_display(2);
    surface_t *screen = display_get();
    rdpq_attach_clear(screen, NULL);
    rdpq_detach();
    display_show(screen);
}

FAILING_PROGRAM(a_syncpoint_does_not_wait_for_the_rdp, "race") {
    surface_t texture = queue_a_blit();
    rspq_syncpoint_wait(rspq_syncpoint_new());
    surface_free(&texture);
}

PROGRAM(a_syncpoint_after_a_fence_does) {
    surface_t texture = queue_a_blit();
    rdpq_fence();
    rspq_syncpoint_wait(rspq_syncpoint_new());
    surface_free(&texture);
}

static void free_surface(void *surface) { surface_free(surface); }

PROGRAM(a_callback_may_free_what_was_drawn) {
    surface_t texture = queue_a_blit();
    rdpq_detach_cb(free_surface, &texture);
    CHECK(!texture.buffer);
}

PROGRAM(another_part_of_a_queued_texture_may_change) {
    surface_t atlas = numbered_texture(16, 8), *target = attach_new(FMT_RGBA16);
    rdpq_tex_blit(&atlas, 0, 0, &(rdpq_blitparms_t){.width = 8});
    ((uint16_t *)atlas.buffer)[8] = RED16;
    rdpq_tex_blit(&atlas, 8, 0, &(rdpq_blitparms_t){.s0 = 8, .width = 8});
    rspq_wait();
    CHECK(pixel16(target, 8, 0) == RED16);
}

static uint32_t buffers;
static bool change_before_display_get;

static int animate_a_texture(void) {
    open_display(buffers);
    surface_t texture = numbered_texture(8, 8);
    for (uint16_t value = 1;; value += 2) {
        if (change_before_display_get) *(uint16_t *)texture.buffer = value;
        rdpq_attach(display_get(), NULL);
        *(uint16_t *)texture.buffer = value;
        rdpq_set_mode_standard();
        rdpq_tex_blit(&texture, 0, 0, NULL);
        rdpq_detach_show();
    }
    return 0;
}

TEST(display_get_says_how_much_of_the_previous_frame_is_over) {
    buffers = 2, change_before_display_get = false;
    run_ok(animate_a_texture);
    assert_string_equal(last.log, "");
    assert_int_equal(last.corner[3], 7);

    buffers = 3;
    run_ok(animate_a_texture);
    assert_contains(last.log, "race: the program changed an image (128 bytes) that queued work reads in the previous");
    assert_int_equal(last.corner[3], 7);

    buffers = 2, change_before_display_get = true;
    run_fails(animate_a_texture, "race");
}

int test_memory(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pixels_are_native_integers_and_big_endian_in_rdram),
        cmocka_unit_test(a_programs_own_arrays_serve_as_texture_palette_and_target),
        cmocka_unit_test(parts_of_an_array_that_were_drawn_apart_join_up),
        cmocka_unit_test(the_rdp_sees_the_consoles_bytes_under_another_format),
        cmocka_unit_test(memory_is_read_in_the_format_that_last_drew_it),
        cmocka_unit_test(only_pixels_that_the_program_changed_lose_their_coverage),
        cmocka_unit_test(the_screen_shows_what_the_cpu_drew),
        cmocka_unit_test(freed_images_make_room_for_new_ones),
        cmocka_unit_test(draws_under_changing_scissors_meet_the_cpus_pixels),
        cmocka_unit_test(images_must_fit_in_the_console),
        cmocka_unit_test(drawing_below_a_surface_is_refused),
        cmocka_unit_test(results_arrive_only_at_a_wait),
        cmocka_unit_test(changing_a_queued_texture_is_a_race),
        cmocka_unit_test(a_change_that_is_undone_is_still_a_race),
        cmocka_unit_test(changing_a_queued_target_is_a_race),
        cmocka_unit_test(freeing_a_queued_surface_is_a_race),
        cmocka_unit_test(freeing_a_queued_palette_is_a_race),
        cmocka_unit_test(freeing_a_queued_block_is_a_race),
        cmocka_unit_test(showing_a_queued_surface_is_a_race),
        cmocka_unit_test(a_syncpoint_does_not_wait_for_the_rdp),
        cmocka_unit_test(a_syncpoint_after_a_fence_does),
        cmocka_unit_test(a_callback_may_free_what_was_drawn),
        cmocka_unit_test(another_part_of_a_queued_texture_may_change),
        cmocka_unit_test(display_get_says_how_much_of_the_previous_frame_is_over),
        cmocka_unit_test(an_array_that_was_drawn_on_can_start_a_new_life),
    };
    return cmocka_run_group_tests_name("memory", tests, NULL, NULL);
}
