#include "machine/clock/suites.h"

#include <stdio.h>

static const uint32_t buffers[] = {SECOND, THIRD, FIRST};

TEST(a_picture_takes_one_field_however_long_its_work) {
    static const uint32_t laps[] = {1, 3000000}; // the second is six fields on a console
    for (size_t i = 0; i < COUNT_OF(laps); i++) {
        begin_game(GLOW64_CLOCK_STEADY);
        for (unsigned frame = 0; frame < COUNT_OF(buffers); frame++) {
            work(laps[i]);
            hand_over(buffers[frame]);
            read_count(T0 + frame);
        }
        outcome result = run_to_here();
        assert_int_equal(result.frame_count, COUNT_OF(buffers));
        for (unsigned frame = 0; frame < COUNT_OF(buffers); frame++)
            assert_int_equal(result.gpr[T0 + frame], (frame + 1) * COUNTS_A_FIELD);
    }
}

TEST(a_picture_that_the_rdp_finishes_takes_one_too) {
    begin_game(GLOW64_CLOCK_STEADY);
    point(DRAWN, SECOND);
    draw(WORDS(FILL(SECOND, 240), SYNC(FULL)));
    work(2);
    read_count(V0);
    outcome result = run_to_here();
    assert_int_equal(result.frame_count, 1);
    assert_int_equal(result.gpr[V0], COUNTS_A_FIELD);
}

TEST(masking_interrupts_for_another_reason_takes_no_time) {
    begin_game(GLOW64_CLOCK_STEADY);
    hand_over(0);
    read_count(V0);
    assert_int_equal(run_to_here().gpr[V0], 0);
}

static glow64_controller press_frame_number(void *user, uint32_t frames_shown) {
    char *log = ((outcome *)user)->printed;
    sprintf(log + strlen(log), "%u", frames_shown);
    return (glow64_controller){0};
}

TEST(buttons_follow_the_programs_own_frames) {
    static const uint32_t request[16] = {0xFF010401, 0xFFFFFFFF, 0xFE000000, [15] = 1};
    begin_game(GLOW64_CLOCK_STEADY);
    for (size_t i = 0; i < COUNT_OF(request); i++) poke(in_rdram(TEXTURE + 4 * i), request[i]);
    poke(0xA4800000, TEXTURE);
    poke(0xA4800010, 0x1FC007C0);
    for (size_t frame = 0; frame < COUNT_OF(buffers); frame++) {
        poke(0xA4800004, 0x1FC007C0);
        hand_over(buffers[frame]);
    }
    print("$");
    assert_string_equal(run_with((glow64_console_desc){.playback.controller = press_frame_number}).printed, "012$");
}

TEST(no_elapsed_time_is_zero_and_the_steps_do_not_add_up) {
    begin_game(GLOW64_CLOCK_STEADY);
    read_count(V0);
    read_count(V1);
    hand_over(SECOND);
    read_count(A1);
    outcome result = run_to_here();
    assert_int_equal(result.gpr[V1] - result.gpr[V0], COUNTS_A_READING);
    assert_int_equal(result.gpr[A1], COUNTS_A_FIELD);
}

TEST(a_division_by_the_time_of_work_points_to_the_console_clock) {
    begin_game(GLOW64_CLOCK_STEADY);
    poke(in_rdram(0x180), 0); // no handler
    read_count(V0);
    read_count(V1);
    special(TEQ, 0, ZERO, ZERO);
    expect_failure("it needs the console clock");
}

TEST(a_timeout_leaves_the_clock_alone) {
    begin_game(GLOW64_CLOCK_STEADY);
    read_count(T0);
    immediate(ADDIU, T0, T0, 1000);
    read_count(T1);
    for (int i = 0; i < 200; i++) nop();
    read_count(V0);
    assert_int_equal(run_to_here().gpr[V0], 0);
}

TEST(a_wait_for_count_ends_exactly) {
    enum { DELAY = 1234567 };
    for (uint32_t laps = 1; laps < 2000; laps += 331) {
        begin_game(GLOW64_CLOCK_STEADY);
        work(laps);
        point(A1, DELAY);
        uint32_t loop = here();
        read_count(V0);
        special(SLTU, T0, V0, A1);
        branch(BNE, T0, ZERO, loop);
        nop();
        assert_int_equal(run_to_here().gpr[V0], DELAY);
    }
}

// As get_ticks does. Run in full, at a microsecond a lap, it would end at a multiple of that.
TEST(a_wait_that_stores_its_readings_is_skipped) {
    enum { DELAY = 2000001 };
    begin_game(GLOW64_CLOCK_STEADY);
    point(A1, DELAY);
    point(A2, SCRATCH);
    point(V0, 0);
    uint32_t loop = here();
    immediate(SW, V0, A2, 0);
    special(SLTU, T0, V0, A1);
    branch(BEQ, T0, ZERO, here() + 20);
    nop();
    read_count(V0);
    jump(J, loop);
    nop();
    assert_int_equal(run_to_here().gpr[V0], DELAY);
}

