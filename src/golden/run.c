// Compares each frame with its golden, in the child process that drew it.
#include "golden/suite.h"

#include "golden/pictures.h"
#include "image/png.h"
#include "render/batch.h"

#include <stdlib.h>
#include <unistd.h>

char *glow64_check_stem(const glow64_case *owner, const glow64_check *check) {
    const char *folder = owner->suite->results;
    return glow64_format("%s%s%s-%u", folder, glow64_ends_with(folder, "/") ? "" : "/", owner->source->name,
                         check->frame);
}

static int order_frame(const void *frame, const void *check) {
    uint32_t a = *(const uint32_t *)frame, b = ((const glow64_check *)check)->frame;
    return (a > b) - (a < b);
}

static glow64_check *find_check(const glow64_case *owner, uint32_t frame) {
    return bsearch(&frame, owner->checks, owner->check_count, sizeof *owner->checks, order_frame);
}

static bool audit_frame(void *user, const glow64_frame *frame) {
    const glow64_case *owner = user;
    frame_audit result = audit_end_frame(owner->audit, frame);
    glow64_check *check = find_check(owner, frame->index);
    // A scene's children never draw each other's frames, so only one of them writes this.
    if (check) check->audit = result;
    return true;
}

static void audit_dma(void *user, uint32_t address, uint32_t size, bool to_rdram) {
    audit_rsp_dma(((glow64_case *)user)->audit, address, size, to_rdram);
}

static glow64_outcome judge(const glow64_case *owner, glow64_check *check, const glow64_image *actual,
                            glow64_image *expected) {
    if (!check->on_disk) return GLOW64_NO_GOLDEN;
    if (!glow64_png_read(check->golden, expected, &owner->unreadable[check - owner->checks])) return GLOW64_UNREADABLE;
    check->difference = glow64_compare(expected, actual, &owner->suite->rules, NULL);
    return glow64_differs(&check->difference) ? GLOW64_DIFFERENT : GLOW64_MATCHED;
}

static bool check_frame(void *user, uint32_t frame, const glow64_image *actual, glow64_error *error) {
    const glow64_case *owner = user;
    const glow64_suite *suite = owner->suite;
    glow64_check *check = find_check(owner, frame);
    glow64_image expected = {0};
    glow64_outcome found = judge(owner, check, actual, &expected);
    bool done = found != GLOW64_MATCHED || glow64_compared_any(&check->difference, error);
    if (done && found != GLOW64_MATCHED && suite->update) {
        done = glow64_make_folder(suite->goldens, error) && glow64_png_write(check->golden, actual, error);
        if (done) check->outcome = check->on_disk ? GLOW64_UPDATED : GLOW64_ADDED;
    } else if (done) {
        check->outcome = found;
    }

    char *stem = glow64_check_stem(owner, check);
    if (done && found != GLOW64_MATCHED && (!suite->update || suite->show_updates)) {
        done = glow64_make_folder(suite->results, error) &&
               glow64_write_failure_pictures(stem, found == GLOW64_DIFFERENT ? &expected : NULL, actual, &suite->rules,
                                             error);
        check->has_pictures = done;
    } else if (!access(suite->results, F_OK)) {
        glow64_delete_failure_pictures(stem);
    }
    free(stem);
    glow64_image_free(&expected);
    return done;
}

void glow64_suite_run(glow64_suite *suite) {
    double start = glow64_seconds();
    glow64_job *jobs = glow64_allocated(calloc(suite->source_count, sizeof *jobs));
    for (size_t i = 0; i < suite->source_count; i++) {
        glow64_case *each = &suite->cases[i];
        each->audit = glow64_allocated(audit_create(suite->budget_ms > 0));
        jobs[i] = (glow64_job){
            .source = each->source,
            .watcher = {.user = each, .rdp = audit_observer(each->audit), .show = audit_frame, .rsp_dma = audit_dma},
            .take = check_frame};
        for (size_t k = 0; k < each->check_count; k++)
            glow64_frames_add(&jobs[i].frames, (glow64_range){each->checks[k].frame, each->checks[k].frame});
    }
    glow64_run_batch(jobs, suite->source_count, suite->threads, suite->activity);
    for (size_t i = 0; i < suite->source_count; i++) {
        glow64_case *each = &suite->cases[i];
        each->shown = jobs[i].shown;
        each->error = jobs[i].error;
        each->played = jobs[i].succeeded &&
                       (each->shown ||
                        glow64_fail(&each->error, "%s: ended without showing a picture", each->source->words.items[0]));
        audit_destroy(each->audit);
        free(jobs[i].frames.ranges);
    }
    free(jobs);
    suite->seconds = glow64_seconds() - start;
}
