// The reader of test files, and the director. tests/cli/test_scripts.sh covers the command.
#include "testing.h"

#include "base/bits.h"
#include "script/director.h"
#include "script/test_file.h"

#include <stdlib.h>
#include <string.h>

#define STEPS "tests:\n  a:\n" // the steps then start on line 3

static glow64_test_file file;
static glow64_error error;
static glow64_director director;
static char *taken; // as in "title@5 boss@7"
static uint32_t shown;

static bool parse(const char *text, size_t size) {
    glow64_test_file_free(&file);
    return glow64_test_file_parse(&file, "t.yml", (const uint8_t *)text, size, &error);
}

static void assert_has(const char *text, const char *part) {
    if (!strstr(text, part)) fail_msg("\"%s\" lacks \"%s\"", text, part);
}

static bool note_picture(void *user, const char *name, glow64_requester requester, const glow64_frame *frame,
                         glow64_error *unused) {
    (void)user, (void)unused;
    glow64_append(&taken, "%s%s%s@%u", *taken ? " " : "", requester == GLOW64_BY_GAME ? "game:" : "", name,
                  frame->index);
    return true;
}

// Starts the last test of the file.
static void start(const char *text) {
    if (!parse(text, strlen(text))) fail_msg("%s", error.message);
    glow64_director_finish(&director, GLOW64_STOPPED);
    free(taken);
    taken = glow64_format("%s", "");
    shown = 0;
    director = (glow64_director){.script = &file.tests[file.test_count - 1].script,
                                 .fail_on = "FAIL",
                                 .game_pictures = true,
                                 .picture = note_picture};
    glow64_director_start(&director);
}

// Also checks that the director announces exactly the frames that it then uses.
static void show(unsigned frames) {
    while (frames--) {
        size_t before = strlen(taken);
        bool announced = glow64_director_looks_at_next(&director);
        glow64_director_show(&director, &(glow64_frame){.index = shown++});
        assert_int_equal(announced, strlen(taken) > before || *director.failure.message);
    }
}

static void print(const char *text) { glow64_director_print(&director, text, strlen(text)); }

static int clean_up(void **state) {
    (void)state;
    glow64_director_finish(&director, GLOW64_STOPPED);
    glow64_test_file_free(&file);
    free(taken);
    return 0;
}

TEST(a_picture_is_the_frame_on_screen_and_takes_no_time) {
    start(STEPS "  - picture: First!\n  - wait: 9\n  - picture: b\n  - picture: c\n  - wait: 1\n  - picture: d");
    show(10);
    assert_false(glow64_director_is_done(&director));
    show(1);
    assert_string_equal(taken, "first@0 b@9 c@9 d@10");
    assert_true(glow64_director_is_done(&director));
}

TEST(presses_are_held_and_then_released) {
    start(STEPS "  - hold: Z + stick=80:-5\n  - {times: 2, press: 'A, 3:B'}\n  - release: stick\n  - wait: 1");
    const glow64_controller *held = director.state.held;
    for (unsigned frame = 0; frame < 16; frame++, show(1)) {
        bool pressed = frame % 8 < 4;
        assert_int_equal(held[0].buttons, GLOW64_BUTTON_Z | (pressed ? GLOW64_BUTTON_A : 0));
        assert_int_equal(held[2].buttons, pressed ? GLOW64_BUTTON_B : 0);
        assert_true(held[0].stick_x == 80 && held[0].stick_y == -5 && !held[1].buttons);
    }
    assert_true(held[0].buttons == GLOW64_BUTTON_Z && !held[0].stick_x && !held[0].stick_y);
}

TEST(runs_and_repeats_are_written_out_without_the_earlier_pictures) {
    start("tests:\n  Title Screen: [wait: 5, picture: title, budget: 1]\n"
          "  b:\n  - run: title screen\n  - repeat: 3\n    steps: [wait: 1, {repeat: 2, steps: [wait: 10]}]\n"
          "  - picture: end");
    show(70);
    assert_string_equal(taken, "end@67");
    assert_true(director.budget_ms == 0);
}

TEST(a_line_belongs_to_the_next_frame_however_it_is_split) {
    start(STEPS "  - wait for: aab\n  - picture: then");
    show(7);
    print("aa");
    print("ab\n");
    show(2);
    assert_string_equal(taken, "then@7");
}

