#include "build/data_folder.h"
#include "cli/compare_options.h"
#include "cli/source_options.h"
#include "golden/report.h"
#include "golden/verdict.h"
#include "io/file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_GOLDENS "fixtures/golden"
#define DEFAULT_RESULTS "glow64-results"

typedef struct {
    glow64_suite suite;
    glow64_source_options options;
    const char *report, *name;
    glow64_source *sources;
    char *shipped_goldens, *junit, *page; // paths
} request;

// `render` and `inspect` have this option, and their advice for a ROM with one buffer names it.
static bool read_fields(const char *text, void *to, glow64_error *error) {
    request *wanted = to;
    wanted->options.fields = true;
    return cli_frames(text, &wanted->suite.frames, error);
}

static bool add_source(request *wanted, char *word, glow64_error *error) {
    size_t *count = &wanted->suite.source_count;
    wanted->suite.sources = wanted->sources = glow64_grow(wanted->sources, *count, sizeof *wanted->sources);
    return glow64_source_open(&wanted->sources[(*count)++], &word, 1, &wanted->options, error);
}

static bool open_sources(request *wanted, cli_operands words, glow64_error *error) {
    if (wanted->name && (words.count != 1 || strchr(wanted->name, '/')))
        return glow64_fail(error, "--name takes a name without a slash, for exactly one source");
    for (int i = 0; i < words.count; i++)
        if (!add_source(wanted, words.words[i], error)) return false;
    wanted->suite.all_scenes = words.count == 0;
    glow64_scene scene;
    for (size_t i = 0; wanted->suite.all_scenes && glow64_scene_listed(i, &scene); i++)
        if (!add_source(wanted, scene.name, error)) return false;
    if (wanted->name) {
        free(wanted->sources->name);
        wanted->sources->name = glow64_format("%s", wanted->name);
    }
    return true;
}

static void choose_folders(request *wanted) {
    glow64_suite *suite = &wanted->suite;
    suite->results = wanted->report ? wanted->report : DEFAULT_RESULTS;
    suite->show_updates = wanted->report != NULL;
    if (suite->goldens) return;
    // Away from a checkout, the built-in scenes are compared with the goldens that came with the program.
    bool only_scenes = true;
    for (size_t i = 0; i < suite->source_count; i++) only_scenes &= suite->sources[i].kind == GLOW64_SOURCE_SCENE;
    if (only_scenes && !suite->update && access(DEFAULT_GOLDENS, F_OK))
        wanted->shipped_goldens = glow64_data_folder("golden", NULL);
    if (wanted->shipped_goldens)
        printf("note: there is no " DEFAULT_GOLDENS " here, so glow64's own goldens are used, and none of yours\n");
    suite->goldens = wanted->shipped_goldens ? wanted->shipped_goldens : DEFAULT_GOLDENS;
}

static bool write_report(const request *wanted, glow64_error *error) {
    if (!glow64_suite_write_junit(&wanted->suite, wanted->junit, error) ||
        !glow64_suite_write_html(&wanted->suite, wanted->page, error))
        return false;
    printf("report: %s\n", wanted->page);
    return true;
}

static void print_errors(const glow64_case *done) {
    if (!done->played) cli_fail("%s", done->error.message);
    for (size_t i = 0; i < done->check_count; i++) {
        if (done->checks[i].outcome != GLOW64_UNREADABLE) continue;
        cli_fail("%s", done->unreadable[i].message);
        return;
    }
}

static exit_status run(request *wanted, cli_operands words) {
    glow64_suite *suite = &wanted->suite;
    glow64_error error;
    if (wanted->report) {
        // If this run fails early or is interrupted, the last one's report must not speak for it.
        unlink(wanted->junit = glow64_format("%s/junit.xml", wanted->report));
        unlink(wanted->page = glow64_format("%s/report.html", wanted->report));
    }
    if (!open_sources(wanted, words, &error)) return cli_fail("%s", error.message);
    choose_folders(wanted);
    if (!glow64_suite_plan(suite, &error) || (wanted->report && !glow64_make_folder(wanted->report, &error)))
        return cli_fail("%s", error.message);

    glow64_suite_run(suite);
    for (size_t i = 0; i < suite->source_count; i++) print_errors(&suite->cases[i]);
    bool reported = !wanted->report || write_report(wanted, &error);
    glow64_suite_print(suite, stdout);
    // The folder that nobody asked for stays out of version control.
    if (!wanted->report && !access(DEFAULT_RESULTS, F_OK) && access(DEFAULT_RESULTS "/.gitignore", F_OK))
        glow64_write_file(DEFAULT_RESULTS "/.gitignore", "*\n", 2, NULL);
    if (!reported) return cli_fail("%s", error.message);
    glow64_tally tally = glow64_tally_cases(suite->cases, suite->source_count);
    return tally.counts[GLOW64_ERROR] ? STATUS_ERROR : tally.counts[GLOW64_FAILURE] ? STATUS_DIFFERENT : STATUS_OK;
}

exit_status command_test(int argc, char **argv) {
    request wanted = {.suite.activity = "Testing"};
    glow64_suite *suite = &wanted.suite;
    const cli_option options[] = {
        {"goldens", 0, "DIR", "the folder of NAME-FRAME.png files (default: " DEFAULT_GOLDENS ")", cli_text,
         &suite->goldens},
        {"frames", 0, "A-B", "check these frames too, as in 0-59 or 0,30-39", cli_frames, &suite->frames},
        {"update", 0, NULL, "write the goldens that differ or are missing", cli_flag, &suite->update},
        {"report", 0, "DIR", "write report.html, junit.xml and the pictures of failures here", cli_text,
         &wanted.report},
        {"budget", 0, "MS", "fail a frame whose estimated time on a console is longer", cli_real, &suite->budget_ms},
        CLI_COMPARE_OPTIONS(&suite->rules),
        {"name", 0, "NAME", "the goldens' name (default: the source's, without a suffix)", cli_text, &wanted.name},
        {"with", 0, "FILE.c", "compile this into every program too", cli_strings, &wanted.options.shared_files},
        {"fields", 0, NULL, "count a ROM's video fields, not its changes of buffer", cli_flag, &wanted.options.fields},
        {"field", 0, "N", "the same as --fields --frames N", read_fields, &wanted},
        CLI_SOURCE_OPTIONS(&wanted.options),
        CLI_THREADS_OPTION(&suite->threads),
        {0},
    };
    const char *about =
        "Compares the frames of each SOURCE with golden PNGs; without one, those of all the built-in scenes.\n"
        "The status is 1 if a frame fails, and 2 if a source or a golden cannot be used.";
    exit_status status =
        run(&wanted, cli_parse(&(cli_syntax){"[SOURCE...] [options]", about, options, 0, INT_MAX}, argc, argv));

    glow64_suite_free(suite);
    for (size_t i = 0; i < suite->source_count; i++) glow64_source_close(&wanted.sources[i]);
    glow64_source_options_free(&wanted.options);
    free(wanted.sources);
    free(wanted.shipped_goldens);
    free(wanted.junit);
    free(wanted.page);
    free(suite->frames.ranges);
    free(suite->rules.ignored);
    return status;
}
