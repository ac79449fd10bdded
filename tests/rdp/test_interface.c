#include "rig.h"

static void assert_hangs(uint64_t word, const char *command, const char *reason) {
    glow64_error error;
    assert_false(glow64_rdp_run(rig.rdp, &word, 1, &error));
    if (!strstr(error.message, command) || !strstr(error.message, reason)) fail_msg("%s", error.message);
}

TEST(what_hangs_a_console_is_an_error_that_names_it) {
    const uint64_t rectangle = COMMAND(RDP_FILL_RECTANGLE) | corners(4, 4, 0, 0);
    set_modes(COPY);
    assert_hangs(rectangle, "Fill Rectangle", "32-bit");
    set_modes(FILL | IMAGE_READ);
    assert_hangs(rectangle, "Fill Rectangle", "image read");
    set_modes(FILL | DEPTH_TEST);
    assert_hangs(rectangle, "Fill Rectangle", "depth test");
    set_modes(FILL | DEPTH_WRITE);
    assert_hangs(rectangle, "Fill Rectangle", "depth writes");
    set_modes(FILL);
    set_image(I4, IMAGE);
    assert_hangs(rectangle, "Fill Rectangle", "4-bit");
    RUN(COMMAND(RDP_SET_TEXTURE_IMAGE) | FIELD(I4, 51));
    assert_hangs(COMMAND(RDP_LOAD_TILE), "Load Tile", "4-bit");
    RUN(COMMAND(RDP_SET_TEXTURE_IMAGE) | FIELD(RGBA16, 51));
    assert_hangs(COMMAND(RDP_LOAD_TLUT) | corners(0, 0, 15, 1), "Load TLUT", "several rows");

    set_image(RGBA32, IMAGE);
    clear_to(0x05000000);
    assert_int_equal(red(0, 0), 5);
}

TEST(a_command_may_arrive_word_by_word) {
    const uint64_t words[] = {COMMAND(RDP_TRIANGLE) | BIT(55) | FIELD(4, 32) | FIELD(4, 16), 0, 0, FIELD(1, 48),
                              COMMAND(RDP_SYNC_FULL)};
    for (size_t i = 0; i < 3; i++) run_words(words + i, 1);
    assert_int_equal(red(0, 0), 0);
    run_words(words + 3, 2);
    assert_int_equal(red(0, 0), 255);
    assert_int_equal(glow64_rdp_full_syncs(rig.rdp), 1);
}

TEST(drawing_stops_at_the_end_of_memory_and_wraps_at_16_mib) {
    const uint32_t end = rig.rdram->size;
    for (uint64_t modes = 0; modes <= FILL; modes += FILL) {
        set_modes(modes);
        set_color(RDP_SET_FILL_COLOR, 0xFFFFFFFF);
        rig.rdram->bytes[end - 4] = rig.rdram->bytes[0] = 0;
        set_image(RGBA32, end - 8);
        draw_rectangle(0, 0, WIDTH, HEIGHT);
        assert_true(rig.rdram->bytes[end - 4] == 255 && rig.rdram->bytes[end] == 0 && rig.rdram->bytes[0] == 0);
        set_image(RGBA32, 0x1000000 - 8);
        draw_rectangle(0, 0, WIDTH, HEIGHT);
        assert_int_equal(rig.rdram->bytes[0], 255);
    }
}

typedef struct {
    bool watching;
    glow64_rdp_pixel first;
    glow64_rdp_work work;
} sightings;

static bool watching(void *user) { return ((sightings *)user)->watching; }
static void see_work(void *user, const glow64_rdp_work *work) { ((sightings *)user)->work = *work; }

static void see_pixel(void *user, const glow64_rdp_pixel *seen) {
    if (seen->x == 0 && seen->y == 0) ((sightings *)user)->first = *seen;
}

TEST(an_observer_sees_the_real_factors) {
    sightings seen = {0};
    replace_rdp(
        (glow64_rdp_desc){.observer = {.user = &seen, .watching = watching, .pixel = see_pixel, .drawn = see_work}});
    clear_to(RGBA(63, 141, 170, 255));
    assert_int_equal(seen.work.pixels, 0);
    seen.watching = true;
    set_modes(FORCE_BLEND | IMAGE_READ | BLEND(INPUT, INPUT_ALPHA, MEMORY, WHOLE));
    set_color(RDP_SET_PRIM_COLOR, RGBA(171, 42, 226, 255));
    draw_rectangle(0, 0, 3, 2);
    assert_true(seen.work.rows == 2 && seen.work.pixels == 8 && seen.work.written == 6);
    const glow64_rdp_blend *blend = &seen.first.blend[0];
    assert_true(seen.first.blend_count == 1 && blend->a == 31 && blend->b == 32 && blend->p[2] == 226 &&
                blend->q[2] == 170);
    assert_true(blend->sum[2] == 388 && seen.first.wrapped && seen.first.result[2] == 132);
}

TEST(an_observer_sees_what_decided_a_pixel) {
    sightings seen = {0};
    replace_rdp((glow64_rdp_desc){.observer = {.user = &seen, .pixel = see_pixel}});
    const glow64_rdp_pixel *first = &seen.first;
    set_modes(DEPTH_WRITE | PRIM_DEPTH);
    set_color(RDP_SET_PRIM_DEPTH, 0x1000 << 16);
    draw_rectangle(0, 0, 2, 1);
    assert_true(first->depth.written && !first->depth.tested && first->depth.address == DEPTH);
    assert_int_equal(first->depth.stored, load_be16(rig.rdram->bytes + DEPTH));
    set_modes(DEPTH_TEST | PRIM_DEPTH);
    set_color(RDP_SET_PRIM_DEPTH, 0x2000 << 16);
    draw_rectangle(0, 0, 2, 1);
    assert_true(first->fate == GLOW64_PIXEL_BEHIND && first->depth.pixel == 0x10000 && first->depth.memory == 0x8000);

    set_modes(TWO_CYCLES | ALPHA_TEST);
    set_color(RDP_SET_BLEND_COLOR, 100);
    load_texture(I8, 8, 1, (const uint8_t[8]){255, 99}, 0);
    set_second_combiner(COMBINED, ZERO, PRIM, PRIM);
    draw_texels(2, 0, 0, 1);
    assert_true(first->fate == GLOW64_PIXEL_CUT_OUT && first->alpha_test.of_next_pixel);
    assert_true(first->alpha_test.alpha == 99 && first->alpha_test.threshold == 100);
    assert_true(first->combine_count == 2 && first->combine[0].result[0] == 255);
    assert_true(first->combine[1].sum[0] == 509 && first->combine[1].result[0] == -3);
}

int run_interface_tests(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(what_hangs_a_console_is_an_error_that_names_it),
        RIG_TEST(a_command_may_arrive_word_by_word),
        RIG_TEST(drawing_stops_at_the_end_of_memory_and_wraps_at_16_mib),
        RIG_TEST(an_observer_sees_the_real_factors),
        RIG_TEST(an_observer_sees_what_decided_a_pixel),
    };
    return cmocka_run_group_tests_name("rdp interface", tests, NULL, NULL);
}
