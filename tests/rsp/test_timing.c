// Every count here includes the cycle of the final break.
#include "rig.h"

#define SCALAR COUNT_UP(1)
#define WRITE(vd) vector(VOR, vd, 0, 0, 0)
#define READ(vs) vector(VOR, 31, vs, 0, 0)
#define IDLE_VECTOR opcode(VNULL)

TEST(a_scalar_and_a_vector_instruction_issue_together) {
    assert_int_equal(RUN(SCALAR, SCALAR), 3);
    assert_int_equal(RUN(SCALAR, WRITE(1)), 2);
    assert_int_equal(RUN(WRITE(1), SCALAR), 2);
    assert_int_equal(RUN(WRITE(1), WRITE(2), SCALAR), 3);
    assert_int_equal(RUN(READ(1), transfer(LQV, 1, 0, 0, 0)), 2);
}

TEST(a_pair_splits_if_the_second_touches_what_the_first_writes) {
    assert_int_equal(RUN(WRITE(1), transfer(LQV, 1, 0, 0, 0)), 3);
    assert_int_equal(RUN(WRITE(1), transfer(LTV, 7, 0, 0, 0)), 3);
    assert_int_equal(RUN(vector(VADD, 1, 0, 0, 0), move(CFC2, 1, 0)), 3);
    assert_int_equal(RUN(vector(VADD, 1, 0, 0, 0), move(CFC2, 1, 1)), 2);
}

TEST(a_pair_splits_on_a_field_that_only_looks_like_a_register) {
    assert_int_equal(RUN(transfer(LQV, 2, 0, 0, 0), vector(VMOV, 1, 2, 0, 0), WRITE(5), SCALAR), 4);
    assert_int_equal(RUN(transfer(LQV, 2, 0, 0, 0), vector(VMOV, 1, 3, 0, 0), WRITE(5), SCALAR), 3);
    assert_int_equal(RUN(move(MTC2, 0, 2), vector(VNOP, 2, 0, 0, 0), WRITE(5), SCALAR), 4);
    assert_int_equal(RUN(transfer(LQV, 2, 0, 0, 0), vector(VNOP, 2, 0, 0, 0), WRITE(5), SCALAR), 3);
}

TEST(a_vector_result_takes_four_cycles) {
    assert_int_equal(RUN(WRITE(1), READ(1)), 5);
    assert_int_equal(RUN(WRITE(1), IDLE_VECTOR, READ(1)), 5);
    assert_int_equal(RUN(WRITE(1), IDLE_VECTOR, IDLE_VECTOR, READ(1)), 5);
    assert_int_equal(RUN(WRITE(1), IDLE_VECTOR, IDLE_VECTOR, IDLE_VECTOR, READ(1)), 5);
    assert_int_equal(RUN(WRITE(1), READ(2)), 2); // and the break pairs with the last
}

TEST(a_scalar_load_takes_three_cycles) {
    assert_int_equal(RUN(immediate(LW, 1, 0, 0), SCALAR), 5);
    assert_int_equal(RUN(immediate(LW, 1, 0, 0), NOP, SCALAR), 5);
    assert_int_equal(RUN(immediate(LW, 1, 0, 0), NOP, NOP, SCALAR), 5);
    assert_int_equal(RUN(immediate(LW, 2, 0, 0), SCALAR), 3);
}

TEST(a_store_two_cycles_after_a_load_stalls) {
    assert_int_equal(RUN(immediate(LW, 1, 0, 0), immediate(SW, 0, 0, 0), NOP), 4);
    assert_int_equal(RUN(immediate(LW, 1, 0, 0), NOP, immediate(SW, 0, 0, 0)), 5);
    assert_int_equal(RUN(immediate(LW, 1, 0, 0), immediate(LW, 2, 0, 0), immediate(SW, 0, 0, 0)), 6);
}