TEST(a_line_that_came_early_counts_once) {
    start(STEPS "  - wait: 5\n  - wait for: go\n  - picture: a\n  - wait for: go\n  - picture: b");
    print("go\n");
    show(20);
    print("go\n");
    show(1);
    assert_string_equal(taken, "a@4 b@20");
}

TEST(a_game_asks_for_pictures_until_the_steps_end) {
    start(STEPS "  - wait: 3");
    show(2);
    print("[log] glow64: pic");
    print("ture Boss 2\r\nglow64: picture b\n");
    show(1);
    print("glow64: picture late\n");
    assert_true(glow64_director_is_done(&director));
    assert_string_equal(taken, "game:Boss 2@2 game:b@2");
}

TEST(a_verdict_needs_no_frames) {
    start(STEPS "  - wait for: one\n  - wait for: two");
    print("two one\n");
    assert_false(glow64_director_is_done(&director));
    print("two\n");
    assert_true(glow64_director_is_done(&director));
    assert_string_equal(director.failure.message, "");

    start(STEPS "  - wait for: done");
    print("1 FAILED, done\n");
    assert_string_equal(director.failure.message, "the game printed 'FAIL'");
}

TEST(a_wait_runs_out) {
    start(STEPS "  - wait: 2\n  - wait for: never\n    within: 3");
    show(4);
    assert_string_equal(director.failure.message, "");
    show(1);
    assert_has(director.failure.message, "t.yml:4: the game has not printed 'never' within 3 frames");
    assert_has(director.failure.message, "debug_init_isviewer");
}

TEST(an_ending_fails_only_the_steps_that_it_leaves_unmet) {
    static const struct {
        const char *steps, *failure;
        glow64_playback_end end;
    } cases[] = {
        {STEPS "  - press: A\n  - wait for: done\n  - wait for exit", "", GLOW64_EXITED},
        {STEPS "  - press: A\n  - wait for exit", "t.yml:4: the game has stopped without exiting", GLOW64_ENDED},
        {STEPS "  - press: A\n  - wait for: more", "t.yml:4: the game has ended without printing 'more'",
         GLOW64_EXITED},
        {STEPS "  - wait for: done\n  - picture: a", "t.yml:4: the game shows no more frames after 1", GLOW64_ENDED},
        {STEPS "  - wait: 2", "t.yml:3: the game shows no more frames after 1", GLOW64_EXITED},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        start(cases[i].steps);
        show(1);
        print("done\n");
        glow64_director_finish(&director, cases[i].end);
        assert_has(director.failure.message, cases[i].failure);
        assert_int_equal(!*director.failure.message, !*cases[i].failure);
    }
}

TEST(a_budget_covers_the_frames_between_its_steps) {
    start(STEPS "  - wait: 1\n  - budget: 16.7\n  - wait: 1\n  - budget: none\n  - wait: 1");
    for (unsigned frame = 0; frame < 3; frame++) {
        show(1);
        assert_true(director.frame_budget_ms == (frame == 1 ? 16.7 : 0));
    }
}

TEST(settings_keep_their_lines_and_their_text) {
    start("Fail_On: no\ntests:\n  a:\n    steps: [wait: 1]\n    ignore:\n    - 1,2,3,4\n    - 007");
    assert_string_equal(file.settings.items[0].name, "fail-on");
    assert_string_equal(file.settings.items[0].value, "no");
    assert_int_equal(file.tests[0].settings.count, 2);
    assert_string_equal(file.tests[0].settings.items[1].value, "007");
    assert_int_equal(file.tests[0].settings.items[1].line, 5);
}

TEST(a_file_reads_alike_however_it_was_saved) {
    static const char windows[] = "\xEF\xBB\xBF---\r\ntests:\r\n  é: \r\n\r\n  - wait: 7   # frames\r\n";
    static const char wide[] = "\xFF\xFEt\0e\0s\0t\0s\0:\0\n\0 \0\xE9\0:\0 \0[\0w\0a\0i\0t\0:\0 \0007\0]\0";
    for (int i = 0; i < 2; i++) {
        assert_true(i ? parse(wide, sizeof wide - 1) : parse(windows, sizeof windows - 1));
        assert_string_equal(file.tests[0].name, "é");
        assert_int_equal(file.tests[0].script.steps[0].frames, 7);
    }
}

