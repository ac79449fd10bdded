#include "machine/cpu/suites.h"

#include "base/bits.h"

#define PATTERN UINT64_C(0x8899AABBCCDDEEFF)

TEST(register_arithmetic) {
    static const struct {
        mips_function function;
        uint64_t s, t, expected;
    } cases[] = {
        {ADDU, 0x7FFFFFFF, 1, EXTENDED(0x80000000)},
        {SUBU, 0, 1, -1},
        {ADD, -5, 7, 2},
        {SUB, -1, EXTENDED(0x80000000), 0x7FFFFFFF},
        {DADDU, 0xFFFFFFFF, 1, 0x100000000},
        {DSUBU, 0, 1, -1},
        {DADD, INT64_MAX, -1, INT64_MAX - 1},
        {DSUB, -1, INT64_MIN, INT64_MAX},
        {AND, 12, 10, 8},
        {OR, 12, 10, 14},
        {XOR, 12, 10, 6},
        {NOR, 12, 10, -15},
        {SLT, -1, 0, 1},
        {SLTU, -1, 0, 0},
        {SLLV, 63, 1, EXTENDED(0x80000000)},
        {SRLV, 36, -1, 0x0FFFFFFF},
        {SRAV, 4, EXTENDED(0x80000000), EXTENDED(0xF8000000)},
        {SRAV, 4, 0x500000000, 0x50000000},
        {DSLLV, 127, 1, INT64_MIN},
        {DSRLV, 60, PATTERN, 8},
        {DSRAV, 60, PATTERN, -8},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin_rom();
        set(A0, cases[i].s);
        set(A1, cases[i].t);
        special(cases[i].function, V0, A0, A1);
        special(cases[i].function, ZERO, A0, A1);
        outcome result = run_to_here();
        assert_int_equal(result.gpr[V0], cases[i].expected);
        assert_int_equal(result.gpr[ZERO], 0);
    }
}

TEST(immediates_and_shifts) {
    begin_rom();
    set(A0, PATTERN);
    immediate(ANDI, 8, A0, 0x8001);
    immediate(XORI, 9, A0, 0xFFFF);
    immediate(ADDIU, 10, A0, -0xFF);
    immediate(DADDIU, 11, A0, -0xFF);
    immediate(SLTI, 12, A0, -1);
    immediate(SLTIU, 13, ZERO, -1);
    shift(SLL, 14, A0, 0);
    shift(SRL, 15, A0, 8);
    shift(DSLL32, 16, A0, 4);
    shift(DSRL32, 17, A0, 4);
    shift(DSRA32, 18, A0, 4);
    shift(DSRA, 19, A0, 8);
    const uint64_t expected[] = {0x8001,
                                 0x8899AABBCCDD1100,
                                 EXTENDED(0xCCDDEE00),
                                 0x8899AABBCCDDEE00,
                                 1,
                                 1,
                                 EXTENDED(0xCCDDEEFF),
                                 0xCCDDEE,
                                 0xCDDEEFF000000000,
                                 0x08899AAB,
                                 EXTENDED(0xF8899AAB),
                                 0xFF8899AABBCCDDEE};
    outcome result = run_to_here();
    assert_memory_equal(result.gpr + 8, expected, sizeof expected);
}

TEST(multiplication_and_division) {
    static const struct {
        mips_function function;
        uint64_t s, t, hi, lo;
    } cases[] = {
        {MULT, -2, 0x40000000, -1, EXTENDED(0x80000000)},
        {MULTU, -1, -1, -2, 1},
        {DMULT, INT64_MIN, 4, -2, 0},
        {DMULTU, -1, -1, -2, 1},
        {DIV, -7, 2, -1, -3},
        {DIV, 7, -2, 1, -3},
        {DIV, 7, 0, 7, -1},
        {DIV, -7, 0, -7, 1},
        {DIV, INT32_MIN, -1, 0, INT32_MIN},
        {DIVU, -1, 16, 15, 0x0FFFFFFF},
        {DIVU, -7, 0, -7, -1},
        {DDIV, INT64_MIN, -1, 0, INT64_MIN},
        {DDIVU, -1, 2, 1, INT64_MAX},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin_rom();
        set(A0, cases[i].s);
        set(A1, cases[i].t);
        special(cases[i].function, 0, A0, A1);
        special(MFHI, V0, 0, 0);
        special(MFLO, V1, 0, 0);
        outcome result = run_to_here();
        assert_int_equal(result.gpr[V0], cases[i].hi);
        assert_int_equal(result.gpr[V1], cases[i].lo);
    }
}

