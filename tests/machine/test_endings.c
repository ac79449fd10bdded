#include "machine/cartridge.h"

#include "base/bits.h"

static void expect_refusal(size_t size, const char *text) {
    glow64_error error;
    assert_false(glow64_console_run(&(glow64_console_desc){0}, rom, size, &error));
    assert_non_null(strstr(error.message, text));
}

TEST(a_file_that_cannot_boot_is_refused) {
    begin_rom();
    expect_refusal(3, "not a Nintendo 64 ROM");
    expect_refusal(100, "cut short");
    expect_refusal(0x1000, "cut short");
    expect_refusal(GLOW64_ROM_SIZE_LIMIT + 1, "the limit is 252 MiB");
    store_be32(rom + 8, 0x80800000);
    expect_refusal(sizeof rom, "entry point 0x80800000");
    store_be32(rom, 0x89504E47);
    expect_refusal(sizeof rom, "not a Nintendo 64 ROM");
}

TEST(a_jump_to_itself_is_the_end) {
    begin_rom();
    nop();
    park();
    outcome result = run();
    assert_true(result.succeeded && result.ending.ended && !result.ending.video_on);
    assert_int_equal(result.ending.pc, ENTRY + 4);
}

TEST(a_wait_for_nothing_is_a_hang) {
    begin_rom();
    wait_while(0xA4300004, 2);
    expect_failure("hangs: it showed no new picture and printed nothing for 2 seconds of console time; the CPU is "
                   "waiting at 0x80001000");
}

TEST(printing_does_not_excuse_a_rom_for_ever) {
    begin_rom();
    wait_for_next_field();
    print(".");
    jump(J, ENTRY);
    nop();
    expect_failure("hangs: it showed no new picture for 40 seconds");
}

TEST(an_exception_without_a_handler_is_a_crash) {
    begin_rom();
    immediate(SW, ZERO, ZERO, 0x24);
    expect_failure("crashed at 0x80001000: a write to the unmapped address 0x00000024");
}

TEST(a_crash_screen_is_not_a_picture) {
    begin_rom();
    uint32_t handler = begin_handler();
    start_video(2, 0x100000);
    park();
    end_handler(handler);
    emit(BREAK);
    outcome result = run_with((glow64_console_desc){.show_fields = true});
    assert_non_null(strstr(result.error.message, "a break instruction"));
    assert_int_equal(result.frame_count, 0);
}

TEST(one_return_ends_an_exception_inside_a_handler) {
    begin_rom();
    uint32_t handler = begin_handler();
    branch(BNE, T0, ZERO, here() + 12); // the second time
    immediate(ORI, T0, ZERO, 1);
    emit(BREAK);
    coprocessor(COP0, MOVE_TO, K0, EPC);
    emit(ERET);
    end_handler(handler);
    point(K0, here() + 12);
    emit(BREAK);
    park();
    outcome result = run();
    assert_true(result.succeeded && result.ending.ended);
}

TEST(a_printed_assertion_is_repeated) {
    begin_rom();
    print("ASSERTION FAI");
    print("LED: x > 0\nfile \"a.c\", line 7\n\nbacktrace\n");
    park();
    outcome result = run();
    assert_string_equal(result.error.message, "the ROM failed an assertion: x > 0; file \"a.c\", line 7");
}

// Makes the program the ROM's loader, with the banner that makes that run.
static void pose_as_libdragon(void) {
    memcpy(rom + 0x40, rom + 0x1000, here() - ENTRY);
    memcpy(rom + 0x800, " Libdragon IPL3 ", sizeof " Libdragon IPL3 ");
}

TEST(a_silent_rsp_crash_is_recognised) {
    begin_rom();
    poke(0xA4001000, BEQ << 26 | 0xFFFF);
    poke(SP_REGISTERS + 16, 1);
    poke(SP_REGISTERS + 16, 2);
    poke(DP_REGISTERS + 12, 8);
    branch(BEQ, ZERO, ZERO, here());
    nop();
    pose_as_libdragon();
    expect_failure("microcode hung at RSP address 0x000");
}

TEST(a_silent_assertion_is_read_from_memory) {
    begin_rom();
    poke(SCRATCH, 'x' << 24 | '>' << 16 | '0' << 8);
    point(A0, SCRATCH);
    point(A1, SCRATCH + 4);
    poke(SCRATCH + 8, 1 << 6 | SYSCALL);
    point(A2, SCRATCH + 8);
    special(JR, 0, A2, 0);
    nop();
    pose_as_libdragon();
    expect_failure("failed an assertion: x>0");
}

TEST(a_read_beyond_the_file_is_named) {
    begin_rom();
    peek(V0, 0xB0000000 + ROM_SIZE);
    emit(BREAK);
    expect_failure("it had read beyond its 16384 bytes: is the file cut short");

    begin_rom();
    poke(0xA4600004, 0x10000000 + ROM_SIZE - 256);
    poke(0xA460000C, 511);
    branch(BEQ, ZERO, ZERO, here());
    nop();
    pose_as_libdragon();
    assert_true(run().succeeded);
    expect_refusal(ROM_SIZE - 100, "cut short: it loads data from beyond its 16284 bytes");
}

TEST(what_freezes_a_console_is_a_crash) {
    begin_rom();
    peek(V0, 0xA4900000);
    expect_failure("crashed at 0x80001008: no device answers at 0x04900000");
    begin_rom();
    jump(J, 0x80800000);
    expect_failure("0x80800000, where there is no code");
}

int run_ending_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_cannot_boot_is_refused),
        cmocka_unit_test(a_jump_to_itself_is_the_end),
        cmocka_unit_test(a_wait_for_nothing_is_a_hang),
        cmocka_unit_test(printing_does_not_excuse_a_rom_for_ever),
        cmocka_unit_test(an_exception_without_a_handler_is_a_crash),
        cmocka_unit_test(a_crash_screen_is_not_a_picture),
        cmocka_unit_test(one_return_ends_an_exception_inside_a_handler),
        cmocka_unit_test(a_printed_assertion_is_repeated),
        cmocka_unit_test(a_silent_assertion_is_read_from_memory),
        cmocka_unit_test(a_silent_rsp_crash_is_recognised),
        cmocka_unit_test(a_read_beyond_the_file_is_named),
        cmocka_unit_test(what_freezes_a_console_is_a_crash),
    };
    return cmocka_run_group_tests_name("endings", tests, NULL, NULL);
}
