// That native code gives the interpreter's results, to the cycle.
#include "machine/cpu/suites.h"

#include "base/bits.h"

enum { CACHED = A0, UNCACHED = A1, LAPS_LEFT = A2, SUM = V0 };

static uint32_t dice;
static uint32_t roll(uint32_t sides) { return ((dice = dice * 1664525 + 1013904223) >> 8) % sides; }
#define ONE_OF(type, ...) (((const type[]){__VA_ARGS__})[roll(COUNT_OF(((const type[]){__VA_ARGS__})))])

// Few, so that an instruction often uses one twice, or the last one's result.
static unsigned any_register(void) { return ONE_OF(unsigned, ZERO, T0, T1, T2, T3); }
static int32_t any_number(void) { return roll(2) ? (int32_t)roll(0x10000) : ONE_OF(int32_t, 0, 1, -1, 0x7FFF, 0x8000); }

// Two lines share each slot of the cache, and some addresses are misaligned.
static void emit_access(void) {
    mips_opcode opcode = ONE_OF(mips_opcode, LB, LBU, LH, LHU, LW, LWU, LD, LWL, LWR, LDL, LDR, LL, LWC1, LDC1, SB, SH,
                                SW, SD, SWL, SWR, SDL, SDR, SC, SWC1, SDC1);
    unsigned rt = any_register(), base = roll(3) ? CACHED : UNCACHED;
    uint32_t offset = roll(2) * 0x2000 + roll(8) * 8;
    immediate(opcode, rt, base, (int32_t)(offset + (roll(4) ? 0 : roll(8))));
}

static void emit_floating_point(void) {
    enum { SINGLE = 16, DOUBLE, WORD = 20 };
    unsigned format = ONE_OF(unsigned, SINGLE, SINGLE, DOUBLE, WORD);
    unsigned function =
        format == WORD ? 0x20 + roll(2) : ONE_OF(unsigned, 0, 1, 2, 3, 4, 5, 6, 7, 0x0D, 0x20, 0x21, 0x32, 0x3C);
    unsigned operands = 0;
    for (int i = 0; i < 3; i++) operands = operands << 5 | any_register();
    emit(COP1 << 26 | format << 21 | operands << 6 | function);
}

static void emit_any_instruction(void) {
    unsigned d = any_register(), s = any_register(), t = any_register();
    int32_t number = any_number();
    switch (roll(10)) {
    case 0:
    case 1:
        special(ONE_OF(mips_function, SLLV, SRLV, SRAV, MFHI, MTHI, MFLO, MTLO, DSLLV, DSRLV, DSRAV, MULT, MULTU, DIV,
                       DIVU, DMULT, DMULTU, DDIV, DDIVU, ADD, ADDU, SUB, SUBU, AND, OR, XOR, NOR, SLT, SLTU, DADD,
                       DADDU, DSUB, DSUBU, TGE, TLTU, TEQ),
                d, s, t);
        break;
    case 2:
        shift(ONE_OF(mips_function, SLL, SRL, SRA, DSLL, DSRL, DSRA, DSLL32, DSRL32, DSRA32), d, t, number & 31);
        break;
    case 3:
    case 4:
        immediate(ONE_OF(mips_opcode, ADDI, ADDIU, SLTI, SLTIU, ANDI, ORI, XORI, LUI, DADDI, DADDIU), d, s, number);
        break;
    case 5:
    case 6: emit_access(); break;
    case 7: emit_floating_point(); break;
    case 8: coprocessor(COP1, ONE_OF(coprocessor_move, MOVE_FROM, DMOVE_FROM, MOVE_TO, DMOVE_TO), d, s); break;
    default:
        if (roll(2))
            coprocessor(COP1, CONTROL_FROM, d, 31);
        else
            coprocessor(COP0, MOVE_FROM, d, COUNT);
    }
}

// An exception skips its instruction, and counts.
static void install_skipper(void) {
    uint32_t handler = begin_handler();
    coprocessor(COP0, MOVE_FROM, K0, EPC);
    special(DADDU, V1, V1, K0);
    immediate(ADDIU, K0, K0, 4);
    coprocessor(COP0, MOVE_TO, K0, EPC);
    emit(ERET);
    end_handler(handler);
}

static outcome run_program(uint32_t seed) {
    enum { FPU_USABLE = 0x20000000, WIDE_FPU = 0x04000000 };
    dice = seed;
    begin_rom();
    if (seed % 3 == 0) rom_clock = GLOW64_CLOCK_STEADY;
    install_skipper();
    point(T0, FPU_USABLE | (seed % 4 ? WIDE_FPU : 0));
    coprocessor(COP0, MOVE_TO, T0, STATUS);
    point(CACHED, SCRATCH);
    point(UNCACHED, uncached(SCRATCH) + (seed % 2 ? 0 : 0x8000));
    point(LAPS_LEFT, 50);
    uint32_t loop = here();
    for (int i = 0; i < 150; i++) {
        unsigned s = any_register(), t = any_register();
        if (!roll(3)) branch(ONE_OF(mips_opcode, BEQ, BNE, BLEZ, BGTZ, BEQL, BNEL), s, t, here() + 12);
        for (int n = 0; n < 4; n++) emit_any_instruction();
        special(DADDU, SUM, SUM, T0 + i % 4);
        if (!roll(4)) special(DADDU, T0 + i % 4, SUM, LAPS_LEFT);
    }
    immediate(ADDIU, LAPS_LEFT, LAPS_LEFT, -1);
    branch(BNE, LAPS_LEFT, ZERO, loop);
    nop();
    coprocessor(COP0, MOVE_FROM, A3, COUNT);
    return run_to_here();
}

TEST(random_programs_end_alike) {
    for (uint32_t seed = 1; seed <= 100; seed++) {
        rom_interprets = true;
        outcome interpreted = run_program(seed);
        rom_interprets = false;
        outcome native = run_program(seed);
        assert_true(interpreted.gpr[SUM] && interpreted.gpr[V1]);
        assert_memory_equal(interpreted.gpr, native.gpr, sizeof native.gpr);
        assert_memory_equal(interpreted.hidden, native.hidden, sizeof native.hidden);
        assert_int_equal(interpreted.cache_mistakes, native.cache_mistakes);
    }
}

int run_native_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_programs_end_alike)};
    return cmocka_run_group_tests_name("native code", tests, NULL, NULL);
}