// Each case starts with PATTERN in memory and 0x0102030405060708 in the register, and gives what it changed.
TEST(loads_and_stores) {
    static const struct {
        mips_opcode opcode;
        int offset;
        uint64_t expected;
    } cases[] = {
        {LB, 1, EXTENDED(0xFFFFFF99)},
        {LBU, 1, 0x99},
        {LH, 2, EXTENDED(0xFFFFAABB)},
        {LHU, 2, 0xAABB},
        {LW, 4, EXTENDED(0xCCDDEEFF)},
        {LWU, 4, 0xCCDDEEFF},
        {LD, 0, PATTERN},
        {LWL, 1, EXTENDED(0x99AABB08)},
        {LWR, 1, 0x0102030405068899},
        {LWR, 3, EXTENDED(0x8899AABB)},
        {LDL, 5, 0xDDEEFF0405060708},
        {LDR, 2, 0x01020304058899AA},
        {SB, 1, 0x8808AABBCCDDEEFF},
        {SH, 2, 0x88990708CCDDEEFF},
        {SW, 4, 0x8899AABB05060708},
        {SD, 0, 0x0102030405060708},
        {SWL, 1, 0x88050607CCDDEEFF},
        {SWR, 5, 0x8899AABB0708EEFF},
        {SWR, 7, 0x8899AABB05060708},
        {SDL, 5, 0x8899AABBCC010203},
        {SDR, 2, 0x060708BBCCDDEEFF},
    };
    for (size_t run = 0; run < 2 * COUNT_OF(cases); run++) {
        size_t i = run / 2;
        begin_rom();
        point(A0, run % 2 ? SCRATCH : uncached(SCRATCH));
        set(V0, PATTERN);
        immediate(SD, V0, A0, 0);
        set(V0, 0x0102030405060708);
        immediate(cases[i].opcode, V0, A0, cases[i].offset);
        if ((cases[i].opcode >= SB && cases[i].opcode <= SWR) || cases[i].opcode == SD) immediate(LD, V0, A0, 0);
        assert_int_equal(run_to_here().gpr[V0], cases[i].expected);
    }
}

TEST(stores_set_the_hidden_bits) {
    begin_rom();
    point(A0, uncached(SCRATCH));
    set(V0, 0x0001000000010001);
    immediate(SD, V0, A0, 0);
    immediate(SB, ZERO, A0, 5);
    immediate(SW, V0, A0, 8);
    immediate(SB, V0, A0, 12);
    immediate(SH, V0, A0, 14);
    assert_memory_equal(run_to_here().hidden, ((uint8_t[]){3, 0, 0, 3, 3, 3, 0, 3}), 8);
}

// 1 says that the delay slot ran, and 2 that the branch fell through.
TEST(branches_and_their_delay_slots) {
    enum { BLTZ, BGEZ, BLTZL, BGEZAL = 17 };
    static const struct {
        mips_opcode opcode;
        unsigned rt;
        int64_t value, expected;
    } cases[] = {
        {BEQ, ZERO, 0, 1},         {BEQ, ZERO, INT64_MIN, 3}, {BNE, ZERO, 1, 1},     {BLEZ, 0, 0, 1},
        {BGTZ, 0, 0, 3},           {BEQL, ZERO, 1, 2},        {BNEL, ZERO, 1, 1},    {BLEZL, 0, 1, 2},
        {BGTZL, 0, 0x80000000, 1}, {REGIMM, BLTZ, -1, 1},     {REGIMM, BGEZ, -1, 3}, {REGIMM, BLTZL, 0, 2},
        {REGIMM, BGEZAL, -1, 3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin_rom();
        set(A0, cases[i].value);
        point(RA, 0);
        uint32_t after_slot = here() + 8;
        branch(cases[i].opcode, A0, cases[i].rt, after_slot + 4);
        immediate(ORI, V0, V0, 1);
        immediate(ORI, V0, V0, 2);
        outcome result = run_to_here();
        assert_int_equal(result.gpr[V0], cases[i].expected);
        assert_int_equal(result.gpr[RA], cases[i].rt == BGEZAL ? EXTENDED(after_slot) : 0);
    }
}

TEST(code_runs_from_any_memory) {
    const uint32_t function = ENTRY + 8, copies[] = {function, function + 0x20000000, 0xB0001008};
    begin_rom();
    jump(J, function + 24);
    nop();
    immediate(ORI, T0, ZERO, 5);
    immediate(ADDIU, T0, T0, -1);
    branch(BNE, T0, ZERO, here() - 4);
    immediate(ADDIU, V0, V0, 1);
    special(JR, 0, RA, 0);
    immediate(ADDIU, V0, V0, 100);
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        point(A0, copies[i]);
        special(JALR, RA, A0, 0);
        nop();
    }
    assert_int_equal(run_to_here().gpr[V0], 3 * 105);
}

