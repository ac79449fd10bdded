// Golden tests: compares sources' frames with the PNGs in a folder, which are named NAME-FRAME.png.
//
//   glow64_suite suite = {.sources = sources, .source_count = count, .goldens = "tests/golden", .results = "out"};
//   if (glow64_suite_plan(&suite, &error)) glow64_suite_run(&suite), glow64_suite_print(&suite, stdout);
//   glow64_suite_free(&suite);
#pragma once

#include "image/compare.h"
#include "inspect/audit.h"
#include "play/source.h"

#include <stdio.h>

enum { GLOW64_MAX_CHECKS = 100000 }; // frames of one source

typedef enum {
    GLOW64_NOT_SHOWN, // the source ended, or failed, before the frame
    GLOW64_MATCHED,
    GLOW64_DIFFERENT,
    GLOW64_NO_GOLDEN,
    GLOW64_UNREADABLE,
    GLOW64_UPDATED,
    GLOW64_ADDED,
} glow64_outcome;

// One frame against its golden.
typedef struct {
    uint32_t frame;
    char *golden; // its path
    bool on_disk; // before the run
    glow64_outcome outcome;
    glow64_difference difference;
    bool has_pictures; // in the results folder
    frame_audit audit;
} glow64_check;

typedef struct glow64_suite glow64_suite;

// All the checks of one source.
typedef struct {
    const glow64_suite *suite;
    const glow64_source *source;
    glow64_check *checks;     // in order of frame
    glow64_error *unreadable; // one per check: why its golden could not be read
    size_t check_count;
    audit *audit;
    uint32_t shown;
    bool played;
    glow64_error error; // unless it played
} glow64_case;

struct glow64_suite {
    // The caller sets these.
    const glow64_source *sources;
    size_t source_count;
    bool all_scenes;      // the sources are all the built-in scenes, each of which needs its usual goldens
    const char *goldens;  // folder
    const char *results;  // folder for the pictures of failures; made when one is needed
    glow64_frames frames; // to check besides those on disk
    glow64_compare_rules rules;
    bool update;
    bool show_updates; // an update leaves pictures, like a failure
    double budget_ms;  // 0 is none
    unsigned threads;
    const char *activity; // as for glow64_run_batch

    glow64_case *cases;    // one per source
    glow64_strings strays; // goldens of no source
    double seconds;
};

// Finds the goldens. Fails if a source has nothing to test.
bool glow64_suite_plan(glow64_suite *suite, glow64_error *error);
void glow64_suite_run(glow64_suite *suite);
void glow64_suite_free(glow64_suite *suite);

// The STEM of a check's pictures, as in golden/pictures.h. The caller frees it.
char *glow64_check_stem(const glow64_case *owner, const glow64_check *check);
