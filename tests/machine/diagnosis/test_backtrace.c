#include "machine/diagnosis/suites.h"
#include "symbols/images.h"

#include <glow64/symbols.h>

enum { FP = 30, ROM_PROGRAM = 0x1000, ROM_TABLES = 0x3000 };

static uint32_t crash(void) {
    emit(BREAK);
    return here() - 4;
}

static void expect_stack(const uint32_t *expected, size_t count) {
    outcome result = run();
    assert_false(result.succeeded);
    assert_int_equal(result.ending.stack.count, count);
    for (size_t i = 0; i < count; i++) assert_int_equal(result.ending.stack.addresses[i], expected[i]);
}

// Calls `inner` from a function that the entry calls, and expects both calls under `crashed`.
static void expect_two_callers(uint32_t inner, uint32_t crashed) {
    uint32_t outer = here();
    enter(48);
    uint32_t first = call(inner);
    leave(48);
    begin_main();
    uint32_t second = call(outer);
    expect_stack((uint32_t[]){crashed, first, second}, 3);
}

TEST(a_crash_is_traced_from_any_point_of_a_function) {
    for (unsigned point = 0; point < 6; point++) {
        begin_functions();
        uint32_t leaf = here(), crashed = 0;
        special(JR, 0, RA, 0);
        nop();
        uint32_t function = here();
        if (point == 0) crashed = crash();
        immediate(ADDIU, SP, SP, -32);
        if (point == 1) crashed = crash();
        immediate(SD, RA, SP, 24);
        if (point == 2) crashed = crash();
        call(leaf);
        if (point == 3) crashed = crash();
        immediate(LD, RA, SP, 24);
        if (point == 4) crashed = crash();
        immediate(ADDIU, SP, SP, 32);
        if (point == 5) crashed = crash();
        special(JR, 0, RA, 0);
        nop();
        expect_two_callers(function, crashed);
    }
}

TEST(a_leaf_is_followed_out_of_its_loop) {
    begin_functions();
    enter(64); // of another function, which must not be taken for the leaf's
    leave(64);
    uint32_t leaf = here(), crashed = crash();
    branch(BNE, V0, ZERO, here() + 16);
    nop();
    jump(J, leaf);
    nop();
    special(JR, 0, RA, 0);
    nop();
    expect_two_callers(leaf, crashed);
}

TEST(a_frame_pointer_is_followed) {
    begin_functions();
    uint32_t function = here();
    enter(32);
    immediate(SD, FP, SP, 16);
    special(OR, FP, SP, ZERO);
    immediate(ADDIU, SP, SP, -400); // an array of variable length
    uint32_t crashed = crash();
    call(function);
    expect_two_callers(function, crashed);
}

TEST(a_call_of_a_null_pointer_names_the_caller) {
    begin_functions();
    begin_main();
    special(JALR, RA, ZERO, 0);
    nop();
    expect_failure("a jump to the bad address 0x00000000");
    expect_stack((uint32_t[]){0, here() - 8}, 2);
}

TEST(a_trace_goes_on_through_an_exceptions_handler) {
    begin_functions();
    uint32_t callback = here();
    peek(V0, 0xA4900000);
    uint32_t froze = here() - 4;
    special(JR, 0, RA, 0);
    uint32_t leaf = here() + 4;
    nop();
    emit(SYSCALL);
    special(JR, 0, RA, 0);
    nop();
    begin_main();
    uint32_t handler = begin_handler();
    enter(64);
    coprocessor(COP0, MOVE_FROM, K0, EPC);
    immediate(SW, K0, SP, 40);
    uint32_t in_handler = call(callback);
    end_handler(handler);
    uint32_t in_main = call(leaf);
    outcome result = run();
    const uintptr_t expected[] = {froze, in_handler, leaf, in_main};
    assert_memory_equal(result.ending.stack.addresses, expected, sizeof expected);
}

