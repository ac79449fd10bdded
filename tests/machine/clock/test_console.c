#include "machine/clock/suites.h"

enum { CPU_CYCLES_A_MS = GLOW64_CPU_HZ / 1000, DP_BUSY = 0x40 };

// The microcode fetches a word within 60 cycles, and the CPU changes it later than that.
TEST(the_rsp_never_sees_memory_from_the_cpus_future) {
    for (glow64_clock clock = GLOW64_CLOCK_STEADY; clock <= GLOW64_CLOCK_CONSOLE; clock++) {
        for (uint32_t laps = 40; laps < 1000; laps *= 3) {
            begin_game(clock);
            MICROCODE(RSP_FETCH(0, TEXTURE, 8), BREAK);
            poke(in_rdram(TEXTURE), 1);
            poke(SP_STATUS, 1);
            work(laps);
            poke(in_rdram(TEXTURE), 2);
            work(2000);
            peek(V0, 0xA4000000);
            assert_int_equal(run_to_here().gpr[V0], 1);
        }
    }
}

TEST(the_rsps_dma_moves_at_the_consoles_rate) {
    enum { RCP_CYCLES = 4096 * 100 / 555 + 27 };
    begin_game(GLOW64_CLOCK_CONSOLE);
    read_count(V0);
    poke(SP_REGISTERS + 8, 4096 - 1);
    wait_while(SP_REGISTERS + 24, 1);
    read_count(V1);
    outcome result = run_to_here();
    assert_in_range(result.gpr[V1] - result.gpr[V0], RCP_CYCLES * 3 / 4, RCP_CYCLES * 3 / 4 + 150);
}

// Fill mode writes four pixels a cycle.
enum { FILL_CYCLES = 320 * 240 / 4 };

TEST(the_rdp_takes_time_and_its_counters_count) {
    begin_game(GLOW64_CLOCK_CONSOLE);
    draw(WORDS(FILL(SECOND, 240), SYNC(FULL)));
    read_count(V0);
    peek(A1, DP_STATUS);
    peek(A2, DP_REGISTERS + 8);
    wait_while(DP_STATUS, DP_BUSY);
    read_count(V1);
    peek(T0, DP_REGISTERS + 8);
    peek(T1, DP_REGISTERS + 20);
    poke(DP_STATUS, 1 << 8);
    peek(T2, DP_REGISTERS + 20);
    outcome result = run_to_here();
    assert_true(result.gpr[A1] & DP_BUSY);
    assert_true(result.gpr[A2] < result.gpr[T0]);
    assert_in_range(result.gpr[T1], FILL_CYCLES, FILL_CYCLES * 5 / 4);
    assert_in_range(result.gpr[V1] - result.gpr[V0], result.gpr[T1] * 3 / 4 - 100, result.gpr[T1] * 3 / 4 + 1000);
    assert_int_equal(result.gpr[T2], 0);
}

TEST(the_rdp_interrupts_when_it_has_finished) {
    begin_game(GLOW64_CLOCK_CONSOLE);
    work(10000); // past the first video interrupt
    point(DRAWN, SECOND);
    draw(WORDS(FILL(SECOND, 240), SYNC(FULL)));
    read_count(V0);
    branch(BEQ, READY, ZERO, here());
    nop();
    read_count(V1);
    outcome result = run_to_here();
    assert_in_range(result.gpr[V1] - result.gpr[V0], FILL_CYCLES * 3 / 4, FILL_CYCLES);
}

// A wait counts as work for up to 0.18 ms before it is found.
static void assert_ms(uint64_t cycles, double ms) {
    assert_in_range(cycles, (uint64_t)((ms * 0.99) * CPU_CYCLES_A_MS), (uint64_t)((ms + 0.2) * CPU_CYCLES_A_MS));
}