TEST(a_timer_of_two_fields_comes_before_the_third_frame) {
    begin_game(GLOW64_CLOCK_STEADY);
    point(T0, 2 * COUNTS_A_FIELD + 3 * COUNTS_A_READING);
    coprocessor(COP0, MOVE_TO, T0, COMPARE);
    hand_over(SECOND);
    special(OR, V0, TIMERS, ZERO);
    hand_over(THIRD);
    outcome result = run_to_here();
    assert_int_equal(result.gpr[V0], 0);
    assert_int_equal(result.gpr[TIMERS], 1);
}

// Each lap changes a register, so only patience ends it. The divisions make its seconds of work quick to run.
TEST(a_wait_that_keeps_busy_ends) {
    begin_game(GLOW64_CLOCK_STEADY);
    uint32_t loop = here();
    immediate(ADDIU, V0, V0, 1);
    for (int i = 0; i < 8; i++) special(DDIVU, 0, V0, V0);
    immediate(SLTI, T0, FIELDS, 5);
    branch(BNE, T0, ZERO, loop);
    nop();
    assert_int_equal(run_to_here().gpr[FIELDS], 5);
}

TEST(a_wait_with_loops_of_its_own_is_skipped) {
    begin_game(GLOW64_CLOCK_STEADY);
    uint32_t loop = here();
    work(200);
    immediate(SLTI, T0, FIELDS, 3);
    branch(BNE, T0, ZERO, loop);
    nop();
    read_count(V0);
    assert_in_range(run_to_here().gpr[V0], 2 * COUNTS_A_FIELD, 2 * COUNTS_A_FIELD + COUNTS_A_FIELD / 100);
}

TEST(a_wait_for_the_same_line_takes_a_field_each_time) {
    begin_game(GLOW64_CLOCK_STEADY);
    point(A1, 0x200);
    point(A2, 4);
    uint32_t loop = here();
    peek(T0, VI_CURRENT);
    branch(BNE, T0, A1, loop);
    nop();
    immediate(ADDIU, A2, A2, -1);
    branch(BNE, A2, ZERO, loop);
    nop();
    assert_int_equal(run_to_here().gpr[FIELDS], 4);
}

TEST(a_program_that_never_waits_gets_one_picture_a_field) {
    begin_game(GLOW64_CLOCK_STEADY);
    for (size_t i = 0; i < 6; i++) {
        poke(VI_ORIGIN, buffers[i % COUNT_OF(buffers)]);
        work(2);
    }
    park();
    outcome result = run();
    assert_int_equal(result.frame_count, 6);
    for (size_t i = 0; i < result.frame_count; i++) {
        assert_int_equal(result.frames[i].framebuffer.address, buffers[i % COUNT_OF(buffers)]);
        assert_int_equal(result.frames[i].field, result.frames[0].field + i);
    }
}

// libdragon's getentropy hashes it.
TEST(the_rdps_clock_does_not_count_work) {
    begin_game(GLOW64_CLOCK_STEADY);
    MICROCODE(RSP_FETCH(0, TEXTURE, 4096), BREAK);
    poke(SP_STATUS, 1);
    work(1000);
    peek(V0, DP_REGISTERS + 16);
    assert_int_equal(run_to_here().gpr[V0], 0);
}

TEST(microcode_that_never_rests_runs_beside_the_cpu) {
    begin_game(GLOW64_CLOCK_STEADY);
    MICROCODE(RSP_FETCH(0, TEXTURE, 4096), RSP_IMMEDIATE(LW, T1, ZERO, 0), RSP_IMMEDIATE(BEQ, ZERO, T1, -15), 0, BREAK);
    poke(SP_STATUS, 1);
    peek(V0, SP_STATUS);
    poke(in_rdram(TEXTURE), 1);
    uint32_t loop = here();
    peek(T0, SP_STATUS);
    immediate(ANDI, T0, T0, 1);
    branch(BEQ, T0, ZERO, loop);
    nop();
    assert_int_equal(run_to_here().gpr[V0] & 1, 0);
}

int run_steady_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_picture_takes_one_field_however_long_its_work),
        cmocka_unit_test(a_picture_that_the_rdp_finishes_takes_one_too),
        cmocka_unit_test(masking_interrupts_for_another_reason_takes_no_time),
        cmocka_unit_test(buttons_follow_the_programs_own_frames),
        cmocka_unit_test(no_elapsed_time_is_zero_and_the_steps_do_not_add_up),
        cmocka_unit_test(a_division_by_the_time_of_work_points_to_the_console_clock),
        cmocka_unit_test(a_timeout_leaves_the_clock_alone),
        cmocka_unit_test(a_wait_for_count_ends_exactly),
        cmocka_unit_test(a_wait_that_stores_its_readings_is_skipped),
        cmocka_unit_test(a_timer_of_two_fields_comes_before_the_third_frame),
        cmocka_unit_test(a_wait_that_keeps_busy_ends),
        cmocka_unit_test(a_wait_with_loops_of_its_own_is_skipped),
        cmocka_unit_test(a_wait_for_the_same_line_takes_a_field_each_time),
        cmocka_unit_test(a_program_that_never_waits_gets_one_picture_a_field),
        cmocka_unit_test(the_rdps_clock_does_not_count_work),
        cmocka_unit_test(microcode_that_never_rests_runs_beside_the_cpu),
    };
    return cmocka_run_group_tests_name("steady", tests, NULL, NULL);
}