TEST(a_dynamic_librarys_code_is_found_by_its_calls) {
    begin_functions();
    uint32_t leaf = here();
    special(JR, 0, RA, 0);
    nop();
    uint32_t library = here();
    enter(32);
    written_symbol symbols[4] = {{.function = "minigame", .file = "minigame.c", .line = 1, .starts_function = true}};
    for (unsigned i = 1; i < COUNT_OF(symbols); i++) {
        for (unsigned gap = 0; gap < i; gap++) nop();
        symbols[i] =
            (written_symbol){.address = call(leaf) - library, .function = "minigame", .file = "minigame.c", .line = 2};
    }
    uint32_t crashed = crash();
    leave(32);
    begin_main();
    call(library);
    image table = plain_table(2, symbols, COUNT_OF(symbols));
    memcpy(rom + ROM_TABLES, table.bytes, table.size);

    outcome result = run();
    assert_int_equal(result.ending.stack.addresses[0], UINT64_C(1) << 32 | (crashed - library));
    glow64_symbols *after = glow64_symbols_create(&(glow64_symbols_desc){.rom = rom, .rom_size = sizeof rom}, NULL);
    assert_string_equal(glow64_symbols_blame(after, &result.ending.stack).function, "minigame");
    glow64_symbols_destroy(after);
}

TEST(a_library_is_found_where_other_code_was_before) {
    enum { HIT_INVALIDATE_CODE = 16, CALLS = 3 };
    begin_functions();
    uint32_t leaf = here();
    branch(BEQ, A0, ZERO, here() + 12);
    nop();
    crash();
    poke(VI_REGISTERS, 2); // which takes a backtrace
    special(JR, 0, RA, 0);
    nop();
    uint32_t library = here();
    enter(32);
    written_symbol symbols[1 + CALLS] = {{.function = "minigame", .file = "minigame.c", .starts_function = true}};
    for (unsigned i = 1; i <= CALLS; i++)
        symbols[i] = (written_symbol){.address = call(leaf) - library, .function = "minigame", .file = "minigame.c"};
    leave(32);
    image table = plain_table(2, symbols, COUNT_OF(symbols));
    memcpy(rom + ROM_TABLES, table.bytes, table.size);

    // The code differs from the library's in its last call, until that is loaded.
    uint32_t last_call = library + symbols[CALLS].address;
    uint8_t *in_rom = rom + ROM_PROGRAM + last_call - ENTRY;
    uint32_t call_word = load_be32(in_rom);
    store_be32(in_rom, 0);
    begin_main();
    set(A0, 0);
    call(library);
    poke(last_call, call_word);
    point(T0, last_call);
    immediate(CACHE, HIT_INVALIDATE_CODE, T0, 0);
    set(A0, 1);
    call(library);
    assert_int_equal(run().ending.stack.addresses[1], UINT64_C(1) << 32 | symbols[1].address);
}

// Puts text into the loaded part of the ROM, and returns its address.
static uint32_t place(size_t offset, const char *text) {
    memcpy(rom + ROM_TABLES + offset, text, strlen(text) + 1);
    return ENTRY + ROM_TABLES - ROM_PROGRAM + offset;
}

static void pose_as_libdragon(void) { place(0x800, "ASSERTION FAILED: %s\nfile \"%s\", line %d"); }

TEST(a_silent_assertion_has_its_message_filled_in) {
    begin_rom();
    pose_as_libdragon();
    const uint64_t arguments[] = {
        place(0x100, "Mario"), -3, 0x4029000000000000, 0x123456789AB, 0x80001234, 'x', 3, 0x107};
    for (size_t i = 0; i < COUNT_OF(arguments); i++) store_be64(rom + ROM_TABLES + 0x200 + 8 * i, arguments[i]);
    point(A0, place(0, "lives > 0"));
    point(A1, place(0x20, "%.3s has %d, %5.2f%%, %llx at %p, %-2c|%0*hhu %n"));
    point(A2, place(0x1FF, "") + 1);
    emit(1 << 6 | SYSCALL);
    assert_string_equal(
        run().error.message,
        "the ROM failed an assertion: lives > 0; Mar has -3, 12.50%, 123456789ab at 0x80001234, x |007 %");
}

