#include "image/page.h"
#include "inspect/page.h"
#include "inspect/report.h"
#include "inspect/summary.h"
#include "rdp_words.h"
#include "rig.h"
#include "suites.h"
#include "testing.h"

#include <stdlib.h>

enum { FIRST = 0x10000, SECOND = 0x20000, LAYER = 0x100000, SIDE = 8 };
static const glow64_framebuffer screen = {FIRST, 2 * SIDE, SIDE, SIDE, 2};

// Records a frame, and checks that a pixel's history has these pieces in order. One that starts with ! is absent.
static void check_history(rig_script *script, uint32_t frame, position at, const char *const *pieces) {
    recorder *tape = rig_record(script, NULL, frame, at);
    const frame_record *record = recorder_result(tape, NULL);
    assert_non_null(record);
    glow64_page text;
    glow64_page_open(&text);
    print_history(text.out, record, (pixel_choice){SCREEN, at});
    print_summary(text.out, record);
    print_warnings(text.out, record);
    fclose(text.out);
    for (const char *rest = text.text; *pieces && rest; pieces++) {
        if (**pieces != '!') rest = strstr(rest, *pieces);
        if (**pieces == '!' ? strstr(text.text, *pieces + 1) != NULL : !rest)
            fail_msg("%s\nin\n%s", *pieces, text.text);
    }
    free(text.text);
    recorder_destroy(tape);
}

#define assert_history(script, frame, x, y, ...)                                                                       \
    check_history(script, frame, (position){x, y}, (const char *const[]){__VA_ARGS__, NULL})

static void paint(rig *on, uint64_t image, uint32_t rgba, uint64_t rectangle) {
    rig_run(on, WORDS(image, SCISSOR(SIDE, SIDE), MODES(ONE, 0), FLAT(FROM_PRIM), COLOR(PRIM, rgba), rectangle,
                      SYNC(FULL)));
}

// ---- Draws ----

static void add_with_a_wrap(rig *on) {
    paint(on, IMAGE(COLOR, SIZE_32, SIDE, FIRST), 0x3F8DAAFF, RECTANGLE(0, 0, SIDE, SIDE));
    rig_run(on, WORDS(MODES(ONE, ADDING(INPUT) | IMAGE_READ), COLOR(PRIM, 0xAB2AE2FF), RECTANGLE(2, 3, 5, 5),
                      COLOR(BLEND, 0xFF), MODES(ONE, ALPHA_TEST), COLOR(PRIM, 0), RECTANGLE(2, 3, 3, 4), SYNC(FULL)));
    rig_show(on, (glow64_framebuffer){FIRST, 4 * SIDE, SIDE, SIDE, 4});
}

TEST(a_blend_is_given_with_its_real_factors) {
    assert_history(add_with_a_wrap, 0, 2, 3, "#5 Fill Rectangle (0, 0) to (8, 8)", "writes    (63, 141, 170)",
                   "#9 Fill Rectangle (2, 3) to (5, 5)", "combiner  (171, 42, 226, 255) = PRIM",
                   "IN_RGB * IN_ALPHA + MEMORY_RGB * ONE",
                   "(171, 42, 226) * 31/32 + (63, 141, 170) * 32/32 = (228, 181, 388)", "blue 388 becomes 132",
                   "not written: it fails the alpha test", "ends as (228, 181, 132)", "!CPU rewrites");
    assert_history(add_with_a_wrap, 0, 1, 3, "ends as (63, 141, 170)", "!WRAPS",
                   "at most 2; 6 pixels wrapped, the first at 2,3", "Dearest draws", "#5 Fill", "#9 Fill",
                   "Sync Pipe is missing");
}

