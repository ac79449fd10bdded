#include "testing.h"

#include "io/text.h"
#include "verify/log.h"
#include "verify/log_format.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

// A log of version 1, which every later release must read. 020e3312 is the checksum of the second frame's two pixels.
#define FIRST "[glow64] log version 1 with 2 frames"
#define PASSED "[glow64] frame 0 flares 59 320x240x16 expected 1a2b3c4d drew 1a2b3c4d pass draw 9120 us convert 1410 us"
#define FAILED "[glow64] frame 1 spell-half 40 2x1x16 expected 5e6f7a8b drew 020e3312 FAIL draw 7333 us convert 2051 us"
#define BYTES "[glow64] bytes 0 f80107c1"
#define LAST "[glow64] 1 of 2 frames passed, log complete"
#define LOG(between) FIRST between PASSED between FAILED between BYTES between LAST

static glow64_error error;

static void assert_whole(const char *text, size_t size) {
    glow64_log *log = glow64_log_read(text, size, &error);
    assert_non_null(log);
    assert_true(glow64_log_is_complete(log, &error));
    assert_int_equal(log->count, 2);
    const glow64_logged_frame *passed = &log->frames[0], *failed = &log->frames[1];
    assert_string_equal(passed->scene, "flares");
    assert_int_equal(passed->number, 59);
    assert_int_equal(passed->drawn, 0x1a2b3c4d);
    assert_int_equal(passed->draw_us, 9120);
    assert_int_equal(passed->convert_us, 1410);
    assert_false(glow64_log_has_picture(passed));
    assert_int_equal(failed->expected, 0x5e6f7a8b);
    assert_true(glow64_log_has_picture(failed));
    assert_memory_equal(failed->bytes, "\xF8\x01\x07\xC1", 4);
    glow64_log_destroy(log);
}
#define ASSERT_WHOLE(literal) assert_whole(literal, sizeof(literal) - 1)

static void assert_refused(const char *text, const char *reason) {
    glow64_log *log = glow64_log_read(text, strlen(text), &error);
    assert_false(log && glow64_log_is_complete(log, &error));
    if (!strstr(error.message, reason)) fail_msg("\"%s\" lacks \"%s\"", error.message, reason);
    glow64_log_destroy(log);
}

TEST(what_surrounds_the_lines_does_not_matter) {
    ASSERT_WHOLE(LOG("\n"));
    ASSERT_WHOLE("\xEF\xBB\xBF" LOG("\r\n") "\r\n");
    ASSERT_WHOLE(LOG("\r"));
    ASSERT_WHOLE(LOG("\n[2026-05-01 12:00:01.250] "));
    ASSERT_WHOLE(LOG("\x1B[0m\r\0\n\x1B[32m"));
    ASSERT_WHOLE(LOG("\nUSB: caf\xE9 \xFF\xFE\0 frame 3 of 9\n"));
    ASSERT_WHOLE(LOG("upload done"));
    ASSERT_WHOLE(LOG("\n\xE9"));
    ASSERT_WHOLE("[glow64]\u00A0log\u00A0version 1 with 2 frames\n" PASSED FAILED BYTES LAST);
}

TEST(colours_within_a_line_do_not_matter) {
    ASSERT_WHOLE("\x1B[1;36m[glow64]\x1B[0m log version 1 with 2 frames\n" PASSED FAILED BYTES LAST);
    ASSERT_WHOLE(
        "[\x1B[38;5;208mglow64\x1B[m\x1B[K] log version \x1B[1m1\x1B[0m with 2 frames" PASSED FAILED BYTES LAST);
    ASSERT_WHOLE("\x1B[32m[glow64]\x1B(B\x1B[m log version 1 with 2 frames\n" PASSED FAILED BYTES LAST);
    ASSERT_WHOLE(LOG("\n") "\x1B[3");
}

