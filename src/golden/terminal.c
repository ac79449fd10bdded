#include "golden/report.h"

#include "golden/pictures.h"
#include "golden/verdict.h"

#include <stdlib.h>

enum { LISTED_FAILURES = 5 }; // of one source

static void print_pictures(const glow64_case *owner, const glow64_check *check, FILE *to) {
    char *stem = glow64_check_stem(owner, check);
    for (glow64_picture_role role = 0; role < GLOW64_PICTURE_ROLES; role++) {
        char *path = glow64_failure_picture_path(stem, role);
        if (glow64_check_has_picture(check, role)) glow64_print_picture_path(to, role, path);
        free(path);
    }
    free(stem);
}

// Returns whether an update would mend one of the failures.
static bool print_case(const glow64_case *done, FILE *to) {
    size_t failures = 0;
    bool updatable = false;
    for (const glow64_check *check = done->checks; check < done->checks + done->check_count; check++) {
        glow64_verdict verdict = glow64_check_verdict(done, check);
        if (verdict == GLOW64_PASS || verdict == GLOW64_SKIP) continue;
        updatable |= check->outcome == GLOW64_DIFFERENT || check->outcome == GLOW64_NO_GOLDEN;
        bool written = check->outcome == GLOW64_UPDATED || check->outcome == GLOW64_ADDED;
        if (!written && ++failures > LISTED_FAILURES) continue;
        char *message = glow64_check_message(done, check);
        if (verdict != GLOW64_CHANGE) fprintf(to, "FAIL %s frame %u: ", done->source->name, check->frame);
        fprintf(to, "%s\n", message);
        free(message);
        if (!written) print_pictures(done, check, to);
    }
    if (failures > LISTED_FAILURES)
        fprintf(to, "FAIL %s: and %zu more; --report lists them all\n", done->source->name, failures - LISTED_FAILURES);
    return updatable;
}

void glow64_suite_print(const glow64_suite *suite, FILE *to) {
    glow64_strings notes = {0};
    bool updatable = false;
    for (size_t i = 0; i < suite->source_count; i++) {
        updatable |= print_case(&suite->cases[i], to);
        glow64_case_notes(&suite->cases[i], &notes);
    }
    glow64_suite_notes(suite, &notes);
    if (updatable) glow64_strings_add(&notes, "if the actual pictures are right, --update makes them the goldens");
    for (size_t i = 0; i < notes.count; i++) fprintf(to, "note: %s\n", notes.items[i]);
    glow64_strings_free(&notes);
    glow64_tally tally = glow64_tally_cases(suite->cases, suite->source_count);
    char *counts = glow64_tally_message(&tally);
    fprintf(to, "%s\n", counts);
    free(counts);
}