TEST(overwritten_code_runs_as_written) {
    begin_rom();
    poke(SCRATCH, RA << 21 | JR);
    for (uint32_t amount = 1; amount <= 2; amount++) {
        poke(SCRATCH + 4, ADDIU << 26 | V0 << 21 | V0 << 16 | amount);
        point(A0, SCRATCH);
        immediate(CACHE, 0x10, A0, 0); // invalidates the instruction cache's line
        jump(JAL, SCRATCH);
        nop();
    }
    assert_int_equal(run_to_here().gpr[V0], 3);
}

TEST(exceptions_name_their_cause_and_place) {
    static const struct {
        uint32_t word, code;
    } cases[] = {
        {SYSCALL, 8},
        {BREAK, 9},
        {0x7C000000, 10},
        {A0 << 21 | A0 << 16 | V0 << 11 | ADD, 12},
        {ADDI << 26 | A0 << 21 | V0 << 16 | 1, 12},
        {TEQ, 13},
        {A0 << 16 | TLT, 13},
        {(uint32_t)LW << 26 | V0 << 16 | 16, 2},
        {(uint32_t)SW << 26 | 16, 3},
        {(uint32_t)LH << 26 | V0 << 16 | 17, 4},
        {(uint32_t)SD << 26 | 20, 5},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        bool in_delay_slot = i % 2;
        uint32_t word = cases[i / 2].word, code = cases[i / 2].code;
        begin_rom();
        install_recorder();
        point(A0, INT32_MAX);
        point(K0, here() + 16);
        uint32_t start = here();
        emit(in_delay_slot ? BNE << 26 : 0);
        emit(word);
        outcome result = run_to_here();
        assert_int_equal(result.gpr[T0], EXTENDED((uint32_t)in_delay_slot << 31 | code << 2));
        assert_int_equal(result.gpr[T1], EXTENDED(in_delay_slot ? start : start + 4));
        assert_int_equal(result.gpr[T2], code <= 5 ? word & 0xFFFF : 0);
        assert_int_equal(result.gpr[V0], 0);
    }
}

TEST(a_bad_address_names_its_pair_of_pages) {
    begin_rom();
    install_recorder();
    point(A0, 0x80012000);
    point(K0, here() + 12);
    immediate(LW, V0, A0, 1);
    coprocessor(COP0, MOVE_FROM, V0, CONTEXT);
    coprocessor(COP0, MOVE_FROM, V1, ENTRY_HI);
    outcome result = run_to_here();
    assert_int_equal(result.gpr[V0], 0x00400090);
    assert_int_equal(result.gpr[V1], EXTENDED(0x80012000));
}

TEST(traps_whose_condition_fails_do_nothing) {
    begin_rom();
    set(A0, -1);
    special(TGE, 0, A0, ZERO);
    special(TGEU, 0, ZERO, A0);
    special(TLT, 0, ZERO, A0);
    special(TLTU, 0, A0, ZERO);
    special(TEQ, 0, A0, ZERO);
    special(TNE, 0, A0, A0);
    immediate(REGIMM, 14, A0, -1); // tnei
    run_to_here();
}

TEST(an_exception_breaks_the_link) {
    begin_rom();
    install_recorder();
    point(A0, SCRATCH);
    immediate(LL, V0, A0, 0);
    immediate(SC, V0, A0, 0);
    immediate(LL, V1, A0, 0);
    point(K0, here() + 12);
    emit(SYSCALL);
    immediate(SC, V1, A0, 0);
    outcome result = run_to_here();
    assert_int_equal(result.gpr[V0], 1);
    assert_int_equal(result.gpr[V1], 0);
}

TEST(a_disabled_fpu_says_so) {
    begin_rom();
    install_recorder();
    coprocessor(COP0, MOVE_TO, ZERO, STATUS);
    point(K0, here() + 12);
    coprocessor(COP1, MOVE_FROM, V0, 0);
    assert_int_equal(run_to_here().gpr[T0], 1 << 28 | 11 << 2);
}

TEST(the_timer_interrupts_an_idle_cpu_on_time) {
    enum { DELAY = 40000000 };
    begin_rom();
    uint32_t handler = begin_handler();
    coprocessor(COP0, MOVE_FROM, V0, COUNT);
    coprocessor(COP0, MOVE_FROM, V1, CAUSE);
    coprocessor(COP0, MOVE_TO, ZERO, COMPARE);
    emit(ERET);
    end_handler(handler);
    point(A0, DELAY);
    coprocessor(COP0, MOVE_TO, ZERO, COUNT);
    coprocessor(COP0, MOVE_TO, A0, COMPARE);
    point(A0, 0x8001);
    coprocessor(COP0, MOVE_TO, A0, STATUS);
    branch(BEQ, V0, ZERO, here());
    nop();
    outcome result = run_to_here();
    assert_in_range(result.gpr[V0], DELAY, DELAY + 32); // with a miss of the instruction cache
    assert_int_equal(result.gpr[V1], 0x8000);
}

