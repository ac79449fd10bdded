#include "rig.h"

enum { RA = 31 };

TEST(arithmetic_on_registers) {
    static const struct {
        unsigned slot;
        uint32_t s, t, result;
    } cases[] = {
        {ADD, 0x7FFFFFFF, 1, 0x80000000},
        {ADDU, 0xFFFFFFFF, 3, 2},
        {SUB, 0x80000000, 1, 0x7FFFFFFF},
        {SUBU, 1, 3, 0xFFFFFFFE},
        {AND, 0xC000000C, 0xA000000A, 0x80000008},
        {OR, 0xC000000C, 0xA000000A, 0xE000000E},
        {XOR, 0xC000000C, 0xA000000A, 0x60000006},
        {NOR, 0xC000000C, 0xA000000A, 0x1FFFFFF1},
        {SLT, 0xFFFFFFFF, 1, 1},
        {SLT, 1, 1, 0},
        {SLTU, 0xFFFFFFFF, 1, 0},
        {SLTU, 1, 0xFFFFFFFF, 1},
        {SLLV, 36, 0x87654321, 0x76543210},
        {SRLV, 36, 0x87654321, 0x08765432},
        {SRAV, 36, 0x87654321, 0xF8765432},
        {SPECIAL + 0x18, 0x80000004, 9, 0x08000000}, // mult, on a CPU; here rs shifted by itself
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_scalar(1, cases[i].s);
        set_scalar(2, cases[i].t);
        RUN(registers(cases[i].slot, 3, 1, 2));
        assert_int_equal(scalar(3), cases[i].result);
    }
}

TEST(arithmetic_on_immediates) {
    static const struct {
        unsigned slot;
        uint32_t s, value, result;
    } cases[] = {
        {ADDI, 0x80000000, 0xFFFF, 0x7FFFFFFF},
        {ADDIU, 1, 0x8000, 0xFFFF8001},
        {SLTI, 0xFFFFFFFE, 0xFFFF, 1},
        {SLTI, 0, 0xFFFF, 0},
        {SLTIU, 0x10000, 0xFFFF, 1},
        {SLTIU, 0xFFFFFFFF, 0xFFFF, 0},
        {ANDI, 0xFFFFFF0F, 0x80FF, 0x800F},
        {ORI, 0x10000001, 0x8001, 0x10008001},
        {XORI, 0x10000001, 0x8001, 0x10008000},
        {LUI, 7, 0x8001, 0x80010000},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_scalar(1, cases[i].s);
        RUN(immediate(cases[i].slot, 3, 1, (int)cases[i].value));
        assert_int_equal(scalar(3), cases[i].result);
    }
}

TEST(shifts_by_a_constant) {
    set_scalar(1, 0x87654321);
    RUN(registers(SLL, 2, 0, 1) | 8 << 6, registers(SRL, 3, 0, 1) | 8 << 6, registers(SRA, 4, 0, 1) | 8 << 6);
    assert_int_equal(scalar(2), 0x65432100);
    assert_int_equal(scalar(3), 0x00876543);
    assert_int_equal(scalar(4), 0xFF876543);
}

TEST(zero_stays_zero) {
    set_scalar(0, 1);
    RUN(immediate(ORI, 0, 0, 5), move(MFC0, 0, GLOW64_SP_SEMAPHORE), move(MFC0, 0, GLOW64_SP_SEMAPHORE),
        immediate(ORI, 1, 0, 2));
    assert_int_equal(scalar(1), 2);
    assert_int_equal(get(GLOW64_SP_SEMAPHORE), 1);
}

TEST(an_unassigned_opcode_does_nothing) {
    set_scalar(1, 7);
    assert_int_equal(RUN(immediate(PRIMARY + 0x18, 1, 1, 1), immediate(REGIMM + 2, 0, 1, 5)), 3);
    assert_int_equal(scalar(1), 7);
}

TEST(loads_are_big_endian_unaligned_and_wrap) {
    static const uint32_t cases[][2] = {{LB, 0xFFFFFF81}, {LBU, 0x81},      {LH, 0xFFFF8182},
                                        {LHU, 0x8182},    {LW, 0x81828384}, {LWU, 0x81828384}};
    static const uint32_t addresses[] = {0x100, 0x103, 0xFFD, 0xFFF};
    for (size_t a = 0; a < COUNT_OF(addresses); a++) {
        for (uint8_t i = 0; i < 4; i++)
            glow64_rsp_write_memory(rig.rsp, (addresses[a] + i) & ADDRESS_MASK, &(uint8_t){0x81 + i}, 1);
        set_scalar(1, 0xABCD5010 + addresses[a]);
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            RUN(immediate(cases[i][0], 2, 1, -0x10));
            assert_int_equal(scalar(2), cases[i][1]);
        }
    }
}