TEST(utf16_is_read_in_either_order_with_or_without_a_mark) {
    const char *const encodings[] = {"UTF-16", "UTF-16LE", "UTF-16BE"};
    for (size_t i = 0; i < 3; i++) {
        char text[] = "Gerät 😀\r\n" LOG("\r\n→ "), wide[2 * sizeof text] = {0}, *from = text, *to = wide;
        size_t size = strlen(text), room = sizeof wide;
        iconv_t converter = iconv_open(encodings[i], "UTF-8");
        assert_int_equal(iconv(converter, &from, &size, &to, &room), 0);
        iconv_close(converter);
        assert_whole(wide, to - wide);
        assert_whole(wide, to - wide + 1); // the recording stopped inside a later character
    }
}

TEST(a_long_stretch_of_foreign_text_is_passed_over) {
    enum { STRETCH = 200000 };
    char *text = glow64_format("%*s%s", STRETCH, "", LOG("\n"));
    for (size_t i = 0; i < STRETCH; i += 2) text[i] = '\xE9';
    assert_whole(text, strlen(text));
    free(text);
}

TEST(a_log_cut_anywhere_is_never_complete) {
    char text[] = LOG("\n");
    for (size_t length = strlen(text); length--;) {
        text[length] = '\0';
        assert_refused(text, length >= strlen(FIRST) ? "cut short" : "log");
    }
}

TEST(a_lost_line_is_noticed) {
    assert_refused(FIRST "\n" FAILED "\n" BYTES "\n" LAST, "damaged after 0 of its 2 frames");
    assert_refused(FIRST "\n" PASSED "\n" PASSED "\n" LAST, "damaged after 1 of its 2 frames");
    assert_refused(PASSED "\n" FAILED "\n" LAST, "start recording before the console boots");
    assert_refused("[glow64] log version 1 with 0 frames\n[glow64] 0 of 0 frames passed, log complete", "no frames");
}

TEST(only_the_last_run_counts) {
    ASSERT_WHOLE(FIRST "\n" PASSED "\n[glow64] fra" LOG("\n"));
    assert_refused(LOG("\n") "\n" FIRST "\n" PASSED, "cut short after 1");
    assert_refused(LOG("\n") "\n" PASSED "\n" FAILED "\n" LAST, "lacks its first line");
}

TEST(damaged_pixels_are_not_a_picture) {
    const char text[] = FIRST "\n" PASSED "\n" FAILED "\n[glow64] bytes 0 f80107d1\n" LAST;
    glow64_log *log = glow64_log_read(text, strlen(text), &error);
    assert_false(glow64_log_has_picture(&log->frames[1]));
    glow64_log_destroy(log);
}

TEST(limits_are_named) {
    assert_refused("[glow64] log version 2 of another shape", "has version 2");
    assert_refused("[glow64] log version 1 with 257 frames", "the limit is 256");
}

TEST(the_checksum_is_fnv1a_without_alpha) {
    assert_int_equal(glow64_log_checksum(GLOW64_LOG_EMPTY_CHECKSUM, (const uint8_t *)"foo", 3, 4), 0xa9f37ed7);
    assert_int_equal(glow64_log_checksum(1, (uint8_t[]){1, 2, 3, 0}, 4, 4),
                     glow64_log_checksum(1, (uint8_t[]){1, 2, 3, 255}, 4, 4));
    assert_int_equal(glow64_log_checksum(1, (uint8_t[]){1, 2}, 2, 2), glow64_log_checksum(1, (uint8_t[]){1, 3}, 2, 2));
    assert_int_not_equal(glow64_log_checksum(1, (uint8_t[]){1, 2}, 2, 2),
                         glow64_log_checksum(1, (uint8_t[]){1, 0}, 2, 2));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_surrounds_the_lines_does_not_matter),
        cmocka_unit_test(colours_within_a_line_do_not_matter),
        cmocka_unit_test(utf16_is_read_in_either_order_with_or_without_a_mark),
        cmocka_unit_test(a_long_stretch_of_foreign_text_is_passed_over),
        cmocka_unit_test(a_log_cut_anywhere_is_never_complete),
        cmocka_unit_test(a_lost_line_is_noticed),
        cmocka_unit_test(only_the_last_run_counts),
        cmocka_unit_test(damaged_pixels_are_not_a_picture),
        cmocka_unit_test(limits_are_named),
        cmocka_unit_test(the_checksum_is_fnv1a_without_alpha),
    };
    return cmocka_run_group_tests_name("verify", tests, NULL, NULL);
}
