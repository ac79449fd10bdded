// The report's markup. report.js turns each .comparison into its views.
#include "golden/report.h"

#include "golden/verdict.h"
#include "image/page.h"
#include "image/png.h"

#include <stdlib.h>

// So that the page stays small enough to open, and shows every source that failed.
enum { PICTURED_FAILURES = 100, LEAST_PER_SOURCE = 2 };

extern const char glow64_report_css[], glow64_report_js[];

static const char *tally_class(const glow64_tally *tally) {
    return tally->counts[GLOW64_FAILURE] || tally->counts[GLOW64_ERROR] ? "bad" : "good";
}

static void write_pictures(FILE *out, const glow64_case *owner, const glow64_check *check) {
    const glow64_difference *found = &check->difference;
    fputs("<div class=\"comparison\"", out);
    if (found->pixels)
        glow64_markup(out, " data-box=\"%u,%u,%u,%u\"", found->left, found->top, found->right, found->bottom);
    fputs(">", out);
    char *stem = glow64_check_stem(owner, check);
    for (glow64_picture_role role = 0; role < GLOW64_PICTURE_ROLES; role++) {
        char *path = glow64_failure_picture_path(stem, role);
        glow64_bytes png;
        if (glow64_check_has_picture(check, role) && glow64_read_file(path, GLOW64_PNG_MAX_SIZE, "a PNG", &png, NULL)) {
            glow64_markup(out, "<img alt=\"%s\" src=\"data:image/png;base64,", glow64_role_name(role));
            glow64_markup_base64(out, png.data, png.size);
            fputs("\">", out);
            free(png.data);
        }
        free(path);
    }
    free(stem);
    fputs("</div>", out);
}

static void write_case(FILE *out, const glow64_case *done, size_t number, size_t pictured) {
    glow64_markup(out, "<div id=\"source-%zu\">\n", number);
    if (!done->played)
        glow64_markup(out, "<section><h2>%s</h2><p class=\"bad\">%s</p></section>\n", done->source->name,
                      done->error.message);
    for (const glow64_check *check = done->checks; check < done->checks + done->check_count; check++) {
        glow64_verdict verdict = glow64_check_verdict(done, check);
        if (verdict == GLOW64_PASS || verdict == GLOW64_SKIP) continue;
        char *message = glow64_check_message(done, check);
        glow64_markup(out, "<section><h2>%s, frame %u</h2><p class=\"%s\">%s</p>", done->source->name, check->frame,
                      verdict == GLOW64_CHANGE ? "warn" : "bad", message);
        free(message);
        if (check->has_pictures && pictured) {
            write_pictures(out, done, check);
            pictured--;
        } else if (check->has_pictures) {
            fputs("<p class=\"dim\">Its pictures are in the folder of this page.</p>", out);
        }
        fputs("</section>\n", out);
    }
    fputs("</div>\n", out);
}

// Returns how many sources have something to show.
static size_t write_overview(FILE *out, const glow64_suite *suite) {
    glow64_strings notes = {0};
    size_t eventful = 0;
    fputs("<nav>", out);
    for (size_t i = 0; i < suite->source_count; i++) {
        const glow64_case *done = &suite->cases[i];
        glow64_tally tally = glow64_tally_cases(done, 1);
        bool quiet = tally.counts[GLOW64_PASS] == tally.total;
        eventful += !quiet;
        glow64_markup(out, "<a class=\"%s\"", tally_class(&tally));
        if (!quiet) glow64_markup(out, " href=\"#source-%zu\"", i);
        glow64_markup(out, ">%s <span class=\"dim\">%zu/%zu</span></a>\n", done->source->name,
                      tally.counts[GLOW64_PASS] + tally.counts[GLOW64_CHANGE], done->check_count);
        glow64_case_notes(done, &notes);
    }
    fputs("</nav>\n", out);
    glow64_suite_notes(suite, &notes);
    for (size_t i = 0; i < notes.count; i++) glow64_markup(out, "<p class=\"warn\">Note: %s</p>\n", notes.items[i]);
    glow64_strings_free(&notes);
    return eventful;
}

bool glow64_suite_write_html(const glow64_suite *suite, const char *path, glow64_error *error) {
    glow64_tally tally = glow64_tally_cases(suite->cases, suite->source_count);
    char *counts = glow64_tally_message(&tally);
    glow64_page page;
    glow64_page_begin(&page, counts);
    glow64_markup(page.out, "<h1>glow64 test: <span class=\"%s\">%s</span></h1>\n", tally_class(&tally), counts);
    free(counts);
    size_t eventful = write_overview(page.out, suite);
    size_t share = eventful ? PICTURED_FAILURES / eventful : 0;
    for (size_t i = 0; i < suite->source_count; i++)
        write_case(page.out, &suite->cases[i], i, share > LEAST_PER_SOURCE ? share : LEAST_PER_SOURCE);
    glow64_page_end(&page, glow64_report_css, glow64_report_js);
    return glow64_page_save(&page, path, error);
}
