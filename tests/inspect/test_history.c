#include "image/page.h"
#include "inspect/page/page.h"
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
    recorder *tape =
        rig_record(script, NULL, frame, (record_purpose){KEEP_ONE_HISTORY, {SCREEN, at}, REPORT_HISTORY_BYTES});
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
                   "the alpha and depth tests are off", "IN_RGB * IN_ALPHA + MEMORY_RGB * ONE",
                   "(171, 42, 226) * 31/32 + (63, 141, 170) * 32/32 = (228, 181, 388)", "blue 388 becomes 132",
                   "alpha     0 against the threshold 255: fails", "not written: it fails the alpha test",
                   "ends as (228, 181, 132)", "!CPU rewrites");
    assert_history(add_with_a_wrap, 0, 1, 3, "ends as (63, 141, 170)", "!WRAPS",
                   "at most 2; 6 pixels wrapped, the first at 2,3", "Slowest draws", "#5 Fill", "#9 Fill",
                   "Sync Pipe is missing", "first at #11 Set Other Modes");
}

// Texels 4 to 7 are opaque. They are alpha-tested in two cycles.
static void cut_out(rig *on) {
    glow64_rdram_write(on->rdram, LAYER, "\xF8\0\xF8\0\xF8\0\xF8\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF", 16);
    const uint64_t texel_first = (COMBINE(FROM_TEXEL, A_ZERO, C_ZERO, FROM_COMBINED) & ~AT(7, 9)) | AT(FROM_TEXEL, 9);
    rig_run(on, WORDS(IMAGE(COLOR, SIZE_16, SIDE, FIRST), SCISSOR(SIDE, SIDE), IMAGE(TEXTURE, SIZE_16, 16, LAYER),
                      TILE(0, 0), LOAD(0), COLOR(BLEND, 128), MODES(TWO, ALPHA_TEST), texel_first, TEXTURED(0),
                      AT(1024, 16), SYNC(FULL)));
    rig_show(on, screen);
}

TEST(two_cycles_test_the_next_pixels_alpha) {
    assert_history(cut_out, 0, 3, 0, "cycle 1   (255, 0, 0, 0) = TEX0", "combiner  (255, 0, 0, 0) = COMBINED",
                   "alpha     255 against the threshold 128: passes", "the next pixel's alpha", "the depth test is off",
                   "writes    (255, 0, 0)");
}

// 1 * PRIM + PRIM, which is clamped up to 383 and wraps beyond.
static void add_in_the_combiner(rig *on) {
    enum { FROM_ONE = 6 };
    rig_run(on, WORDS(IMAGE(COLOR, SIZE_16, SIDE, FIRST), SCISSOR(SIDE, SIDE), MODES(ONE, 0),
                      COMBINE(FROM_PRIM, FROM_ONE, FROM_PRIM, FROM_PRIM), COLOR(PRIM, 0xC8961400),
                      RECTANGLE(0, 0, 2, 2), SYNC(FULL)));
    rig_show(on, screen);
}

TEST(the_combiner_wraps_too) {
    assert_history(add_in_the_combiner, 0, 1, 1, "combiner  (0, 255, 40, 0)",
                   "WRAPS     red (256 - 0) * 200/256 + 200 = 400 becomes -112", "!WRAPS     green",
                   "4 pixels wrapped, the first at 0,0; 4 of them in the combiner");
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

static void fill_a_large_screen(rig *on) {
    rig_run(on, WORDS(IMAGE(COLOR, SIZE_16, LARGE, LAYER), SCISSOR(LARGE, LARGE), MODES(FILL, 0),
                      RECTANGLE(0, 0, LARGE - 1, LARGE - 1)));
    rig_show(on, (glow64_framebuffer){LAYER, 2 * LARGE, LARGE, LARGE, 2});
}

TEST(without_room_the_rows_around_the_focus_keep_their_steps) {
    record_purpose cramped = for_page((position){0, 500});
    cramped.history_bytes = 2000;
    recorder *tape = rig_record(fill_a_large_screen, NULL, 0, cramped);
    const frame_record *record = recorder_result(tape, NULL);
    assert_false(store_keeps(record->steps, SCREEN, 0));
    assert_in_range(record->steps->size, 1, cramped.history_bytes);
    size_t count = 0;
    free(store_find(record->steps, (pixel_choice){SCREEN, {LARGE - 1, 500}}, record->action_count, NULL, &count));
    assert_int_equal(count, 1);

    // The maps and the outlines stay whole.
    assert_int_equal(summarize_surface(record, SCREEN).mean_draws, 1);
    assert_int_equal(record->actions[record->action_count - 1].run_count, LARGE);
    recorder_destroy(tape);
}

static void run_too_many_commands(rig *on) {
    for (int i = 0; i <= RECORD_MAX_ACTIONS; i++) rig_run(on, WORDS(SYNC(PIPE)));
    rig_show(on, screen);
}

TEST(a_frame_of_too_many_commands_is_refused) {
    recorder *tape = rig_record(run_too_many_commands, NULL, 0, for_page((position){0, 0}));
    glow64_error error;
    assert_null(recorder_result(tape, &error));
    assert_non_null(strstr(error.message, "more than 200000 commands"));
    recorder_destroy(tape);
}

int test_history(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blend_is_given_with_its_real_factors),
        cmocka_unit_test(two_cycles_test_the_next_pixels_alpha),
        cmocka_unit_test(the_combiner_wraps_too),
        cmocka_unit_test(a_frame_has_its_own_draws_whenever_they_ran),
        cmocka_unit_test(a_conversion_is_followed_in_order),
        cmocka_unit_test(a_scaled_layer_is_followed_by_position),
        cmocka_unit_test(a_conversion_by_the_cpu_is_known_by_its_result),
        cmocka_unit_test(without_room_the_rows_around_the_focus_keep_their_steps),
        cmocka_unit_test(a_frame_of_too_many_commands_is_refused),
    };
    return cmocka_run_group_tests_name("history", tests, NULL, NULL);
}
