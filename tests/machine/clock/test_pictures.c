#include "machine/clock/suites.h"

enum { WIDTH = 2, HALF_LINES = 6, LINE_LENGTH = 7, X_SCALE = 12, UNFILTERED = 3 << 8 };

TEST(a_first_buffer_is_a_frame_only_if_it_holds_a_picture) {
    static const uint32_t pixels[] = {0x00010001, 0x00010801}; // the first is black
    for (size_t i = 0; i < COUNT_OF(pixels); i++) {
        begin_rom();
        poke(in_rdram(FIRST + 100 * LINE), pixels[i]);
        start_video(VIDEO_16, FIRST);
        park();
        assert_int_equal(run().frame_count, i);
    }
}

static void assert_shows(uint32_t address, uint32_t origin) {
    park();
    outcome result = run();
    assert_int_equal(result.frame_count, 1);
    assert_int_equal(result.frames[0].framebuffer.address, address);
    assert_int_equal(result.frames[0].framebuffer.height, 240);
    assert_int_equal(result.frames[0].video[1], origin);
}

TEST(a_picture_that_starts_a_line_into_a_drawn_image_is_that_image) {
    begin_game(GLOW64_CLOCK_STEADY);
    draw(WORDS(FILL(SECOND, 240), SYNC(FULL)));
    hand_over(SECOND + LINE);
    assert_shows(SECOND, SECOND + LINE);
}

// As libultra's high resolution does, whose thread sets the origin at every field.
TEST(fields_that_skip_every_other_line_show_one_image_and_take_one_field_each) {
    begin_game(GLOW64_CLOCK_STEADY);
    poke(VI_REGISTERS + 4 * WIDTH, 640);
    draw(WORDS(FILL(SECOND, 240), SYNC(FULL)));
    for (unsigned field = 0; field < 4; field++) {
        poke(VI_ORIGIN, SECOND + LINE + field % 2 * LINE);
        wait_for_next_field();
    }
    read_count(V0);
    outcome result = run_to_here();
    assert_int_equal(result.frame_count, 1);
    assert_int_equal(result.frames[0].framebuffer.address, SECOND);
    assert_in_range(result.gpr[V0], 4 * COUNTS_A_FIELD, 4 * COUNTS_A_FIELD + COUNTS_A_FIELD / 10);
}

TEST(a_first_move_of_one_line_tells_that_every_picture_starts_there) {
    begin_game(GLOW64_CLOCK_STEADY);
    poke(VI_ORIGIN, FIRST + LINE);
    wait_for_next_field();
    hand_over(SECOND + LINE);
    assert_shows(SECOND, SECOND + LINE);
}

TEST(a_pal_field_is_a_fiftieth_of_a_second) {
    for (glow64_clock clock = GLOW64_CLOCK_STEADY; clock <= GLOW64_CLOCK_CONSOLE; clock++) {
        begin_game(clock);
        rom[0x3E] = 'P';
        poke(VI_REGISTERS + 4 * HALF_LINES, 625);
        poke(VI_REGISTERS + 4 * LINE_LENGTH, 3177);
        point(A1, GLOW64_CPU_HZ / 2);
        uint32_t loop = here();
        read_count(T0);
        special(SLTU, T0, T0, A1);
        branch(BNE, T0, ZERO, loop);
        nop();
        assert_int_equal(run_to_here().gpr[FIELDS], 50);
    }
}

static void log_hazard(void *user, const glow64_hazard *hazard) {
    if (hazard->kind == GLOW64_HAZARD_VIDEO) strcpy(((outcome *)user)->printed, "video");
}

TEST(unfiltered_pixels_give_garbage_only_on_a_narrow_picture) {
    for (uint32_t scale = 0x200; scale <= 0x201; scale++) {
        begin_game(GLOW64_CLOCK_STEADY);
        poke(VI_REGISTERS, VIDEO_16 | UNFILTERED);
        poke(VI_REGISTERS + 4 * X_SCALE, scale);
        hand_over(SECOND);
        park();
        outcome result = run_with((glow64_console_desc){.patience = 1, .playback.hazard = log_hazard});
        assert_string_equal(result.printed, scale == 0x200 ? "video" : "");
    }
}

static bool looks_at_nothing(void *user, uint32_t index) { return !user && !index; }

TEST(the_cpu_finds_the_pixels_of_a_frame_that_nobody_looks_at) {
    begin_game(GLOW64_CLOCK_STEADY);
    point(DRAWN, SECOND);
    draw(WORDS(FILL(SECOND, 240), SYNC(FULL)));
    work(2);
    peek(V0, in_rdram(SECOND + 50 * LINE));
    point(V1, 0xF801F801);
    shift(SLL, V0, V0, 0);
    branch(BNE, V0, V1, here());
    nop();
    print("$");
    outcome result = run_with((glow64_console_desc){.patience = 1, .playback.looks_at = looks_at_nothing});
    assert_int_equal(result.frame_count, 1);
    assert_string_equal(result.printed, "$");
}

int run_picture_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_first_buffer_is_a_frame_only_if_it_holds_a_picture),
        cmocka_unit_test(a_picture_that_starts_a_line_into_a_drawn_image_is_that_image),
        cmocka_unit_test(fields_that_skip_every_other_line_show_one_image_and_take_one_field_each),
        cmocka_unit_test(a_first_move_of_one_line_tells_that_every_picture_starts_there),
        cmocka_unit_test(a_pal_field_is_a_fiftieth_of_a_second),
        cmocka_unit_test(unfiltered_pixels_give_garbage_only_on_a_narrow_picture),
        cmocka_unit_test(the_cpu_finds_the_pixels_of_a_frame_that_nobody_looks_at),
    };
    return cmocka_run_group_tests_name("pictures", tests, NULL, NULL);
}
