#include "machine/devices/suites.h"

#include "base/bits.h"

#include <stdlib.h>

#define MI_MODE UINT32_C(0xA4300000)
enum { REPEAT = 0x100, HIDDEN_BITS_OFF = 0x200, HIDDEN_BITS_ON = 0x400, DATA = 0x3000, ROM_DATA = 0x10000000 + DATA };

TEST(repeat_mode_fills_from_one_store) {
    begin_rom();
    set(V0, 0x1122334455667788);
    point(A0, uncached(SCRATCH));
    poke(MI_MODE, REPEAT | 127);
    immediate(SD, V0, A0, 0);
    immediate(SB, ZERO, A0, 1); // the mode has ended
    poke(MI_MODE, REPEAT | 11);
    immediate(SH, V0, A0, 138);
    scratch result = scratch_after((glow64_console_desc){0});
    assert_int_equal(load_be64(result.bytes), 0x1100334455667788);
    assert_int_equal(load_be64(result.bytes + 120), 0x1122334455667788);
    assert_int_equal(load_be64(result.bytes + 128), 0);
    assert_memory_equal(result.bytes + 136, "\0\0\x77\x88\x55\x66\x77\x88\x55\x66\x77\x88\0", 13);
}

TEST(a_repeat_wraps_within_its_row) {
    begin_rom();
    poke(MI_MODE, REPEAT | 15);
    poke(SCRATCH + 0x7F8, 0xCAFEF00D);
    peek(V0, SCRATCH + 4);
    peek(V1, SCRATCH + 0x800);
    outcome result = run_to_here();
    assert_int_equal(result.gpr[V0], 0xCAFEF00D);
    assert_int_equal(result.gpr[V1], 0);
}

TEST(hidden_bits_can_be_read_and_written) {
    begin_rom();
    poke(SCRATCH, 0x12351234);
    poke(MI_MODE, HIDDEN_BITS_ON);
    peek(V0, SCRATCH);
    poke(SCRATCH + 4, 0x6);
    poke(MI_MODE, HIDDEN_BITS_OFF);
    outcome result = run_to_here();
    assert_int_equal(result.gpr[V0], 0xC);
    assert_memory_equal(result.hidden, "\3\0\1\2", 4);
}

TEST(the_span_buffer_has_rows_of_72_bits) {
    begin_rom();
    for (unsigned i = 0; i < 4; i++) {
        poke(0xA4200008, 4 + i);
        poke(0xA420000C, UINT32_MAX);
    }
    for (unsigned i = 0; i < 4; i++) {
        poke(0xA4200008, 4 + i);
        peek(A0 + i, 0xA420000C);
    }
    const uint64_t expected[] = {UINT32_MAX, UINT32_MAX, 0xFF, 0};
    outcome result = run_to_here();
    assert_memory_equal(result.gpr + A0, expected, sizeof expected);
}

static void begin_numbered_rom(void) {
    begin_rom();
    for (unsigned i = 0; i < 255; i++) rom[DATA + i] = i + 1;
}

TEST(a_misaligned_transfer_loses_bytes) {
    begin_numbered_rom();
    pi_dma(TARGET + 6, ROM_DATA, 140, true);
    scratch result = scratch_after((glow64_console_desc){0});
    assert_memory_equal(result.bytes + 5, "\0\1\2", 3);
    assert_memory_equal(result.bytes + 121, "\x74\0\0\0\0\0\0\x7B", 8); // the first block stops six bytes short
    assert_memory_equal(result.bytes + 145, "\x8C\0", 2);
}

TEST(the_end_of_a_row_shortens_two_blocks) {
    begin_numbered_rom();
    pi_dma(TARGET - 2, ROM_DATA, 140, true);
    scratch result = scratch_after((glow64_console_desc){0});
    assert_int_equal(result.bytes[0], 3);
    assert_memory_equal(result.bytes + 121, "\x7C\0\0\0\0\0\0\x7D", 8);
}

TEST(a_store_lingers_on_the_cartridges_bus) {
    begin_numbered_rom();
    poke(0xB0000000, 0xBADC0FFE);
    peek(A0, PI_STATUS);
    peek(V0, 0xA0000000 + ROM_DATA);
    peek(V1, 0xA0000000 + ROM_DATA);
    peek(A1, 0xA8001234);
    outcome result = run_to_here();
    assert_int_equal(result.gpr[A0], 2);
    assert_int_equal(result.gpr[V0], 0xBADC0FFE);
    assert_int_equal(result.gpr[V1], 0x01020304);
    assert_int_equal(result.gpr[A1], 0x12341234);
}

// A console takes 12,168 of the RCP's cycles, by n64-systembench.
TEST(a_transfer_takes_a_consoles_time) {
    begin_rom();
    coprocessor(COP0, MOVE_FROM, V0, COUNT);
    pi_dma(TARGET, 0x10000000, 1024, true);
    coprocessor(COP0, MOVE_FROM, V1, COUNT);
    outcome result = run_to_here();
    assert_in_range((result.gpr[V1] - result.gpr[V0]) * 4 / 3, 12168 * 97 / 100, 12168 * 103 / 100);
}

static bool keep_text(void *user, const char *text, size_t length) {
    memcpy(user, text, length);
    return false;
}

TEST(the_isviewer_leaves_a_large_roms_data_alone) {
    enum { LARGE = 64 << 20, UNDER_TEXT = 0x3FF0020 };
    begin_rom();
    poke(0xB3FF0020, 'e' << 24 | 'c' << 16 | 'h' << 8 | 'o');
    peek(V0, 0xB3FF0020);
    peek(V1, 0xB3FF0020);
    pi_dma(TARGET + 8, 0x13FF0020, 4, true);
    point(A0, uncached(SCRATCH));
    immediate(SW, V0, A0, 0);
    immediate(SW, V1, A0, 4);
    pi_dma(TARGET, 0x13FF0020, 12, false);
    poke(0xB3FF0014, 12);
    uint8_t *large = calloc(1, LARGE);
    assert_non_null(large);
    memcpy(large, rom, sizeof rom);
    memcpy(large + UNDER_TEXT, "data", sizeof "data");
    char text[16] = "";
    glow64_console_run(&(glow64_console_desc){.playback = {.threads = 1, .user = text, .print = keep_text}}, large,
                       LARGE, NULL);
    free(large);
    assert_string_equal(text, "echodatadata");
}

int run_bus_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeat_mode_fills_from_one_store),
        cmocka_unit_test(a_repeat_wraps_within_its_row),
        cmocka_unit_test(hidden_bits_can_be_read_and_written),
        cmocka_unit_test(the_span_buffer_has_rows_of_72_bits),
        cmocka_unit_test(a_misaligned_transfer_loses_bytes),
        cmocka_unit_test(the_end_of_a_row_shortens_two_blocks),
        cmocka_unit_test(a_store_lingers_on_the_cartridges_bus),
        cmocka_unit_test(a_transfer_takes_a_consoles_time),
        cmocka_unit_test(the_isviewer_leaves_a_large_roms_data_alone),
    };
    return cmocka_run_group_tests_name("buses", tests, NULL, NULL);
}