static void draw_ahead(rig *on) {
    paint(on, IMAGE(COLOR, SIZE_16, SIDE, FIRST), 0x080808FF, RECTANGLE(0, 0, SIDE, SIDE));
    paint(on, IMAGE(COLOR, SIZE_16, SIDE, SECOND), 0x101010FF, RECTANGLE(0, 0, 4, 4));
    rig_show(on, screen);
    paint(on, IMAGE(COLOR, SIZE_16, SIDE, FIRST), 0x181818FF, RECTANGLE(0, 0, SIDE, SIDE));
    glow64_rdram_write(on->rdram, SECOND, "\xF8\x01", 2);
    rig_show(on, (glow64_framebuffer){SECOND, 2 * SIDE, SIDE, SIDE, 2});
}

TEST(a_frame_has_its_own_draws_whenever_they_ran) {
    assert_history(draw_ahead, 0, 1, 1, "stored as (1, 1, 1)", "!(16, 16, 16");
    assert_history(draw_ahead, 1, 1, 1, "stored as (2, 2, 2)", "!(8, 8, 8", "!(24, 24, 24");
    assert_history(draw_ahead, 1, 0, 0, "stored as (2, 2, 2)", "CPU rewrites", "stores    (31, 0, 0)");
    assert_history(draw_ahead, 1, 7, 7, "Neither the RDP nor the RSP touched it");
}

// ---- Conversions ----

static const uint8_t four_clamped[] = {0xF9, 0x0B, 0xF9, 0x0B, 0xF9, 0x0B, 0xF9, 0x0B}; // (31, 4, 5)

// Row 1 of the layer goes to the right of the screen's row 5, and then row 0 to the left of row 6.
static void convert_two_parts(rig *on) {
    paint(on, IMAGE(COLOR, SIZE_32, SIDE, LAYER), 0x400405FF, RECTANGLE(0, 0, SIDE, 2));
    rig_dma(on, LAYER + 4 * SIDE, 16, NULL);
    rig_dma(on, LAYER + 16, 16, NULL);
    rig_dma(on, address_of(&screen, (position){4, 5}), 8, four_clamped);
    rig_dma(on, address_of(&screen, (position){0, 6}), 8, four_clamped);
    paint(on, IMAGE(COLOR, SIZE_32, SIDE, LAYER), 0x777777FF, RECTANGLE(0, 0, SIDE, SIDE));
    paint(on, IMAGE(COLOR, SIZE_16, SIDE, FIRST), 0, RECTANGLE(0, 0, 1, 1));
    rig_show(on, screen);
}

TEST(a_conversion_is_followed_in_order) {
    assert_history(convert_two_parts, 0, 6, 5, "Pixel 2,1 of surface 1 (8x8 RGBA32)", "writes    (64, 4, 5)",
                   "RSP converts surface 1 into surface 0", "(64, 4, 5) from pixel 2,1", "(31, 4, 5) = min(each, 31)",
                   "!(119, 119, 119");
    assert_history(convert_two_parts, 0, 1, 6, "from pixel 5,0 of surface 1");
}

// The screen's lower half takes a half-size layer, which is clamped first and read with a margin.
static void mix_a_half_layer(rig *on) {
    paint(on, IMAGE(COLOR, SIZE_16, SIDE, FIRST), 0x080808FF, RECTANGLE(0, 0, SIDE, SIDE));
    paint(on, IMAGE(COLOR, SIZE_32, 6, LAYER), 0x400304FF, RECTANGLE(0, 0, 6, 5));
    rig_dma(on, LAYER + 3 * 24 + 8, 4, NULL);
    rig_dma(on, LAYER + 3 * 24 + 8, 4, "\x1F\x03\x04\xFF");
    for (int y = 2; y < 5; y++) rig_dma(on, LAYER + y * 24, 24, NULL);
    for (int half_row = 8; half_row < 16; half_row++) {
        rig_dma(on, FIRST + half_row * 8, 8, NULL);
        rig_dma(on, FIRST + half_row * 8, 8, four_clamped);
    }
    rig_show(on, screen);
}

