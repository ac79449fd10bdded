#include "build/data_folder.h"
#include "cli/test_file.h"
#include "golden/owners.h"
#include "golden/report/report.h"
#include "io/file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_GOLDENS "fixtures/golden"
#define DEFAULT_RESULTS "glow64-results"

// The options that concern the whole run.
typedef struct {
    const char *goldens, *report, *name;
    bool update, until_exit, verbose;
    unsigned threads;
} run_options;

// One test. Each reads the command line for itself, after its own settings.
typedef struct {
    glow64_case test;
    glow64_source_options options;
    glow64_source source;
} test_request;

typedef struct {
    int argc;
    char **argv;
    run_options run;
    test_request common; // from the command line alone
    glow64_test_file file;
    test_request **tests;
    glow64_suite suite;
    char *chosen_goldens;
} request;

// `render` and `inspect` have this option, and their advice for a ROM with one buffer names it.
static bool read_fields(const char *text, void *to, glow64_error *error) {
    test_request *wanted = to;
    wanted->options.fields = true;
    return cli_frames(text, &wanted->test.frames, error);
}

static cli_operands read_command_line(request *all, test_request *one) {
    run_options *run = &all->run;
    const cli_option options[] = {
        {"update", 0, NULL, "write the goldens that differ or are missing", cli_flag, &run->update},
        {"report", 0, "DIR", "write report.html, junit.xml and the pictures of failures here", cli_text, &run->report},
        {"goldens", 0, "DIR",
         "their folder (default: glow64-goldens for " GLOW64_TEST_FILE ", else " DEFAULT_GOLDENS ")", cli_text,
         &run->goldens},
        {"verbose", 0, NULL, "show what a test file's games print, and not only after a failure", cli_flag,
         &run->verbose},
        {"frames", 0, "A-B", "check these frames too, as in 0-59 or 0,30-39", cli_frames, &one->test.frames},
        {"field", 0, "N", "the same as --fields --frames N", read_fields, one},
        {"name", 0, "NAME", "the goldens' name (default: the source's, without a suffix)", cli_text, &run->name},
        {"with", 0, "FILE.c", "compile this into every program too", cli_strings, &one->options.shared_files},
        {"until-exit", 0, NULL, "run until the source exits, and fail if it does not", cli_flag, &run->until_exit},
        CLI_TEST_SETTINGS(&one->test, &one->options),
        CLI_THREADS_OPTION(&run->threads),
        {0},
    };
    const char *about =
        "Runs the tests of a test file, or compares the frames of each SOURCE with golden PNGs. With neither, it runs\n"
        "the " GLOW64_TEST_FILE " in this folder or, if there is none, checks the built-in scenes.\n"
        "The status is 1 if a test fails, and 2 if a source or a golden cannot be used.";
    return cli_parse(&(cli_syntax){"[FILE.yml | SOURCE...] [options]", about, options, 0, INT_MAX}, all->argc,
                     all->argv);
}

static test_request *add_test(request *all) {
    glow64_suite *suite = &all->suite;
    all->tests = glow64_grow(all->tests, suite->case_count, sizeof(test_request *));
    suite->cases = glow64_grow(suite->cases, suite->case_count, sizeof *suite->cases);
    suite->cases[suite->case_count] = (glow64_case){0};
    return all->tests[suite->case_count++] = glow64_allocated(calloc(1, sizeof(test_request)));
}

static bool open_test(request *all, test_request *one, char *word, glow64_error *error) {
    one->test.source = &one->source;
    all->suite.cases[all->suite.case_count - 1] = one->test;
    return glow64_source_open(&one->source, &word, 1, &one->options, error);
}

