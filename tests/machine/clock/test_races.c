#include "machine/clock/suites.h"

enum { QUEUE = 0x2A0000, QUEUE_IN_DMEM = 0x100, GP = 28, SHOW_CALLBACK = 0x1234, DP_BUSY = 0x40 };
enum { SP_START = 1 | 4, SP_SET_INTERRUPT = 16 };

static char race[160];

static void log_race(void *user, const glow64_hazard *hazard) {
    (void)user;
    if (hazard->kind == GLOW64_HAZARD_RACE && hazard->severity == GLOW64_SEVERITY_FAILURE && !*race)
        strncpy(race, hazard->text, sizeof race - 1);
}

// Runs the ROM on both clocks. NULL expects no race.
static void expect_race(const char *start) {
    wait_for_next_field();
    print("$");
    for (glow64_clock clock = GLOW64_CLOCK_STEADY; clock <= GLOW64_CLOCK_CONSOLE; clock++) {
        *race = '\0';
        outcome result = run_with((glow64_console_desc){.clock = clock, .patience = 1, .playback.hazard = log_race});
        assert_string_equal(result.printed, "$");
        if (start) race[strlen(start)] = '\0';
        assert_string_equal(race, start ? start : "");
    }
}

#define LOAD_TEXTURE IMAGE(TEXTURE, SIZE_16, 16, TEXTURE), TILE(0, 0), LOAD(0)

static uint32_t queued, list_end;

// Microcode that is to the machine what libdragon's queue is. A command is the end of the RDP's next commands.
static void begin_queue(void) {
    begin_game(GLOW64_CLOCK_STEADY);
    MICROCODE(RSP_FETCH(QUEUE_IN_DMEM, QUEUE, 256), RSP_IMMEDIATE(LW, A0, GP, QUEUE_IN_DMEM),
              RSP_IMMEDIATE(BEQ, ZERO, A0, 6), 0, RSP_IMMEDIATE(BEQ, ZERO, ZERO, 1), RSP_IMMEDIATE(ADDIU, GP, GP, 8),
              RSP_WRITE(GLOW64_DP_END, A0), RSP_IMMEDIATE(BEQ, ZERO, ZERO, -7), 0, BREAK, J << 26, 0);
    poke(DP_REGISTERS, COMMANDS);
    queued = 0;
    list_end = COMMANDS;
}

static void queue(const uint64_t *commands, size_t count) {
    list_end = store_commands(list_end, commands, count);
    poke(in_rdram(QUEUE + queued), list_end);
    poke(in_rdram(QUEUE + queued + 4), 1);
    queued += 8;
}

static void flush(void) {
    poke(SP_STATUS, SP_START);
    work(500);
}

TEST(a_texture_may_not_change_once_its_load_is_queued) {
    begin_queue();
    queue(WORDS(LOAD_TEXTURE));
    poke(in_rdram(TEXTURE + 64), 1);
    flush();
    expect_race("the CPU changes a texture");
}

TEST(it_may_change_before_that_or_to_the_same_or_elsewhere) {
    begin_queue();
    queue(WORDS(FILL(THIRD, 1)));
    poke(in_rdram(TEXTURE + 64), 1);
    queue(WORDS(LOAD_TEXTURE));
    poke(in_rdram(TEXTURE + 64), 1);
    poke(in_rdram(TEXTURE + 16 * 16 * 2), 1);
    flush();
    expect_race(NULL);
}

TEST(time_enough_for_the_drawing_is_no_wait) {
    begin_queue();
    queue(WORDS(FILL(THIRD, 8), SYNC(FULL)));
    flush();
    work(100000);
    peek(V0, in_rdram(THIRD));
    expect_race("the CPU reads or shows an image");
}

TEST(a_callback_is_a_wait) {
    begin_queue();
    queue(WORDS(LOAD_TEXTURE, FILL(THIRD, 8), SYNC(FULL) | AT(0x5678, 32)));
    flush();
    work(10000);
    poke(in_rdram(THIRD), 1);
    poke(in_rdram(TEXTURE), 1);
    expect_race(NULL);
}

