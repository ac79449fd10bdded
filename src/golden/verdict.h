// What a suite's results mean, in the words that the terminal and both reports share. The caller frees each string.
#pragma once

#include "golden/pictures.h"
#include "golden/suite.h"

typedef enum { GLOW64_PASS, GLOW64_CHANGE, GLOW64_FAILURE, GLOW64_ERROR, GLOW64_SKIP, GLOW64_VERDICTS } glow64_verdict;

typedef struct {
    size_t counts[GLOW64_VERDICTS]; // of checks; a source that did not play counts as one error more
    size_t total;
} glow64_tally;

// A check is skipped when its source failed before the frame.
glow64_verdict glow64_check_verdict(const glow64_case *owner, const glow64_check *check);
glow64_tally glow64_tally_cases(const glow64_case *cases, size_t count);

// Whether the run left this picture of the check in the results folder.
bool glow64_check_has_picture(const glow64_check *check, glow64_picture_role role);

// What became of the check, as in "12 of 76800 pixels differ, by up to 8, within 10,20 to 13,22".
char *glow64_check_message(const glow64_case *owner, const glow64_check *check);

// As in "41 passed, 1 failed".
char *glow64_tally_message(const glow64_tally *tally);

// Adds what is worth knowing though it fails nothing: goldens that depend on what a console does differently, the
// slowest frame under a budget, ignored regions and stray goldens.
void glow64_case_notes(const glow64_case *done, glow64_strings *notes);
void glow64_suite_notes(const glow64_suite *suite, glow64_strings *notes);
