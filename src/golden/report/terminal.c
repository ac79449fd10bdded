#include "golden/report/report.h"

#include <stdlib.h>
#include <string.h>

enum { LISTED_FAILURES = 5, LOG_LINES = 12 }; // of one test

static void print_log_end(const char *log, FILE *to) {
    const char *end = log + strlen(log);
    while (end > log + 1 && end[-1] == '\n') end--;
    const char *start = end - 1;
    for (int lines = 0; start > log; start--)
        if (start[-1] == '\n' && ++lines == LOG_LINES) break;
    fputs("  the last that it printed:\n", to);
    while (start < end) {
        int length = (int)strcspn(start, "\n");
        fprintf(to, "  | %.*s\n", length, start);
        start += length + (start[length] != '\0');
    }
}

// A game that cannot start fails every test alike.
static const glow64_case *find_same_error(const glow64_case *test, const glow64_result *result) {
    for (const glow64_case *other = test->suite->cases; other < test && result->verdict == GLOW64_ERROR; other++)
        if (other->results.count && strcmp(other->results.items[0].message, result->message) == 0) return other;
    return NULL;
}

static void print_failure(const glow64_case *test, const glow64_result *result, FILE *to) {
    const glow64_case *earlier = find_same_error(test, result);
    if (earlier) {
        fprintf(to, "FAIL %s: the same error as in %s\n", glow64_case_name(test), glow64_case_name(earlier));
        return;
    }
    fprintf(to, "FAIL %s%s %s: %s\n", glow64_case_name(test), test->scripted ? "," : "", result->label,
            result->message);
    for (glow64_picture_role role = 0; role < GLOW64_PICTURE_ROLES; role++)
        if (result->pictures[role]) glow64_print_picture_path(to, role, result->pictures[role]);
    if (result->shows_log && test->suite->quiet && test->results.log) print_log_end(test->results.log, to);
}

// Returns whether an update would mend one of the failures.
static bool print_case(const glow64_case *test, FILE *to) {
    const glow64_results *results = &test->results;
    size_t failures = 0;
    bool updatable = false;
    glow64_tally tally = glow64_tally_cases(test, 1);
    if (test->scripted && !glow64_tally_is_bad(&tally))
        fprintf(to, "ok   %s (%.1f s)\n", glow64_case_name(test), results->seconds);
    for (const glow64_result *result = results->items; result != results->items + results->count; result++) {
        updatable |= result->updatable;
        if (result->verdict == GLOW64_CHANGE) {
            fprintf(to, "%s%s\n", test->scripted ? "  " : "", result->message);
        } else if (result->verdict == GLOW64_FAILURE || (result->verdict == GLOW64_ERROR && test->scripted)) {
            if (++failures <= LISTED_FAILURES) print_failure(test, result, to);
        }
    }
    if (failures > LISTED_FAILURES)
        fprintf(to, "FAIL %s: and %zu more; --report lists them all\n", glow64_case_name(test),
                failures - LISTED_FAILURES);
    return updatable;
}

void glow64_suite_notes(const glow64_suite *suite, glow64_strings *notes) {
    for (size_t i = 0; i <= suite->case_count; i++) {
        const glow64_strings *more = i < suite->case_count ? &suite->cases[i].results.notes : &suite->notes;
        for (size_t k = 0; k < more->count; k++) {
            size_t seen = 0;
            while (seen < notes->count && strcmp(notes->items[seen], more->items[k]) != 0) seen++;
            if (seen == notes->count) glow64_strings_add(notes, more->items[k]);
        }
    }
}

void glow64_suite_print(const glow64_suite *suite, const char *update_command, FILE *to) {
    bool updatable = false;
    for (size_t i = 0; i < suite->case_count; i++) updatable |= print_case(&suite->cases[i], to);
    glow64_strings notes = {0};
    glow64_suite_notes(suite, &notes);
    for (size_t i = 0; i < notes.count; i++) fprintf(to, "note: %s\n", notes.items[i]);
    glow64_strings_free(&notes);
    if (updatable) fprintf(to, "note: if the actual pictures are right, %s makes them the goldens\n", update_command);
    glow64_tally tally = glow64_tally_cases(suite->cases, suite->case_count);
    char *counts = glow64_tally_message(&tally);
    fprintf(to, "%s\n", counts);
    free(counts);
}