TEST(branches_cost_a_cycle_and_limit_pairing) {
    assert_int_equal(RUN(immediate(BNE, 0, 0, 1), NOP), 3);
    assert_int_equal(RUN(immediate(BEQ, 0, 0, 1), NOP), 4);
    assert_int_equal(RUN(immediate(BNE, 0, 0, 1), WRITE(1), SCALAR), 4);           // a delay slot issues alone
    assert_int_equal(RUN(immediate(BEQ, 0, 0, 1), NOP, WRITE(1), SCALAR), 5);      // to 8
    assert_int_equal(RUN(immediate(BEQ, 0, 0, 2), NOP, NOP, WRITE(1), SCALAR), 6); // to 12
    assert_int_equal(RUN(immediate(BEQ, 0, 0, 1), WRITE(1), READ(1), SCALAR), 7);  // a stall across the branch
}

#define START_DMA(bytes) immediate(ORI, 1, 0, (bytes)-1), move(MTC0, 1, GLOW64_SP_RD_LEN)
#define WAIT_FOR_DMA move(MFC0, 2, GLOW64_SP_DMA_BUSY), immediate(BNE, 0, 2, -2), NOP

TEST(dma_runs_beside_the_processor_at_the_chosen_rate) {
    assert_int_equal(RUN(START_DMA(800), NOP, NOP, NOP), 1 + 100);
    rebuild((glow64_rsp_desc){.dma_rate = GLOW64_DMA_RATE_CONSOLE});
    assert_int_equal(RUN(START_DMA(800)), 1 + 27 + 145);
}

static uint64_t stepped_cycles, waited_cycles;

static void count_step(void *user __attribute__((unused)), const glow64_rsp_step *step) {
    assert_int_equal(step->cycle, stepped_cycles + step->stalls);
    unsigned cycles = step->stalls + !step->paired + step->jumps;
    stepped_cycles += cycles;
    waited_cycles += step->waits_for_dma ? cycles : 0;
}

TEST(a_wait_for_dma_takes_whole_turns_of_its_loop) {
    stepped_cycles = waited_cycles = 0;
    // The transfer ends at cycle 101. Turns of 6 cycles start at 2, so the one at 104 is the last, and takes 5.
    assert_int_equal(RUN(START_DMA(800), WAIT_FOR_DMA), 110);
    rebuild((glow64_rsp_desc){.step = count_step});
    assert_int_equal(RUN(START_DMA(800), WAIT_FOR_DMA), 110);
    assert_int_equal(stepped_cycles, 110);
    assert_int_equal(waited_cycles, 16 * 6 + 5);
}

static void assert_stuck(uint64_t limit, const char *message) {
    uint64_t cycles = 0;
    glow64_error error;
    assert_false(glow64_rsp_run_to_break(rig.rsp, 0, limit, &cycles, &error));
    assert_in_range(cycles, limit, limit + 128);
    if (!strstr(error.message, message)) fail_msg("%s", error.message);
}

TEST(endless_microcode_is_stopped_and_its_loop_named) {
    assert_stuck(5000, "in a loop from 0x000 to 0xffc");
    LOAD_AT(0, NOP, NOP, immediate(BEQ, 0, 0, -1), NOP);
    assert_stuck(UINT64_C(1) << 50, "limit of 1125899906842624 cycles: its PC is 0x008, in a loop from 0x008 to 0x00c");
    // The inner loop ends, but the outer one does not.
    LOAD_AT(0, NOP, immediate(ORI, 1, 0, 50), immediate(BNE, 0, 1, -1), immediate(ADDIU, 1, 1, -1), opcode(J) | 1, NOP);
    assert_stuck(5000, "in a loop from 0x004 to 0x014");
    LOAD_AT(0, START_DMA(800), STOP);
    assert_stuck(50, "its DMA did not end");
}

int test_timing(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_scalar_and_a_vector_instruction_issue_together),
        RIG_TEST(a_pair_splits_if_the_second_touches_what_the_first_writes),
        RIG_TEST(a_pair_splits_on_a_field_that_only_looks_like_a_register),
        RIG_TEST(a_vector_result_takes_four_cycles),
        RIG_TEST(a_scalar_load_takes_three_cycles),
        RIG_TEST(a_store_two_cycles_after_a_load_stalls),
        RIG_TEST(branches_cost_a_cycle_and_limit_pairing),
        RIG_TEST(dma_runs_beside_the_processor_at_the_chosen_rate),
        RIG_TEST(a_wait_for_dma_takes_whole_turns_of_its_loop),
        RIG_TEST(endless_microcode_is_stopped_and_its_loop_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
