// The report's markup. report.js turns each .comparison into its views.
#include "golden/report/report.h"

#include "image/page.h"
#include "image/png.h"

#include <stdlib.h>

// So that the page stays small enough to open, and shows every source that failed.
enum { PICTURED_FAILURES = 100, LEAST_PER_SOURCE = 2 };

extern const char glow64_report_css[], glow64_report_js[];

static const char *tally_class(const glow64_tally *tally) { return glow64_tally_is_bad(tally) ? "bad" : "good"; }

static void write_pictures(FILE *out, const glow64_result *result) {
    const glow64_difference *found = &result->difference;
    fputs("<div class=\"comparison\"", out);
    if (found->pixels)
        glow64_markup(out, " data-box=\"%u,%u,%u,%u\"", found->left, found->top, found->right, found->bottom);
    fputs(">", out);
    for (glow64_picture_role role = 0; role < GLOW64_PICTURE_ROLES; role++) {
        const char *path = result->pictures[role];
        glow64_bytes png;
        if (!path || !glow64_read_file(path, GLOW64_PNG_MAX_SIZE, "a PNG", &png, NULL)) continue;
        glow64_markup(out, "<img alt=\"%s\" src=\"data:image/png;base64,", glow64_role_name(role));
        glow64_markup_base64(out, png.data, png.size);
        fputs("\">", out);
        free(png.data);
    }
    fputs("</div>", out);
}

static void write_case(FILE *out, const glow64_case *test, size_t number, size_t pictured) {
    const glow64_results *results = &test->results;
    glow64_markup(out, "<div id=\"source-%zu\">\n", number);
    for (const glow64_result *result = results->items; result != results->items + results->count; result++) {
        if (result->verdict == GLOW64_PASS || result->verdict == GLOW64_SKIP) continue;
        glow64_markup(out, "<section><h2>%s, %s</h2><p class=\"%s message\">%s</p>", glow64_case_name(test),
                      result->label, result->verdict == GLOW64_CHANGE ? "warn" : "bad", result->message);
        if (result->shows_log && results->log) glow64_markup(out, "<pre class=\"log\">%s</pre>", results->log);
        if (result->pictures[GLOW64_ACTUAL] && pictured) {
            write_pictures(out, result);
            pictured--;
        } else if (result->pictures[GLOW64_ACTUAL]) {
            fputs("<p class=\"dim\">Its pictures are in the folder of this page.</p>", out);
        }
        fputs("</section>\n", out);
    }
    fputs("</div>\n", out);
}

// Returns how many tests have something to show.
static size_t write_overview(FILE *out, const glow64_suite *suite) {
    size_t eventful = 0;
    fputs("<nav>", out);
    for (size_t i = 0; i < suite->case_count; i++) {
        glow64_tally tally = glow64_tally_cases(&suite->cases[i], 1);
        bool quiet = tally.counts[GLOW64_PASS] == tally.total;
        eventful += !quiet;
        glow64_markup(out, "<a class=\"%s\"", tally_class(&tally));
        if (!quiet) glow64_markup(out, " href=\"#source-%zu\"", i);
        glow64_markup(out, ">%s <span class=\"dim\">%zu/%zu</span></a>\n", glow64_case_name(&suite->cases[i]),
                      tally.counts[GLOW64_PASS] + tally.counts[GLOW64_CHANGE], tally.total);
    }
    fputs("</nav>\n", out);
    glow64_strings notes = {0};
    glow64_suite_notes(suite, &notes);
    for (size_t i = 0; i < notes.count; i++) glow64_markup(out, "<p class=\"warn\">Note: %s</p>\n", notes.items[i]);
    glow64_strings_free(&notes);
    return eventful;
}

bool glow64_suite_write_html(const glow64_suite *suite, const char *path, glow64_error *error) {
    glow64_tally tally = glow64_tally_cases(suite->cases, suite->case_count);
    char *counts = glow64_tally_message(&tally);
    glow64_page page;
    glow64_page_begin(&page, counts);
    glow64_markup(page.out, "<h1>glow64 test: <span class=\"%s\">%s</span></h1>\n", tally_class(&tally), counts);
    free(counts);
    size_t eventful = write_overview(page.out, suite);
    size_t share = eventful ? PICTURED_FAILURES / eventful : 0;
    for (size_t i = 0; i < suite->case_count; i++)
        write_case(page.out, &suite->cases[i], i, share > LEAST_PER_SOURCE ? share : LEAST_PER_SOURCE);
    glow64_page_end(&page, glow64_report_css, glow64_report_js);
    return glow64_page_save(&page, path, error);
}