TEST(a_frames_time_leaves_out_its_wait_for_the_beam) {
    begin_game(GLOW64_CLOCK_CONSOLE);
    for (unsigned frame = 0; frame < 4; frame++) {
        work(5 * CPU_CYCLES_A_MS / 3);
        hand_over(frame % 2 ? FIRST : SECOND);
        wait_until_shown();
    }
    park();
    outcome result = run();
    assert_int_equal(result.frame_count, 4);
    glow64_frame_times times = result.frames[3].times;
    assert_ms(times.cpu, 5);
    assert_ms(times.whole, 5);
    assert_ms(times.end - times.start, 16.7);
    assert_int_equal(times.rsp + times.rdp, 0);
}

// These pictures stay on screen for one field or two.
TEST(a_slow_frame_is_charged_its_own_time) {
    begin_game(GLOW64_CLOCK_CONSOLE);
    for (unsigned frame = 0; frame < 6; frame++) {
        work(21 * CPU_CYCLES_A_MS / 3);
        hand_over(frame % 2 ? FIRST : SECOND);
    }
    park();
    outcome result = run();
    assert_int_equal(result.frame_count, 6);
    for (size_t i = 0; i < result.frame_count; i++) assert_ms(result.frames[i].times.whole, 21);
}

typedef struct {
    uint64_t of[3], sampled;
} profile;

static void add_span(void *user, const glow64_span *span) {
    ((profile *)user)->of[span->processor] += span->end - span->start;
}

static void add_sample(void *user, uint64_t time, uint32_t cycles, uintptr_t address) {
    (void)time;
    if (address - ENTRY < ROM_SIZE) ((profile *)user)->sampled += cycles;
}

// The CPU works for 2 ms beside the RSP's 1, and then waits for the RDP.
TEST(the_three_processors_work_side_by_side) {
    begin_game(GLOW64_CLOCK_CONSOLE);
    MICROCODE(RSP_SET(T1, 62500 / 4), RSP_IMMEDIATE(ADDIU, T1, T1, -1), RSP_IMMEDIATE(BNE, ZERO, T1, -2), 0, BREAK);
    poke(SP_STATUS, 1);
    work(2 * CPU_CYCLES_A_MS / 3);
    point(DRAWN, SECOND);
    draw(WORDS(FILL(SECOND, 240), SYNC(FULL)));
    park();
    profile spent = {0};
    outcome result = run_with((glow64_console_desc){
        .clock = GLOW64_CLOCK_CONSOLE,
        .patience = 1,
        .playback.profiler = {.user = &spent, .span = add_span, .sample = add_sample},
    });
    glow64_frame_times times = result.frames[0].times;
    assert_ms(times.cpu, 2);
    assert_ms(times.rsp, 1);
    assert_in_range(times.rdp, FILL_CYCLES * 3 / 2, FILL_CYCLES * 2);
    assert_ms(times.whole, 2 + (double)times.rdp / CPU_CYCLES_A_MS);
    assert_ms(spent.of[GLOW64_PROCESSOR_RSP], 1);
    assert_in_range(spent.of[GLOW64_PROCESSOR_RDP], times.rdp - 100, times.rdp + 100);
    // These also have the set-up, and a second of video interrupts.
    assert_in_range(spent.of[GLOW64_PROCESSOR_CPU], times.cpu, times.cpu * 3 / 2);
    assert_in_range(spent.sampled, times.cpu * 9 / 10, times.cpu * 3 / 2);
}

int run_console_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rsp_never_sees_memory_from_the_cpus_future),
        cmocka_unit_test(the_rsps_dma_moves_at_the_consoles_rate),
        cmocka_unit_test(the_rdp_takes_time_and_its_counters_count),
        cmocka_unit_test(the_rdp_interrupts_when_it_has_finished),
        cmocka_unit_test(a_frames_time_leaves_out_its_wait_for_the_beam),
        cmocka_unit_test(a_slow_frame_is_charged_its_own_time),
        cmocka_unit_test(the_three_processors_work_side_by_side),
    };
    return cmocka_run_group_tests_name("console", tests, NULL, NULL);
}
