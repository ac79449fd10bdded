// Plays the tests side by side. Each picture is compared with its golden in the child process that drew it.
#include "golden/suite.h"

#include "golden/owners.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

// The playback that takes one test's pictures. It lies in shared memory.
typedef struct {
    glow64_case *test;
    glow64_director director;
    glow64_job *job, *timing_job;
    glow64_budget *budget;
} case_run;

static int order_frame(const void *frame, const void *check) {
    uint32_t a = *(const uint32_t *)frame, b = ((const glow64_check *)check)->frame;
    return (a > b) - (a < b);
}

static bool check_frame(void *user, uint32_t frame, const glow64_image *actual, glow64_error *error) {
    const glow64_case *test = ((case_run *)user)->test;
    glow64_checks *checks = test->checks;
    return glow64_check_picture(test, bsearch(&frame, checks->items, checks->count, sizeof *checks->items, order_frame),
                                actual, error);
}

// A name that the game has asked for before gets a number: boss, boss-2, boss-3.
static glow64_check *find_named_check(const glow64_case *test, const char *name, glow64_requester requester) {
    char slug[GLOW64_MAX_NAME + 1];
    glow64_slug(name, slug);
    for (unsigned turn = 1;; turn++) {
        char *numbered = glow64_format("%s", *slug ? slug : "picture");
        if (turn > 1) glow64_append(&numbered, "-%u", turn);
        char *file = glow64_picture_file(test, numbered, requester);
        glow64_check *check = glow64_checks_find(test->checks, file);
        free(file);
        free(numbered);
        if (!check || check->outcome == GLOW64_NOT_SHOWN) return check;
    }
}

static bool take_picture(glow64_image *image, const glow64_frame *frame, glow64_view view, glow64_error *error) {
    glow64_image_from_frame(image, frame, view);
    return glow64_image_size(image) ||
           glow64_fail(error, "frame %u has no picture, as video is not set up", frame->index);
}

static bool check_named(void *user, const char *name, glow64_requester requester, const glow64_frame *frame,
                        glow64_error *error) {
    const case_run *run = user;
    const glow64_case *test = run->test;
    glow64_check *check = find_named_check(test, name, requester);
    if (!check) return glow64_fail(error, "there are too many pictures");
    check->frame = frame->index;
    glow64_image actual = {0};
    bool checked = take_picture(&actual, frame, glow64_job_view(run->job), error) &&
                   glow64_check_picture(test, check, &actual, error);
    glow64_image_free(&actual);
    return checked;
}

static void keep_last_picture(void *user, const glow64_frame *frame) {
    const case_run *run = user;
    const glow64_case *test = run->test;
    char *stem = glow64_check_stem(test, NULL);
    glow64_image screen = {0};
    test->checks->has_last_picture = take_picture(&screen, frame, glow64_job_view(run->job), NULL) &&
                                     glow64_make_folder(test->suite->results, NULL) &&
                                     glow64_write_failure_pictures(stem, NULL, &screen, NULL, NULL);
    glow64_image_free(&screen);
    free(stem);
}

static void prepare_pictures(case_run *run) {
    const glow64_case *test = run->test;
    run->director = (glow64_director){.fail_on = test->fail_on, .user = run, .stuck = keep_last_picture};
    *run->job = (glow64_job){.source = test->source, .tv = test->tv, .watcher.user = run, .quiet = test->suite->quiet};
    if (test->source->options->script || test->fail_on) run->job->director = &run->director;
    char *stem = glow64_check_stem(test, NULL);
    glow64_delete_failure_pictures(stem);
    free(stem);
    if (test->scripted) {
        run->director.picture = check_named;
        run->director.game_pictures = !test->no_game_pictures;
        return;
    }
    if (test->checks->count) run->job->take = check_frame;
    for (size_t i = 0; i < test->checks->count; i++)
        glow64_frames_add(&run->job->frames,
                          (glow64_range){test->checks->items[i].frame, test->checks->items[i].frame});
}

// Returns how many of `jobs` it used.
static size_t prepare(case_run *run, glow64_job *jobs) {
    glow64_case *test = run->test;
    const glow64_source_options *options = test->source->options;
    glow64_job *next = jobs;
    if (test->checks->count || glow64_has_own_ending(options)) {
        run->job = next++;
        prepare_pictures(run);
    }
    if (test->budget_ms > 0 || glow64_script_has_budget(options->script)) {
        run->timing_job = next++;
        run->budget = glow64_budget_create(test->source, &test->timed, test->budget_ms, run->timing_job);
    }
    return (size_t)(next - jobs);
}

static bool has_goldens(const glow64_case *test) {
    for (size_t i = 0; i < test->checks->count; i++) {
        glow64_outcome outcome = test->checks->items[i].outcome;
        if (outcome == GLOW64_MATCHED || outcome == GLOW64_UPDATED || outcome == GLOW64_ADDED) return !test->rival;
    }
    return false;
}

static bool record_owners(const glow64_suite *suite, glow64_error *error) {
    // A build system may update several sources of one folder at once. Closing it lets the next one in.
    int folder = open(suite->goldens, O_RDONLY | O_CLOEXEC);
    if (folder < 0) return true; // nothing was written
    flock(folder, LOCK_EX);
    glow64_owners owners;
    bool read = glow64_owners_read(&owners, suite->goldens, error);
    for (const glow64_case *test = suite->cases; test < suite->cases + suite->case_count; test++)
        if (has_goldens(test)) glow64_owners_claim(&owners, glow64_case_prefix(test), test->source);
    bool written = read && glow64_owners_write(&owners, error);
    glow64_owners_free(&owners);
    close(folder);
    return written;
}

bool glow64_suite_run(glow64_suite *suite, glow64_error *error) {
    double start = glow64_seconds();
    case_run *runs = glow64_shared_memory(suite->case_count * sizeof *runs);
    glow64_job *jobs = glow64_allocated(calloc(2 * suite->case_count, sizeof *jobs));
    size_t job_count = 0;
    for (size_t i = 0; i < suite->case_count; i++) {
        runs[i].test = &suite->cases[i];
        job_count += prepare(&runs[i], jobs + job_count);
    }
    glow64_run_batch(jobs, job_count, suite->threads, suite->activity);
    for (case_run *run = runs; run < runs + suite->case_count; run++) {
        glow64_gather_results(
            run->test, &(glow64_case_runs){.pictures = run->job, .timing = run->timing_job, .budget = run->budget});
        if (run->job) free(run->job->frames.ranges);
        glow64_budget_destroy(run->budget);
    }
    free(jobs);
    glow64_shared_free(runs, suite->case_count * sizeof *runs);
    suite->seconds = glow64_seconds() - start;
    return !suite->update || record_owners(suite, error);
}