TEST(a_scaled_layer_is_followed_by_position) {
    assert_history(mix_a_half_layer, 0, 5, 7, "stored as (1, 1, 1)", "Pixel 2,3 of surface 1", "writes    (64, 3, 4)",
                   "RSP rewrites surface 1", "stores    (31, 3, 4)", "RSP mixes surface 1 into surface 0",
                   "reads     (1, 1, 1)", "(31, 3, 4) from pixel 2,3 of surface 1, scaled up 2 times",
                   "stores    (31, 4, 5)\n", "overdraw 1.50, at most 2; nothing wrapped; least headroom 191");
}

static void convert_on_the_cpu(rig *on) {
    paint(on, IMAGE(COLOR, SIZE_32, SIDE, LAYER), 0x400405FF, RECTANGLE(0, 0, 4, 1));
    glow64_rdram_write(on->rdram, FIRST, four_clamped, sizeof four_clamped);
    rig_show(on, screen);
}

static void show_something_else(rig *on) {
    paint(on, IMAGE(COLOR, SIZE_32, SIDE, LAYER), 0x400405FF, RECTANGLE(0, 0, 4, 1));
    rig_show(on, screen);
}

TEST(a_conversion_by_the_cpu_is_known_by_its_result) {
    assert_history(convert_on_the_cpu, 0, 3, 0, "writes    (64, 4, 5)", "CPU converts surface 1", "= min(each, 31)");
    assert_history(show_something_else, 0, 7, 7, "!CPU converts");
}

// ---- Limits ----

enum { LARGE = 512 };

static void draw_too_many_pixels(rig *on) {
    rig_run(on, WORDS(IMAGE(COLOR, SIZE_16, LARGE, LAYER), SCISSOR(LARGE, LARGE), MODES(FILL, 0)));
    for (int i = 0; i <= RECORD_MAX_STEPS / LARGE / LARGE; i++)
        rig_run(on, WORDS(RECTANGLE(0, 0, LARGE - 1, LARGE - 1)));
    rig_show(on, (glow64_framebuffer){LAYER, 2 * LARGE, LARGE, LARGE, 2});
}

TEST(a_heavy_frame_keeps_the_rows_around_its_focus) {
    recorder *tape = rig_record(draw_too_many_pixels, NULL, 0, (position){0, 500});
    frame_record *record = recorder_result(tape, NULL);
    assert_false(record_has_steps(record, SCREEN, 0));
    assert_int_equal(summarize_surface(record, SCREEN).mean_draws, 9); // the maps are whole

    uint32_t steps_before = record->step_count;
    glow64_page page;
    glow64_page_open(&page);
    write_page_data(page.out, record, 2000);
    fclose(page.out);
    free(page.text);
    assert_in_range(record->step_count, 1, steps_before / 2);
    uint32_t in_focus_row = 0;
    for (uint32_t i = 0; i < record->step_count; i++) in_focus_row += record->steps[i].drawn.y == 500;
    assert_int_equal(in_focus_row, 9 * LARGE);
    recorder_destroy(tape);
}

static void run_too_many_commands(rig *on) {
    for (int i = 0; i <= RECORD_MAX_ACTIONS; i++) rig_run(on, WORDS(SYNC(PIPE)));
    rig_show(on, screen);
}

TEST(a_frame_of_too_many_commands_is_refused) {
    recorder *tape = rig_record(run_too_many_commands, NULL, 0, (position){0, 0});
    glow64_error error;
    assert_null(recorder_result(tape, &error));
    assert_non_null(strstr(error.message, "more than 200000 commands"));
    recorder_destroy(tape);
}

int test_history(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blend_is_given_with_its_real_factors),
        cmocka_unit_test(a_frame_has_its_own_draws_whenever_they_ran),
        cmocka_unit_test(a_conversion_is_followed_in_order),
        cmocka_unit_test(a_scaled_layer_is_followed_by_position),
        cmocka_unit_test(a_conversion_by_the_cpu_is_known_by_its_result),
        cmocka_unit_test(a_heavy_frame_keeps_the_rows_around_its_focus),
        cmocka_unit_test(a_frame_of_too_many_commands_is_refused),
    };
    return cmocka_run_group_tests_name("history", tests, NULL, NULL);
}
