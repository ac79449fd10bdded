// That decoding code into blocks, which reorders and merges instructions, changes nothing.
#include "machine/cpu/suites.h"

#include "base/bits.h"

TEST(a_branch_compares_before_its_delay_slot_writes) {
    begin_rom();
    branch(BEQ, T0, ZERO, here() + 12);
    immediate(ORI, T0, ZERO, 1);
    immediate(ORI, V0, V0, 1);
    point(T1, here() + 20);
    special(JALR, T1, T1, 0);
    special(OR, T2, T1, ZERO);
    uint32_t skipped = here();
    immediate(ORI, V0, V0, 2);
    outcome result = run_to_here();
    assert_int_equal(result.gpr[V0], 0);
    assert_int_equal(result.gpr[T2], EXTENDED(skipped));
}

// The second acts as if it stood just before the first one's target.
TEST(a_branch_in_a_delay_slot_counts_from_the_target) {
    begin_rom();
    uint32_t target = here() + 12;
    jump(J, target);
    immediate(REGIMM, 17, ZERO, 2); // bgezal
    for (int bit = 1; bit <= 8; bit *= 2) immediate(ORI, V0, V0, bit);
    outcome result = run_to_here();
    assert_int_equal(result.gpr[V0], 2 | 8);
    assert_int_equal(result.gpr[RA], EXTENDED(target + 4));
}

static uint32_t roll(uint32_t *dice) { return (*dice = *dice * 1664525 + 1013904223) >> 8; }

static void emit_random_instruction(uint32_t *dice) {
    static const mips_function functions[] = {ADDU, OR, AND, SLTU, SLLV, SRAV, SUBU, XOR};
    static const mips_opcode with_immediates[] = {ADDIU, ORI, ANDI, SLTIU, LUI, DADDIU};
    static const mips_opcode accesses[] = {LW, SW, LD, SD, LBU, SB};
    unsigned d = T0 + roll(dice) % 4, s = T0 + roll(dice) % 4, t = T0 + roll(dice) % 4;
    uint32_t choice = roll(dice), value = roll(dice);
    if (choice % 3 == 0) special(functions[choice / 3 % COUNT_OF(functions)], d, s, t);
    if (choice % 3 == 1) immediate(with_immediates[choice / 3 % COUNT_OF(with_immediates)], d, s, (int32_t)value);
    if (choice % 3 == 2) immediate(accesses[choice / 3 % COUNT_OF(accesses)], d, A0, (int32_t)(value & 0x2038));
}

// Code in the cartridge is decoded an instruction at a time.
TEST(a_random_program_gives_the_same_from_the_cartridge) {
    static const mips_opcode branches[] = {BEQ, BNE, BEQL, BNEL};
    for (uint32_t seed = 1; seed <= 8; seed++) {
        outcome results[2];
        for (int in_cartridge = 0; in_cartridge < 2; in_cartridge++) {
            uint32_t dice = seed;
            begin_rom();
            point(A0, SCRATCH);
            point(A1, (here() + 16) + (in_cartridge ? 0x30000000 : 0));
            special(JR, 0, A1, 0);
            nop();
            for (int i = 0; i < 500; i++) {
                if (roll(&dice) % 3 == 0) branch(branches[roll(&dice) % 4], T0 + i % 4, i % 3 ? ZERO : T1, here() + 12);
                for (int n = 0; n < 3; n++) emit_random_instruction(&dice);
                special(DADDU, V0, V0, T0 + i % 4);
            }
            results[in_cartridge] = run_to_here();
        }
        assert_int_not_equal(results[0].gpr[V0], 0);
        assert_int_equal(results[0].gpr[V0], results[1].gpr[V0]);
        assert_memory_equal(&results[0].gpr[T0], &results[1].gpr[T0], 4 * sizeof(uint64_t));
    }
}

// Each lap rewrites the function that it calls, until more blocks have been made than there is room for.
TEST(code_can_be_rewritten_without_end) {
    enum { LAPS = 70000, INVALIDATE_CODE = 0x10 };
    begin_rom();
    poke(SCRATCH, RA << 21 | JR);
    point(A0, SCRATCH);
    point(A1, uncached(SCRATCH));
    point(A2, ADDIU << 26 | V0 << 21 | V0 << 16 | 1);
    point(A3, LAPS);
    uint32_t loop = here();
    immediate(SW, A2, A1, 4);
    immediate(CACHE, INVALIDATE_CODE, A0, 0);
    jump(JAL, SCRATCH);
    immediate(ADDIU, A3, A3, -1);
    branch(BNE, A3, ZERO, loop);
    immediate(XORI, A2, A2, 3);
    assert_int_equal(run_to_here().gpr[V0], LAPS / 2 * (1 + 2));
}

int run_block_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_branch_compares_before_its_delay_slot_writes),
        cmocka_unit_test(a_branch_in_a_delay_slot_counts_from_the_target),
        cmocka_unit_test(a_random_program_gives_the_same_from_the_cartridge),
        cmocka_unit_test(code_can_be_rewritten_without_end),
    };
    return cmocka_run_group_tests_name("blocks", tests, NULL, NULL);
}
