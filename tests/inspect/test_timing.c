#include "inspect/summary.h"
#include "rdp/commands/timing.h"
#include "rdp_words.h"
#include "suites.h"
#include "testing.h"

enum { PIXELS = 320 * 240, DEPTH_WRITE = 32 };

// Cycles per pixel of a full-screen rectangle, of which this share is written.
static double rate(double share, const uint64_t *words, size_t count) {
    rdp_state registers = {0};
    glow64_rdp_state_apply(&registers, IMAGE(COLOR, SIZE_16, 320, 0x100000));
    for (size_t i = 0; i < count; i++) glow64_rdp_state_apply(&registers, words[i]);
    return glow64_rdp_primitive_cycles(&registers, &(glow64_rdp_work){240, PIXELS, share * PIXELS}) / PIXELS;
}

TEST(image_read_makes_the_second_cycle_free) {
    assert_float_equal(rate(1, WORDS(MODES(ONE, 0))), 1, 0.05);
    assert_float_equal(rate(1, WORDS(MODES(TWO, 0))), 2, 0.05);
    assert_float_equal(rate(1, WORDS(MODES(ONE, IMAGE_READ))), 2.3, 0.1);
    assert_float_equal(rate(1, WORDS(MODES(TWO, IMAGE_READ))), rate(1, WORDS(MODES(ONE, IMAGE_READ))), 0.01);
}

TEST(blending_in_32_bits_takes_almost_twice_as_long) {
    double wide = rate(1, WORDS(MODES(ONE, IMAGE_READ), IMAGE(COLOR, SIZE_32, 320, 0)));
    assert_float_equal(wide / rate(1, WORDS(MODES(ONE, IMAGE_READ))), 1.8, 0.15);
}

TEST(depth_costs_more_when_it_passes_and_in_the_same_bank) {
    const uint64_t modes = MODES(ONE, IMAGE_READ | DEPTH_TEST | DEPTH_WRITE);
    double fails = rate(0, WORDS(modes)), passes = rate(1, WORDS(modes));
    assert_true(passes > 1.5 * fails);
    assert_float_equal(rate(0.5, WORDS(modes)), (fails + passes) / 2, 0.001);
    assert_true(rate(1, WORDS(modes, IMAGE(DEPTH, 0, 1, 0x180000))) > 1.2 * passes);
}

TEST(fills_and_loads_move_eight_bytes_a_cycle) {
    assert_float_equal(rate(1, WORDS(MODES(FILL, 0))), 0.25, 0.04);
    rdp_state registers = {.texture_image.size = SIZE_16};
    assert_float_equal(glow64_rdp_command_cycles(&registers, WORD(RDP_LOAD_BLOCK, AT(2047, 12))), 4096 / 8.0, 60);
}

TEST(a_frame_rate_needs_the_cpus_time) {
    static frame_record record = {.audit = {.rdp_ms = 2, .rsp_ms = 1}, .field_rate = 60};
    assert_non_null(strstr(cost_of_frame(&record).verdict, "no frame rate"));
    record.times = (glow64_frame_times){.cpu = GLOW64_CPU_HZ / 50, .whole = GLOW64_CPU_HZ / 46};
    assert_non_null(strstr(cost_of_frame(&record).verdict, "21.74 ms side by side, which allows 46 frames per second"));
    record.times.whole /= 2;
    assert_non_null(strstr(cost_of_frame(&record).verdict, "allows 60 frames"));
}

int test_timing(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(image_read_makes_the_second_cycle_free),
        cmocka_unit_test(blending_in_32_bits_takes_almost_twice_as_long),
        cmocka_unit_test(depth_costs_more_when_it_passes_and_in_the_same_bank),
        cmocka_unit_test(fills_and_loads_move_eight_bytes_a_cycle),
        cmocka_unit_test(a_frame_rate_needs_the_cpus_time),
    };
    return cmocka_run_group_tests_name("timing", tests, NULL, NULL);
}
