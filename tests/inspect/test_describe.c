#include "inspect/record/describe.h"
#include "rdp_words.h"
#include "suites.h"
#include "testing.h"

#include <stdlib.h>

static void assert_text(char *actual, const char *expected) {
    assert_string_equal(actual, expected);
    free(actual);
}

static void assert_command(const char *expected, const uint64_t *words, size_t count) {
    assert_int_equal(count, rdp_command_length(rdp_opcode_of(words[0])));
    rdp_state registers = {0};
    glow64_rdp_state_apply(&registers, words[0]);
    assert_text(describe_command(&registers, words), expected);
}

TEST(commands_are_put_in_words) {
    assert_command("RGBA32, 320 wide, at 0x123400", WORDS(IMAGE(COLOR, SIZE_32, 320, 0x123400)));
    assert_command("(1, 2, 3, 4)", WORDS(COLOR(FOG, 0x01020304)));
    assert_command("tile 3: RGBA16 at TMEM 0x200, 32 bytes a row, s mirrors at 16", WORDS(TILE(3, 64) | 0x140));
    assert_command("(1, 2) to (30, 40)", WORDS(RECTANGLE(1, 2, 30, 40)));
    assert_command("(0, 0) to (8, 8), tile 2 from (1, -0.5) in steps of (0.5, 2)",
                   WORDS(TEXTURED(2), 0x0020FFF002000800));
    assert_command("1-cycle, image read, force blend; blender IN_RGB * FOG_ALPHA + MEMORY_RGB * ONE",
                   WORDS(MODES(ONE, AT(1, 43) | ADDING(FOG) | IMAGE_READ)));
    assert_command("", WORDS(SYNC(PIPE)));
}

TEST(a_triangle_is_given_by_its_corners) {
    // The long edge starts at x = 10 and goes half a pixel right per row. The lower short one starts at x = 50.
    assert_command("(10.0, 4), (50.0, 8), (20.0, 24)",
                   WORDS(TRIANGLE(0) | AT(24 * 4, 32) | AT(8 * 4, 16) | 4 * 4, AT(50, 48), AT(10, 48) | 0x8000, 0));
}

TEST(a_combiner_shows_the_cycles_and_constants_in_use) {
    rdp_state registers = {.prim_color = {1, 2, 3, 4}};
    glow64_rdp_state_apply(&registers, COMBINE(FROM_SHADE, FROM_TEXEL, FROM_PRIM, FROM_COMBINED));
    assert_text(describe_combiner(&registers, 1), "TEX0 * PRIM + COMBINED, alpha COMBINED_ALPHA; PRIM is (1, 2, 3, 4)");
    glow64_rdp_state_apply(&registers, COMBINE(FROM_SHADE, A_ZERO, C_ZERO, FROM_COMBINED));
    glow64_rdp_state_apply(&registers, MODES(TWO, 0));
    assert_text(describe_combiner(&registers, 0), "SHADE, alpha 0");
    assert_text(describe_combiner(&registers, 1), "COMBINED, alpha COMBINED_ALPHA");
}

int test_describe(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_are_put_in_words),
        cmocka_unit_test(a_triangle_is_given_by_its_corners),
        cmocka_unit_test(a_combiner_shows_the_cycles_and_constants_in_use),
    };
    return cmocka_run_group_tests_name("describe", tests, NULL, NULL);
}
