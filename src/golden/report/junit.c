// JUnit XML, as Jenkins' schema has it and other CI services read it: a suite per test, and a case per result.
#include "golden/report/report.h"

#include "image/page.h"

static void write_counts(FILE *out, const glow64_tally *tally, double seconds) {
    glow64_markup(out, " time=\"%.2f\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", seconds, tally->total,
                  tally->counts[GLOW64_FAILURE], tally->counts[GLOW64_ERROR]);
}

static void write_result(FILE *out, const glow64_case *test, const glow64_result *result) {
    static const char *const tags[GLOW64_VERDICTS] = {
        [GLOW64_FAILURE] = "failure", [GLOW64_ERROR] = "error", [GLOW64_SKIP] = "skipped"};
    // One playback gives all of a test's results, so they share its time evenly.
    glow64_markup(out, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.2f\">", glow64_case_name(test),
                  result->label, test->results.seconds / (double)test->results.count);
    const char *tag = tags[result->verdict], *log = result->shows_log ? test->results.log : NULL;
    if (tag)
        glow64_markup(out, "<%s message=\"%s\">%s%s%s</%s>", tag, result->message, result->message, log ? "\n\n" : "",
                      log ? log : "", tag);
    if (result->verdict == GLOW64_CHANGE) glow64_markup(out, "<system-out>%s</system-out>", result->message);
    fputs("</testcase>\n", out);
}

static void write_notes(FILE *out, const glow64_strings *notes) {
    for (size_t i = 0; i < notes->count; i++) glow64_markup(out, "%s\n", notes->items[i]);
}

static void write_case(FILE *out, const glow64_case *test) {
    glow64_tally tally = glow64_tally_cases(test, 1);
    glow64_markup(out, "  <testsuite name=\"%s\"", glow64_case_name(test));
    write_counts(out, &tally, test->results.seconds);
    glow64_markup(out, " skipped=\"%zu\">\n", tally.counts[GLOW64_SKIP]);
    for (size_t i = 0; i < test->results.count; i++) write_result(out, test, &test->results.items[i]);
    fputs("    <system-out>", out);
    write_notes(out, &test->results.notes);
    if (test == test->suite->cases) write_notes(out, &test->suite->notes);
    fputs("</system-out>\n  </testsuite>\n", out);
}

bool glow64_suite_write_junit(const glow64_suite *suite, const char *path, glow64_error *error) {
    glow64_page page;
    glow64_page_open(&page);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"glow64\"", page.out);
    glow64_tally tally = glow64_tally_cases(suite->cases, suite->case_count);
    write_counts(page.out, &tally, suite->seconds);
    fputs(">\n", page.out);
    for (size_t i = 0; i < suite->case_count; i++) write_case(page.out, &suite->cases[i]);
    fputs("</testsuites>\n", page.out);
    return glow64_page_save(&page, path, error);
}
