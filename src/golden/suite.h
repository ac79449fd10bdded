// Golden tests: compares sources' pictures with the PNGs in a folder.
//
//   NAME-FRAME.png         a frame of a source that the command line names
//   TEST/PICTURE.png       a picture that a step of a test file takes
//   TEST/game/PICTURE.png  one that the game asks for
//
// The television's pictures end in .tv.png.
//
//   glow64_suite suite = {.cases = cases, .case_count = count, .goldens = "tests/golden", .results = "out"};
//   if (glow64_suite_plan(&suite, &error)) glow64_suite_run(&suite), glow64_suite_print(&suite, stdout);
//   glow64_suite_free(&suite);
#pragma once

#include "golden/budget.h"
#include "golden/checks.h"
#include "golden/results.h"
#include "script/test_file.h"

typedef struct glow64_suite glow64_suite;

// One test: a source, and what to check in it.
typedef struct glow64_case {
    // The caller sets these.
    const glow64_source *source;          // its options have the script, if there is one
    const glow64_scripted_test *scripted; // if it comes from a test file
    glow64_frames frames;                 // to check besides those on disk
    glow64_compare_rules rules;
    double budget_ms; // 0 is none
    const char *fail_on;
    bool tv, no_game_pictures;

    // Set by the plan.
    const glow64_suite *suite;
    char *rival; // if its goldens' name belongs to another source: that source, in words
    glow64_checks *checks;
    glow64_frames timed;

    // Set by the run.
    glow64_results results;
} glow64_case;

struct glow64_suite {
    // The caller sets these.
    glow64_case *cases;
    size_t case_count;
    bool all_scenes;                   // the sources are all the built-in scenes, each of which needs its usual goldens
    const glow64_test_file *test_file; // that the cases come from, or NULL
    const char *goldens;               // folder
    const char *results;               // folder for the pictures of failures; made when one is needed
    bool update;
    bool show_updates; // an update leaves pictures, like a failure
    bool quiet;        // what the sources print is shown only with a failure
    unsigned threads;
    const char *activity; // as for glow64_run_batch

    glow64_strings notes;
    double seconds;
};

// Finds the goldens. Fails if a source has nothing to test.
bool glow64_suite_plan(glow64_suite *suite, glow64_error *error);
// Fails only if it cannot record whose the goldens are.
bool glow64_suite_run(glow64_suite *suite, glow64_error *error);
void glow64_suite_free(glow64_suite *suite);

static inline const char *glow64_case_name(const glow64_case *test) {
    return test->scripted ? test->scripted->name : test->source->name;
}

// What the names of its goldens start with.
static inline const char *glow64_case_prefix(const glow64_case *test) {
    return test->scripted ? test->scripted->slug : test->source->name;
}

static inline const char *glow64_case_suffix(const glow64_case *test) { return test->tv ? GLOW64_TV_SUFFIX : ".png"; }
