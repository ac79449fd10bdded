// What became of a test, in the words that the terminal and both reports share.
#pragma once

#include "golden/budget.h"
#include "golden/checks.h"
#include "golden/pictures.h"

typedef enum { GLOW64_PASS, GLOW64_CHANGE, GLOW64_FAILURE, GLOW64_ERROR, GLOW64_SKIP, GLOW64_VERDICTS } glow64_verdict;

typedef struct {
    char *label; // what was checked, as in "frame 30", "picture title" or "budget"
    glow64_verdict verdict;
    char *message;                        // as in "12 of 76800 pixels differ, by up to 8, within 10,20 to 13,22"
    char *pictures[GLOW64_PICTURE_ROLES]; // the paths of those that it left
    glow64_difference difference;
    bool updatable; // --update would mend it
    bool shows_log; // what the source printed may explain it
} glow64_result;

typedef struct {
    glow64_result *items;
    size_t count;
    glow64_strings notes; // worth knowing, though they fail nothing
    char *log;            // the end of what the source and its compiler printed, or NULL
    double seconds;
} glow64_results;

// The playbacks of one test. One of the jobs may be NULL.
typedef struct {
    const glow64_job *pictures, *timing;
    const glow64_budget *budget;
} glow64_case_runs;

// Sets the test's `results`.
void glow64_gather_results(struct glow64_case *test, const glow64_case_runs *runs);
void glow64_results_free(glow64_results *results);

typedef struct {
    size_t counts[GLOW64_VERDICTS], total;
} glow64_tally;

glow64_tally glow64_tally_cases(const struct glow64_case *cases, size_t count);

static inline bool glow64_tally_is_bad(const glow64_tally *tally) {
    return tally->counts[GLOW64_FAILURE] || tally->counts[GLOW64_ERROR];
}

// As in "41 passed, 1 failed". The caller frees it.
char *glow64_tally_message(const glow64_tally *tally);