TEST(a_stack_that_reaches_the_program_is_named) {
    enum { GP = 28 };
    for (unsigned overflowed = 0; overflowed < 2; overflowed++) {
        begin_rom();
        pose_as_libdragon();
        point(GP, ENTRY + 0x10000);
        point(SP, overflowed ? ENTRY + 0x4000 : ENTRY + 0xC000);
        crash();
        assert_int_equal(strstr(run().error.message, "Its stack has overflowed") != NULL, overflowed);
    }
}

TEST(a_wait_that_times_out_is_not_the_microcodes_fault) {
    for (unsigned named = 0; named < 2; named++) {
        begin_rom();
        pose_as_libdragon();
        written_symbol function = {
            .address = ENTRY, .function = named ? "display_get" : "other", .file = "", .starts_function = true};
        image table = plain_table(2, &function, 1);
        memcpy(rom + ROM_TABLES, table.bytes, table.size);
        poke(SP_REGISTERS + 16, 2);
        poke(DP_REGISTERS + 12, 8);
        park();
        expect_failure(named ? "waiting for a buffer that was never shown"
                             : "the RSP had stopped at 0x000 with no error");
    }
}

TEST(a_rom_that_stops_swapping_buffers_has_not_hung) {
    begin_rom();
    start_video(2, 0x100000);
    wait_for_next_field();
    poke(VI_ORIGIN, 0x200000);
    wait_while(0xA4300004, 2);
    expect_failure("and then kept one buffer on screen for 2 seconds of console time; the CPU is waiting");
}

TEST(a_thread_that_its_handler_stops_has_crashed) {
    begin_functions();
    uint32_t other_thread = here();
    park();
    begin_main();
    uint32_t handler = begin_handler();
    point(K0, other_thread);
    coprocessor(COP0, MOVE_TO, K0, EPC);
    emit(ERET);
    end_handler(handler);
    immediate(ORI, K0, ZERO, 1);
    coprocessor(COP0, MOVE_TO, K0, STATUS);
    immediate(LW, V0, ZERO, 16);
    expect_failure("a read of the unmapped address 0x00000010");
}

TEST(a_call_of_abort_is_a_crash) {
    begin_functions();
    uint32_t endless = here();
    park();
    written_symbol function = {.address = here(), .function = "abort", .file = "", .starts_function = true};
    enter(32);
    call(endless);
    begin_main();
    call(function.address);
    image table = plain_table(2, &function, 1);
    memcpy(rom + ROM_TABLES, table.bytes, table.size);
    expect_failure("the ROM crashed: it called abort");
}

int run_backtrace_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_is_traced_from_any_point_of_a_function),
        cmocka_unit_test(a_leaf_is_followed_out_of_its_loop),
        cmocka_unit_test(a_frame_pointer_is_followed),
        cmocka_unit_test(a_call_of_a_null_pointer_names_the_caller),
        cmocka_unit_test(a_trace_goes_on_through_an_exceptions_handler),
        cmocka_unit_test(a_dynamic_librarys_code_is_found_by_its_calls),
        cmocka_unit_test(a_library_is_found_where_other_code_was_before),
        cmocka_unit_test(a_silent_assertion_has_its_message_filled_in),
        cmocka_unit_test(a_stack_that_reaches_the_program_is_named),
        cmocka_unit_test(a_wait_that_times_out_is_not_the_microcodes_fault),
        cmocka_unit_test(a_rom_that_stops_swapping_buffers_has_not_hung),
        cmocka_unit_test(a_thread_that_its_handler_stops_has_crashed),
        cmocka_unit_test(a_call_of_abort_is_a_crash),
    };
    return cmocka_run_group_tests_name("backtraces", tests, NULL, NULL);
}
