// JUnit XML, as CI services read it: a suite per source, and a case per frame.
#include "golden/report.h"

#include "golden/verdict.h"
#include "image/page.h"

#include <stdlib.h>

static void write_counts(FILE *out, const glow64_case *cases, size_t count) {
    glow64_tally tally = glow64_tally_cases(cases, count);
    glow64_markup(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n", tally.total,
                  tally.counts[GLOW64_FAILURE], tally.counts[GLOW64_ERROR], tally.counts[GLOW64_SKIP]);
}

static void write_test(FILE *out, const char *source, const char *name, glow64_verdict verdict, const char *message) {
    static const char *const tags[GLOW64_VERDICTS] = {
        [GLOW64_FAILURE] = "failure", [GLOW64_ERROR] = "error", [GLOW64_SKIP] = "skipped"};
    glow64_markup(out, "    <testcase classname=\"%s\" name=\"%s\">", source, name);
    if (tags[verdict]) glow64_markup(out, "<%s message=\"%s\">%s</%s>", tags[verdict], message, message, tags[verdict]);
    if (verdict == GLOW64_CHANGE) glow64_markup(out, "<system-out>%s</system-out>", message);
    fputs("</testcase>\n", out);
}

static void write_case(FILE *out, const glow64_case *done) {
    const char *source = done->source->name;
    glow64_markup(out, "  <testsuite name=\"%s\"", source);
    write_counts(out, done, 1);
    if (!done->played) write_test(out, source, "runs", GLOW64_ERROR, done->error.message);
    for (const glow64_check *check = done->checks; check < done->checks + done->check_count; check++) {
        char *name = glow64_format("frame %u", check->frame), *message = glow64_check_message(done, check);
        write_test(out, source, name, glow64_check_verdict(done, check), message);
        free(message);
        free(name);
    }
    glow64_strings notes = {0};
    glow64_case_notes(done, &notes);
    if (done == done->suite->cases) glow64_suite_notes(done->suite, &notes);
    fputs("    <system-out>", out);
    for (size_t i = 0; i < notes.count; i++) glow64_markup(out, "%s\n", notes.items[i]);
    fputs("</system-out>\n  </testsuite>\n", out);
    glow64_strings_free(&notes);
}

bool glow64_suite_write_junit(const glow64_suite *suite, const char *path, glow64_error *error) {
    glow64_page page;
    glow64_page_open(&page);
    glow64_markup(page.out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"glow64\" time=\"%.2f\"",
                  suite->seconds);
    write_counts(page.out, suite->cases, suite->source_count);
    for (size_t i = 0; i < suite->source_count; i++) write_case(page.out, &suite->cases[i]);
    fputs("</testsuites>\n", page.out);
    return glow64_page_save(&page, path, error);
}