static bool add_source(request *all, char *word, glow64_error *error) {
    static glow64_step exit_step = {.kind = GLOW64_STEP_WAIT_FOR_EXIT, .frames = GLOW64_UNTIL_FRAMES};
    static const glow64_script until_exit = {.steps = &exit_step, .count = 1};
    if (glow64_is_test_file(word)) return glow64_fail(error, "a test file runs by itself: give only %s", word);
    test_request *one = add_test(all);
    read_command_line(all, one);
    if (all->run.until_exit) one->options.script = &until_exit;
    return open_test(all, one, word, error);
}

static bool open_sources(request *all, cli_operands words, glow64_error *error) {
    const char *name = all->run.name;
    if (name && (words.count != 1 || strchr(name, '/')))
        return glow64_fail(error, "--name takes a name without a slash, for exactly one source");
    if (all->common.options.test_names.count)
        return glow64_fail(error, "--test needs a test file, such as " GLOW64_TEST_FILE);
    for (int i = 0; i < words.count; i++)
        if (!add_source(all, words.words[i], error)) return false;
    all->suite.all_scenes = words.count == 0;
    glow64_scene scene;
    for (size_t i = 0; all->suite.all_scenes && glow64_scene_listed(i, &scene); i++)
        if (!add_source(all, scene.name, error)) return false;
    if (name) {
        free(all->tests[0]->source.name);
        all->tests[0]->source.name = glow64_format("%s", name);
    }
    return true;
}

static bool open_test_file(request *all, const char *path, cli_operands words, glow64_error *error) {
    if (words.count > 1) return glow64_fail(error, "a test file runs by itself: give only %s", path);
    if (all->run.name || all->run.until_exit || all->common.test.frames.count)
        return glow64_fail(
            error, "the steps of %s choose its pictures, so it takes no --frames, --name or --until-exit", path);
    glow64_test_file *file = &all->file;
    if (!glow64_test_file_read(file, path, error)) return false;
    all->suite.test_file = file;
    all->suite.quiet = !all->run.verbose;
    for (const glow64_scripted_test *next = file->tests; next < file->tests + file->test_count; next++) {
        if (!cli_test_is_chosen(file, next, &all->common.options.test_names)) continue;
        test_request *one = add_test(all);
        char *rom = cli_apply_test(file, next, &one->test, &one->options, error);
        if (!rom) return false;
        read_command_line(all, one);
        if (!open_test(all, one, rom, error)) return glow64_fail(error, "%s:%u: %s", path, next->line, error->message);
    }
    return all->suite.case_count || cli_fail_choice(file, 0, error);
}

// Unless DEFAULT_GOLDENS is theirs, as in a checkout, the built-in scenes are compared with the goldens that came with
// the program.
static bool choose_scenes_goldens(request *all, glow64_error *error) {
    glow64_owners owners;
    bool is_theirs = glow64_owners_read(&owners, DEFAULT_GOLDENS, NULL) && glow64_owners_are_scenes(&owners);
    glow64_owners_free(&owners);
    for (size_t i = 0; i < all->suite.case_count && !all->suite.all_scenes; i++)
        is_theirs |= all->run.update || glow64_has_goldens(DEFAULT_GOLDENS, all->suite.cases[i].source->name);
    if (is_theirs) return true;
    if (all->run.update)
        return glow64_fail(error, "there is no " GLOW64_TEST_FILE " here, and " DEFAULT_GOLDENS " is not for the "
                                  "built-in scenes. Name the source to update, as in: glow64 test title.c --update");
    if (!(all->chosen_goldens = glow64_data_folder("golden", error))) return false;
    printf("note: this checks the built-in scenes, so glow64's own goldens are used, and none of yours\n");
    return true;
}

static bool choose_folders(request *all, glow64_error *error) {
    glow64_suite *suite = &all->suite;
    bool only_scenes = true;
    for (size_t i = 0; i < suite->case_count; i++) only_scenes &= suite->cases[i].source->kind == GLOW64_SOURCE_SCENE;
    if (suite->test_file) {
        const char *path = suite->test_file->path;
        all->chosen_goldens = glow64_format("%.*s-goldens", (int)(strrchr(path, '.') - path), path);
    } else if (only_scenes && !all->run.goldens && !choose_scenes_goldens(all, error)) {
        return false;
    }
    suite->goldens = all->run.goldens ? all->run.goldens : all->chosen_goldens ? all->chosen_goldens : DEFAULT_GOLDENS;
    suite->results = all->run.report ? all->run.report : DEFAULT_RESULTS;
    return true;
}