TEST(mistakes_are_named_with_their_line) {
    static const char *const cases[][2] = {
        {"", "t.yml is empty"},
        {"rom: a.z64", "t.yml:1: expected 'tests:'"},
        {"tests:\n- wait: 1", "t.yml:2: expected 'tests:'"},
        {"tests:\n\ta:", "t.yml:2: this line is indented with a tab"},
        {"tests:\n  caf\xE9:\n", "t.yml:2: this is not UTF-8"},
        {STEPS "  - wait: 1\n---\n" STEPS, "t.yml:4: --- starts a second document"},
        {STEPS "  - wait for: level: 1", "t.yml:3: mapping values are not allowed"},
        {STEPS, "expected a list of steps"},
        {STEPS "    wait: 1", "t.yml:2: a test is a list of steps"},
        {STEPS "  - wait: 1\n  A:\n  - wait: 1", "t.yml:4: 'A' is already on line 2"},
        {STEPS "  - wait: 1\n  a!:\n  - wait: 1", "t.yml:4: this test and that of line 2 would share the folder a"},
        {STEPS "  - wait: 1\nb:\n  - wait: 1", "t.yml:4: the setting 'b' needs a value"},
        {STEPS "  - wait:\u00A01", "Line 3 has a no-break space"},
        {STEPS "  - jump: 1", "t.yml:3: there is no step 'jump'"},
        {STEPS "  - wait 60", "t.yml:3: there is no step 'wait 60'"},
        {STEPS "  - wait: 2s", "t.yml:3: expected a number of frames"},
        {STEPS "  - wait for: #1", "t.yml:3: 'wait for' needs one value"},
        {STEPS "  - wait for: [boot] done", "t.yml:3: did not find expected key"},
        {STEPS "  - press: X", "t.yml:3: cannot read 'X'"},
        {STEPS "  - press: A\n    for: 3", "t.yml:4: 'press' takes 'times', not 'for'"},
        {STEPS "  - press: A\n    wait: 3", "t.yml:4: 'wait' is a new step"},
        {STEPS "  - picture: a b\n  - picture: A-B", "t.yml:4: line 3 already takes the picture a-b.png"},
        {STEPS "  - picture: ../..", "t.yml:3: a picture's name needs a letter"},
        {STEPS "  - run: a", "t.yml:3: no test above this one is named 'a'"},
        {STEPS "  - budget: fast", "t.yml:3: expected milliseconds"},
        {STEPS "  - wait for exit\n  - wait: 1", "t.yml:4: no step can follow"},
        {STEPS "  - repeat: 2", "t.yml:3: 'repeat' needs 'steps:'"},
        {STEPS "  - {repeat: 1000000, steps: [{press: A, times: 1000000}]}", "more than 200000 steps"},
        {"tests:\n  a: &loop\n  - {repeat: 1, steps: *loop}", "nested too deeply"},
        {"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "t.yml:1: this is nested too deeply"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (parse(cases[i][0], strlen(cases[i][0]))) fail_msg("it accepted \"%s\"", cases[i][0]);
        assert_has(error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_picture_is_the_frame_on_screen_and_takes_no_time),
        cmocka_unit_test(presses_are_held_and_then_released),
        cmocka_unit_test(runs_and_repeats_are_written_out_without_the_earlier_pictures),
        cmocka_unit_test(a_line_belongs_to_the_next_frame_however_it_is_split),
        cmocka_unit_test(a_line_that_came_early_counts_once),
        cmocka_unit_test(a_game_asks_for_pictures_until_the_steps_end),
        cmocka_unit_test(a_verdict_needs_no_frames),
        cmocka_unit_test(a_wait_runs_out),
        cmocka_unit_test(an_ending_fails_only_the_steps_that_it_leaves_unmet),
        cmocka_unit_test(a_budget_covers_the_frames_between_its_steps),
        cmocka_unit_test(settings_keep_their_lines_and_their_text),
        cmocka_unit_test(a_file_reads_alike_however_it_was_saved),
        cmocka_unit_test(mistakes_are_named_with_their_line),
    };
    return cmocka_run_group_tests_name("script", tests, NULL, clean_up);
}
