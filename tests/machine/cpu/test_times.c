// The cycles that instructions and memory take on the console clock.
#include "machine/cpu/suites.h"

#include "base/bits.h"

enum { LAPS = 400, LOOP_CYCLES = 3, MOST_WORDS = 2 };

#define ACCESS(opcode, rt, base, offset) ((uint32_t)(opcode) << 26 | (base) << 21 | (rt) << 16 | (offset))
#define ALU(function, rd, rs) ((rs) << 21 | (rs) << 16 | (rd) << 11 | (function))
#define FPU(format, function, fd, fs) (COP1 << 26 | (format) << 21 | (fs) << 16 | (fs) << 11 | (fd) << 6 | (function))

// With A0 on cached memory, A1 on uncached, and A2 on a register. A word of 0 is left out.
static uint64_t cycles_per_lap(const uint32_t words[MOST_WORDS]) {
    begin_rom();
    point(A0, SCRATCH);
    point(A1, uncached(SCRATCH + 0x1000));
    point(A2, VI_REGISTERS);
    point(A3, LAPS);
    coprocessor(COP0, MOVE_FROM, V0, COUNT);
    uint32_t loop = here();
    for (int i = 0; i < MOST_WORDS; i++)
        if (words[i]) emit(words[i]);
    immediate(ADDIU, A3, A3, -1);
    branch(BNE, A3, ZERO, loop);
    nop();
    coprocessor(COP0, MOVE_FROM, V1, COUNT);
    outcome result = run_to_here();
    return (2 * (result.gpr[V1] - result.gpr[V0]) + LAPS / 2) / LAPS - LOOP_CYCLES;
}

TEST(instructions_take_their_time) {
    enum { SINGLE = 16, DOUBLE, F_ADD = 0, F_MUL = 2, F_DIV };
    static const struct {
        uint32_t words[MOST_WORDS];
        uint32_t cycles;
    } cases[] = {
        {{ALU(ADDU, T0, T0), ALU(ADDU, T1, T0)}, 2},
        {{ALU(MULT, 0, T0)}, 5},
        {{ALU(DMULTU, 0, T0)}, 8},
        {{ALU(DIV, 0, T0)}, 37},
        {{ALU(DDIV, 0, T0)}, 69},
        {{FPU(SINGLE, F_MUL, 2, 4)}, 5},
        {{FPU(DOUBLE, F_DIV, 2, 4)}, 58},
        {{FPU(SINGLE, F_ADD, 2, 4), FPU(SINGLE, F_ADD, 6, 4)}, 6},
        {{FPU(SINGLE, F_ADD, 2, 4), FPU(SINGLE, F_ADD, 6, 2)}, 7},
        {{ACCESS(LW, T0, A0, 0), ALU(ADDU, T1, T2)}, 2},
        {{ACCESS(LW, T0, A0, 0), ALU(ADDU, T1, T0)}, 3},
        {{ACCESS(SW, T0, A0, 0), ACCESS(LW, T1, A0, 4)}, 3},
        {{ACCESS(LW, T0, A1, 0)}, 32},
        {{ACCESS(LD, T0, A1, 0)}, 35},
        {{ACCESS(LW, T0, A2, 0)}, 22},
        {{ACCESS(LW, T0, A0, 0), ACCESS(LW, T1, A0, 0x2000)}, 2 * 43},
        // A write costs nothing while the bus keeps up, but a read waits for it.
        {{ACCESS(SW, T0, A1, 0), ALU(DIV, 0, T0)}, 1 + 37},
        {{ACCESS(SW, T0, A1, 0), ACCESS(LW, T1, A1, 0)}, 18 + 32},
        {{ACCESS(SW, T0, A1, 0)}, 18 - LOOP_CYCLES},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_int_equal(cycles_per_lap(cases[i].words), cases[i].cycles);
}

TEST(code_is_slow_the_first_time) {
    enum { LINES = 20, FILL = 46 };
    begin_rom();
    while (here() % 32) nop();
    uint32_t start = here();
    special(OR, V0, V1, ZERO);
    coprocessor(COP0, MOVE_FROM, T0, COUNT);
    for (int i = 0; i < 8 * LINES; i++) nop();
    coprocessor(COP0, MOVE_FROM, V1, COUNT);
    immediate(XORI, T1, T1, 1);
    branch(BNE, T1, ZERO, start);
    special(SUBU, V1, V1, T0);
    outcome result = run_to_here();
    assert_in_range(2 * result.gpr[V1], 8 * LINES, 8 * LINES + 2);
    assert_in_range(2 * result.gpr[V0], (8 + FILL) * LINES, (8 + FILL) * LINES + 2);
}

int run_time_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instructions_take_their_time),
        cmocka_unit_test(code_is_slow_the_first_time),
    };
    return cmocka_run_group_tests_name("times", tests, NULL, NULL);
}