TEST(stores_are_big_endian_unaligned_and_wrap) {
    uint8_t dmem[GLOW64_RSP_MEMORY_SIZE];
    set_scalar(1, 0x01020304);
    RUN(immediate(SB, 1, 0, 3), immediate(SH, 1, 0, 5), immediate(SW, 1, 0, -2), immediate(SW, 1, 0, 0x1009));
    glow64_rsp_read_memory(rig.rsp, 0, dmem, sizeof dmem);
    assert_memory_equal(dmem, ((uint8_t[]){3, 4, 0, 4, 0, 3, 4, 0, 0, 1, 2, 3, 4, 0}), 14);
    assert_memory_equal(dmem + 0xFFD, ((uint8_t[]){0, 1, 2}), 3);
}

TEST(branches_run_their_delay_slot_and_link_either_way) {
    static const struct {
        unsigned slot;
        bool taken[3]; // for -1, 0 and 1
        bool links;
    } cases[] = {
        {BEQ, {0, 1, 0}, false},  {BNE, {1, 0, 1}, false},  {BLEZ, {1, 1, 0}, false},  {BGTZ, {0, 0, 1}, false},
        {BLTZ, {1, 0, 0}, false}, {BGEZ, {0, 1, 1}, false}, {BLTZAL, {1, 0, 0}, true}, {BGEZAL, {0, 1, 1}, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (int value = -1; value <= 1; value++) {
            rebuild((glow64_rsp_desc){0});
            set_scalar(1, value);
            RUN(immediate(cases[i].slot, 0, 1, 2), COUNT_UP(2), COUNT_UP(3));
            assert_int_equal(scalar(2), 1);
            assert_int_equal(scalar(3), !cases[i].taken[value + 1]);
            assert_int_equal(scalar(RA), cases[i].links ? 8 : 0);
        }
    }
}

TEST(jumps_keep_only_the_bits_that_address_imem) {
    set_scalar(1, 0xF203);
    LOAD_AT(0x100, registers(JALR, 1, 1, 0), COUNT_UP(2), STOP);
    LOAD_AT(0x200, registers(JR, 0, RA, 0), COUNT_UP(2), STOP);
    RUN(opcode(JAL) | 0x4001100 / 4, COUNT_UP(2), opcode(J) | 0x14 / 4, COUNT_UP(2), COUNT_UP(3));
    assert_int_equal(scalar(1), 0x108);
    assert_int_equal(scalar(2), 4);
    assert_int_equal(scalar(3), 0);
    assert_int_equal(glow64_rsp_pc(rig.rsp), 0x18);
}

TEST(the_pc_wraps) {
    uint64_t cycles = 0;
    LOAD_AT(0xFF8, COUNT_UP(1), immediate(BGEZAL, 0, 0, 2), COUNT_UP(1), COUNT_UP(2), STOP);
    assert_true(glow64_rsp_run_to_break(rig.rsp, 0xFF8, 100, &cycles, NULL));
    assert_true(scalar(1) == 2 && scalar(2) == 0 && scalar(RA) == 4);
}

TEST(a_branch_in_a_delay_slot_takes_its_own_slot_from_the_first_target) {
    LOAD_AT(0x100, COUNT_UP(1), COUNT_UP(2), STOP);
    LOAD_AT(0x200, COUNT_UP(3), STOP);
    for (uint32_t round = 1; round <= 2; round++) {
        RUN(opcode(J) | 0x100 / 4, opcode(J) | 0x200 / 4, COUNT_UP(2));
        assert_true(scalar(1) == round && scalar(2) == 0 && scalar(3) == round);
    }
}

TEST(a_break_in_a_delay_slot_stops_at_the_target) {
    RUN(immediate(BEQ, 0, 0, 6));
    assert_int_equal(glow64_rsp_pc(rig.rsp), 0x1C);
}

int test_scalar(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(arithmetic_on_registers),
        RIG_TEST(arithmetic_on_immediates),
        RIG_TEST(shifts_by_a_constant),
        RIG_TEST(zero_stays_zero),
        RIG_TEST(an_unassigned_opcode_does_nothing),
        RIG_TEST(loads_are_big_endian_unaligned_and_wrap),
        RIG_TEST(stores_are_big_endian_unaligned_and_wrap),
        RIG_TEST(branches_run_their_delay_slot_and_link_either_way),
        RIG_TEST(jumps_keep_only_the_bits_that_address_imem),
        RIG_TEST(the_pc_wraps),
        RIG_TEST(a_branch_in_a_delay_slot_takes_its_own_slot_from_the_first_target),
        RIG_TEST(a_break_in_a_delay_slot_stops_at_the_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