TEST(a_syncpoint_is_a_wait_only_after_a_sync_full) {
    for (int syncs = 0; syncs < 2; syncs++) {
        begin_queue();
        queue(WORDS(LOAD_TEXTURE, syncs ? SYNC(FULL) : SYNC(PIPE)));
        flush();
        poke(SP_STATUS, SP_SET_INTERRUPT);
        poke(in_rdram(TEXTURE), 1);
        expect_race(syncs ? NULL : "the CPU changes a texture");
    }
}

// The last is SECOND with two buffers.
static void show_five_pictures(unsigned count) {
    static const uint32_t buffers[] = {FIRST, SECOND, THIRD};
    begin_queue();
    for (unsigned frame = 1; frame <= 5; frame++) {
        point(DRAWN, buffers[frame % count]);
        queue(WORDS(LOAD_TEXTURE, FILL(buffers[frame % count], 1), SYNC(FULL) | AT(SHOW_CALLBACK, 32)));
        flush();
        work(5000);
        wait_until_shown();
    }
}

TEST(the_previous_frame_is_over_with_two_buffers_and_not_with_three) {
    for (unsigned count = 2; count <= 3; count++) {
        show_five_pictures(count);
        poke(in_rdram(TEXTURE), 1);
        expect_race(count == 2 ? NULL : "the CPU changes a texture");
    }
}

TEST(a_picture_that_has_been_handed_over_is_not_the_programs) {
    show_five_pictures(2);
    poke(in_rdram(SECOND), 1);
    expect_race("the CPU writes to an image");
}

TEST(a_load_may_overshoot_by_a_row) {
    begin_queue();
    queue(WORDS(LOAD_TEXTURE));
    flush();
    poke(in_rdram(TEXTURE + 15 * 16 * 2), 1);
    expect_race(NULL);
}

TEST(a_picture_may_not_be_shown_before_it_is_drawn) {
    begin_queue();
    queue(WORDS(FILL(SECOND, 240), SYNC(FULL)));
    flush();
    hand_over(SECOND);
    expect_race("the program shows a picture");
}

// The queue's fence looks at the RDP's status after a Sync Full.
TEST(the_rsp_needs_a_fence) {
    for (int fences = 0; fences < 2; fences++) {
        begin_game(GLOW64_CLOCK_STEADY);
        uint32_t end = store_commands(COMMANDS, WORDS(FILL(THIRD, 8), fences ? SYNC(FULL) : SYNC(PIPE)));
        MICROCODE(RSP_IMMEDIATE(LW, A0, GP, QUEUE_IN_DMEM), RSP_PUT(GLOW64_DP_START, COMMANDS),
                  RSP_PUT(GLOW64_DP_END, end), RSP_WAIT_WHILE(GLOW64_DP_STATUS, DP_BUSY), RSP_FETCH(0, THIRD, 64),
                  BREAK);
        flush();
        expect_race(fences ? NULL : "the RSP reads an image");
    }
}

int run_race_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_texture_may_not_change_once_its_load_is_queued),
        cmocka_unit_test(it_may_change_before_that_or_to_the_same_or_elsewhere),
        cmocka_unit_test(time_enough_for_the_drawing_is_no_wait),
        cmocka_unit_test(a_callback_is_a_wait),
        cmocka_unit_test(a_syncpoint_is_a_wait_only_after_a_sync_full),
        cmocka_unit_test(the_previous_frame_is_over_with_two_buffers_and_not_with_three),
        cmocka_unit_test(a_picture_may_not_be_shown_before_it_is_drawn),
        cmocka_unit_test(a_picture_that_has_been_handed_over_is_not_the_programs),
        cmocka_unit_test(a_load_may_overshoot_by_a_row),
        cmocka_unit_test(the_rsp_needs_a_fence),
    };
    return cmocka_run_group_tests_name("races", tests, NULL, NULL);
}