// A test file's run always has a report.
static bool has_report(const request *all) { return all->run.report || all->suite.test_file; }

static bool run_suite(request *all, const char *junit, const char *page, glow64_error *error) {
    glow64_suite *suite = &all->suite;
    if (has_report(all)) {
        // If this run is interrupted, the last one's report must not speak for it.
        unlink(junit);
        unlink(page);
    }
    bool recorded = glow64_suite_run(suite, error);
    // The folder that nobody asked for stays out of version control.
    if (!all->run.report && !access(DEFAULT_RESULTS, F_OK) && access(DEFAULT_RESULTS "/.gitignore", F_OK))
        glow64_write_file(DEFAULT_RESULTS "/.gitignore", "*\n", 2, NULL);
    return recorded && (!has_report(all) ||
                        (glow64_suite_write_junit(suite, junit, error) && glow64_suite_write_html(suite, page, error)));
}

static void print_first_error(const glow64_results *results) {
    for (size_t i = 0; i < results->count; i++) {
        if (results->items[i].verdict != GLOW64_ERROR) continue;
        cli_fail("%s", results->items[i].message);
        return;
    }
}

static exit_status run(request *all, cli_operands words) {
    glow64_suite *suite = &all->suite;
    suite->update = all->run.update;
    suite->threads = all->run.threads;
    glow64_error error;
    const char *test_file = cli_test_file_of(words);
    bool ready = (test_file ? open_test_file(all, test_file, words, &error) : open_sources(all, words, &error)) &&
                 choose_folders(all, &error) && glow64_suite_plan(suite, &error) &&
                 (!has_report(all) || glow64_make_folder(suite->results, &error));
    if (!ready) return cli_fail("%s", error.message);

    suite->show_updates = has_report(all);
    char *junit = glow64_join_path(suite->results, "junit.xml"),
         *page = glow64_join_path(suite->results, "report.html");
    bool reported = run_suite(all, junit, page, &error);
    for (size_t i = 0; i < suite->case_count && !test_file; i++) print_first_error(&suite->cases[i].results);
    const char *update_command = getenv("GLOW64_UPDATE_COMMAND"); // glow64.mk sets it
    glow64_suite_print(suite, update_command ? update_command : "--update", stdout);
    glow64_tally tally = glow64_tally_cases(suite->cases, suite->case_count);
    if (reported && (all->run.report || (test_file && tally.counts[GLOW64_PASS] < tally.total)))
        printf("report: %s\n", page);
    free(junit);
    free(page);
    if (!reported) return cli_fail("%s", error.message);
    return tally.counts[GLOW64_ERROR] ? STATUS_ERROR : tally.counts[GLOW64_FAILURE] ? STATUS_DIFFERENT : STATUS_OK;
}

static void free_test(test_request *one) {
    glow64_source_close(&one->source);
    glow64_source_options_free(&one->options);
    free(one->test.frames.ranges);
    free(one->test.rules.ignored);
}

exit_status command_test(int argc, char **argv) {
    request all = {.argc = argc, .argv = argv, .suite.activity = "Testing"};
    exit_status status = run(&all, read_command_line(&all, &all.common));

    glow64_suite_free(&all.suite);
    for (size_t i = 0; i < all.suite.case_count; i++) {
        free_test(all.tests[i]);
        free(all.tests[i]);
    }
    free_test(&all.common);
    free(all.tests);
    free(all.suite.cases);
    glow64_test_file_free(&all.file);
    free(all.chosen_goldens);
    return status;
}