TEST(a_wait_for_count_is_not_overshot) {
    enum { DELAY = 123457, WAITS = 20 };
    begin_rom();
    point(A0, DELAY);
    point(A1, WAITS);
    coprocessor(COP0, MOVE_TO, ZERO, COUNT);
    uint32_t outer = here();
    coprocessor(COP0, MOVE_FROM, T0, COUNT);
    coprocessor(COP0, MOVE_FROM, V0, COUNT);
    special(SUBU, T1, V0, T0);
    special(SLTU, T1, T1, A0);
    branch(BNE, T1, ZERO, outer + 4);
    nop();
    immediate(ADDIU, A1, A1, -1);
    branch(BNE, A1, ZERO, outer);
    nop();
    assert_in_range(run_to_here().gpr[V0], WAITS * DELAY, WAITS * (DELAY + 16));
}

// Its registers repeat from lap to lap, and only memory tells it from a wait.
TEST(a_loop_that_counts_in_memory_is_not_idle) {
    enum { LAPS = 30000, LAP_CYCLES = 7 };
    begin_rom();
    point(A0, SCRATCH);
    coprocessor(COP0, MOVE_TO, ZERO, COUNT);
    uint32_t loop = here();
    immediate(LW, T0, A0, 0);
    immediate(ADDIU, T0, T0, 1);
    immediate(SW, T0, A0, 0);
    immediate(SLTI, T0, T0, LAPS);
    branch(BNE, T0, ZERO, loop);
    nop();
    coprocessor(COP0, MOVE_FROM, V0, COUNT);
    immediate(LW, V1, A0, 0);
    outcome result = run_to_here();
    assert_in_range(result.gpr[V0], LAPS * LAP_CYCLES / 2, LAPS * LAP_CYCLES / 2 + 100);
    assert_int_equal(result.gpr[V1], LAPS);
}

TEST(the_second_coprocessor_is_a_latch_that_must_be_enabled) {
    begin_rom();
    install_recorder();
    point(K0, here() + 12);
    coprocessor(COP2, MOVE_FROM, V0, 0);
    point(A0, 1 << 30);
    coprocessor(COP0, MOVE_TO, A0, STATUS);
    coprocessor(COP2, MOVE_TO, A0, 5);
    coprocessor(COP2, MOVE_FROM, V0, 6);
    outcome result = run_to_here();
    assert_int_equal(result.gpr[T0], 2 << 28 | 11 << 2);
    assert_int_equal(result.gpr[V0], 1 << 30);
}

static void emux(unsigned function, unsigned first, unsigned second, unsigned code) {
    emit(COP0 << 26 | 1 << 25 | first << 20 | second << 15 | code << 6 | function);
}

TEST(emux_prints_what_is_still_in_the_cache_and_exits) {
    enum { DETECT = 0x20, LOG = 0x25, CONTROL = 0x2C };
    begin_rom();
    emux(DETECT, V0, 0, 1);
    assert_int_equal(run_to_here().gpr[V0], 1 << (DETECT - 32) | 1 << (LOG - 32) | 1 << (CONTROL - 32));

    begin_rom();
    point(A0, SCRATCH);
    point(A1, 'a' << 24 | 'b' << 16 | 'c' << 8);
    immediate(SW, A1, A0, 0);
    emux(LOG, A0, 0, 0);
    point(A1, 2);
    emux(LOG, A0, A1, 1);
    emux(CONTROL, 0, 0, 1);
    emit(BREAK);
    outcome result = run();
    assert_string_equal(result.printed, "abcab");
    assert_true(result.succeeded && result.ending.exited);
}

int run_instruction_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(register_arithmetic),
        cmocka_unit_test(immediates_and_shifts),
        cmocka_unit_test(multiplication_and_division),
        cmocka_unit_test(loads_and_stores),
        cmocka_unit_test(stores_set_the_hidden_bits),
        cmocka_unit_test(branches_and_their_delay_slots),
        cmocka_unit_test(code_runs_from_any_memory),
        cmocka_unit_test(overwritten_code_runs_as_written),
        cmocka_unit_test(exceptions_name_their_cause_and_place),
        cmocka_unit_test(a_bad_address_names_its_pair_of_pages),
        cmocka_unit_test(traps_whose_condition_fails_do_nothing),
        cmocka_unit_test(an_exception_breaks_the_link),
        cmocka_unit_test(a_disabled_fpu_says_so),
        cmocka_unit_test(the_second_coprocessor_is_a_latch_that_must_be_enabled),
        cmocka_unit_test(emux_prints_what_is_still_in_the_cache_and_exits),
        cmocka_unit_test(the_timer_interrupts_an_idle_cpu_on_time),
        cmocka_unit_test(a_wait_for_count_is_not_overshot),
        cmocka_unit_test(a_loop_that_counts_in_memory_is_not_idle),
    };
    return cmocka_run_group_tests_name("instructions", tests, NULL, NULL);
}
