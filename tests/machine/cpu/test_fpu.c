#include "machine/cpu/suites.h"

#include "base/bits.h"

enum { S = 16, D = 17, W = 20, L = 21 };
enum { F_ADD, F_SUB, F_MUL, F_DIV, F_SQRT, F_ABS, F_MOV, F_NEG, ROUND_L, ROUND_W = 12, TRUNC_W, CEIL_W, FLOOR_W };
enum { CVT_S = 32, CVT_D, CVT_W = 36, C_UN = 49, C_EQ, C_LT = 60 };
enum { NEAREST, TO_ZERO, UP, DOWN, TRAP_DIVISION = 1 << 10, CONDITION = 1 << 23, FLUSH = 1 << 24 };
enum { INEXACT = 1, UNDERFLOW = 2, OVERFLOW = 4, BY_ZERO = 8, INVALID = 16 };
enum { ONE = 0x3F800000, THREE = 0x40400000, TINY = 0x00800000, HUGE = 0x7F7FFFFF, INFINITE = 0x7F800000 };
#define MINUS UINT32_C(0x80000000)
#define DOUBLE_ONE UINT64_C(0x3FF0000000000000)
#define DOUBLE_TINY UINT64_C(0x0010000000000000)
#define DOUBLE_THREE UINT64_C(0x4008000000000000)

typedef struct {
    uint16_t format, function;
    uint32_t control;
    uint64_t s, t, expected;
    uint64_t causes;
} calculation;

// Leaves the result in V0, and the control register in V1.
static void calculate(calculation c) {
    begin_rom();
    set(A0, c.s);
    set(A1, c.t);
    point(A2, c.control);
    coprocessor(COP1, DMOVE_TO, A0, 1);
    coprocessor(COP1, DMOVE_TO, A1, 2);
    coprocessor(COP1, CONTROL_TO, A2, 31);
    emit(COP1 << 26 | c.format << 21 | 2 << 16 | 1 << 11 | 3 << 6 | c.function);
    coprocessor(COP1, DMOVE_FROM, V0, 3);
    coprocessor(COP1, CONTROL_FROM, V1, 31);
}

TEST(results_and_flags) {
    static const calculation cases[] = {
        {S, F_ADD, NEAREST, ONE, THREE, 0x40800000, 0},
        {S, F_ADD, NEAREST, ONE, TINY, ONE, INEXACT},
        {S, F_ADD, UP, ONE, TINY, ONE + 1, INEXACT},
        {S, F_SUB, TO_ZERO, ONE, TINY, ONE - 1, INEXACT},
        {S, F_SUB, DOWN, ONE, ONE, MINUS, 0},
        {S, F_DIV, NEAREST, ONE, THREE, 0x3EAAAAAB, INEXACT},
        {S, F_DIV, TO_ZERO, ONE, THREE, 0x3EAAAAAA, INEXACT},
        {S, F_DIV, DOWN, MINUS | ONE, THREE, 0xBEAAAAAB, INEXACT},
        {S, F_DIV, NEAREST, ONE, 0, INFINITE, BY_ZERO},
        {S, F_DIV, NEAREST, 0, 0, 0x7FBFFFFF, INVALID},
        {S, F_MUL, NEAREST, HUGE, THREE, INFINITE, OVERFLOW | INEXACT},
        {S, F_ADD, UP, HUGE, ONE, INFINITE, OVERFLOW | INEXACT},
        {S, F_MUL, TO_ZERO, HUGE, THREE, HUGE, OVERFLOW | INEXACT},
        {S, F_MUL, FLUSH, TINY, MINUS | TINY, MINUS, UNDERFLOW | INEXACT},
        {S, F_MUL, FLUSH | UP, TINY, TINY, TINY, UNDERFLOW | INEXACT},
        {S, F_SQRT, NEAREST, 0x41100000, 0, THREE, 0},
        {S, F_ABS, NEAREST, MINUS | ONE, 0, ONE, 0},
        {S, F_NEG, NEAREST, 0, 0, MINUS, 0},
        {S, F_MOV, NEAREST, 1, 0, 1, 0},
        {D, F_DIV, NEAREST, DOUBLE_ONE, DOUBLE_THREE, 0x3FD5555555555555, INEXACT},
        {D, F_DIV, UP, DOUBLE_ONE, DOUBLE_THREE, 0x3FD5555555555556, INEXACT},
        {D, F_MUL, UP, DOUBLE_ONE + 1, DOUBLE_ONE + 1, DOUBLE_ONE + 3, INEXACT},
        {D, F_MUL, UP, DOUBLE_ONE + 1, DOUBLE_TINY + 1, DOUBLE_TINY + 3, INEXACT},
        {S, ROUND_W, UP, 0x40200000, 0, 2, INEXACT}, // 2.5
        {S, CEIL_W, NEAREST, 0x40200000, 0, 3, INEXACT},
        {S, TRUNC_W, NEAREST, 0xC0200000, 0, 0xFFFFFFFE, INEXACT},
        {S, FLOOR_W, NEAREST, 0xC0200000, 0, 0xFFFFFFFD, INEXACT},
        {S, CVT_W, UP, 0x40200000, 0, 3, INEXACT},
        {S, ROUND_L, NEAREST, MINUS | THREE, 0, -3, 0},
        {S, CVT_D, NEAREST, THREE, 0, DOUBLE_THREE, 0},
        {D, CVT_S, UP, DOUBLE_ONE + 1, 0, ONE + 1, INEXACT},
        {W, CVT_S, NEAREST, 0x1000001, 0, 0x4B800000, INEXACT},
        {L, CVT_D, NEAREST, 3, 0, DOUBLE_THREE, 0},
    };
    // Once the inexact flag is set, ordinary numbers take a shorter way.
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        calculation c = cases[i / 2];
        c.control |= i % 2 ? INEXACT << 2 : 0;
        calculate(c);
        outcome result = run_to_here();
        assert_int_equal(result.gpr[V0], c.expected);
        assert_int_equal(result.gpr[V1], c.control | c.causes << 12 | c.causes << 2);
    }
}

TEST(comparisons_steer_branches) {
    static const calculation cases[] = {
        {S, C_LT, 0, ONE, THREE, true, 0},        {S, C_LT, CONDITION, ONE, ONE, false, 0},
        {S, C_EQ, 0, 0, MINUS, true, 0},          {S, C_EQ, 0, INFINITE + 1, INFINITE + 1, false, 0},
        {S, C_UN, 0, INFINITE + 1, ONE, true, 0}, {D, C_LT, 0, DOUBLE_ONE, DOUBLE_ONE + 1, true, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        calculate(cases[i]);
        branch(COP1, 8, 3, here() + 8); // bc1tl
        immediate(ORI, T0, ZERO, 1);
        assert_int_equal(run_to_here().gpr[T0], cases[i].expected);
    }
}

TEST(what_traps_on_a_console_traps_here) {
    calculate((calculation){S, F_DIV, TRAP_DIVISION, .s = ONE});
    expect_failure("a floating-point division by zero");
    calculate((calculation){S, F_ADD, FLUSH | INEXACT << 2, .s = ONE, .t = 1});
    expect_failure("denormal");
    calculate((calculation){S, F_MUL, INEXACT << 2, .s = TINY, .t = TINY});
    expect_failure("denormal");
    calculate((calculation){S, TRUNC_W, INEXACT << 2, .s = 0x4F000000});
    expect_failure("out of range");
}

TEST(without_fr_registers_pair_up) {
    begin_rom();
    point(A0, 0x20000000);
    coprocessor(COP0, MOVE_TO, A0, STATUS);
    point(A1, SCRATCH);
    poke(SCRATCH, 0x11223344);
    immediate(LWC1, 3, A1, 0);
    coprocessor(COP1, MOVE_TO, A0, 2);
    immediate(SDC1, 2, A1, 8);
    immediate(LD, V0, A1, 8);
    assert_int_equal(run_to_here().gpr[V0], 0x1122334420000000);
}

int run_fpu_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_and_flags),
        cmocka_unit_test(comparisons_steer_branches),
        cmocka_unit_test(what_traps_on_a_console_traps_here),
        cmocka_unit_test(without_fr_registers_pair_up),
    };
    return cmocka_run_group_tests_name("fpu", tests, NULL, NULL);
}
