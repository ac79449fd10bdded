#include "golden/suite.h"

#include "image/png.h"

#include <stdlib.h>
#include <string.h>

// Takes the message.
static glow64_result *add(glow64_results *results, const char *label, glow64_verdict verdict, char *message) {
    results->items = glow64_grow(results->items, results->count, sizeof *results->items);
    glow64_result *result = &results->items[results->count++];
    *result = (glow64_result){.label = glow64_format("%s", label), .verdict = verdict};
    result->message = message;
    return result;
}

static void add_error(glow64_results *results, const char *message) {
    add(results, "runs", GLOW64_ERROR, glow64_format("%s", message))->shows_log = true;
}

static void add_picture(const glow64_case *test, const glow64_check *check, glow64_picture_role role,
                        glow64_result *result) {
    char *stem = glow64_check_stem(test, check);
    result->pictures[role] = glow64_failure_picture_path(stem, role);
    free(stem);
}

// Returns whether the source played to the end of what was asked.
static bool add_playback(glow64_case *test, const glow64_job *job) {
    glow64_results *results = &test->results;
    const glow64_director *director = job->director;
    if (director && *director->failure.message) {
        glow64_result *result = add(results, "steps", GLOW64_FAILURE, glow64_format("%s", director->failure.message));
        result->shows_log = true;
        if (test->checks->has_last_picture) add_picture(test, NULL, GLOW64_ACTUAL, result);
    } else if (!job->succeeded) {
        add_error(results, job->error.message);
    } else if (job->frames.count && !job->shown) {
        char *message = glow64_format("%s: ended without showing a picture", test->source->words.items[0]);
        add_error(results, message);
        free(message);
    } else {
        if (!test->checks->count) add(results, "steps", GLOW64_PASS, glow64_format("ran to the end"));
        return true;
    }
    return false;
}

static char *why_unreadable(const char *golden) {
    glow64_image image = {0};
    glow64_error error = {0};
    glow64_png_read(golden, &image, &error);
    glow64_image_free(&image);
    return glow64_format("%s", error.message);
}

static char *why_not_shown(const glow64_case *test, const glow64_check *check, const char *golden, uint32_t shown) {
    if (test->scripted) return glow64_format("the game no longer asks for %s: delete it if that is right", golden);
    return glow64_format("the source ends after %u frame%s%s%s", shown, glow64_plural(shown),
                         check->on_disk ? ", so it no longer makes " : "", check->on_disk ? golden : "");
}

static char *check_message(const glow64_case *test, const glow64_check *check, const char *golden, uint32_t shown) {
    char *message = NULL, *difference = glow64_describe_difference(&check->difference);
    switch (check->outcome) {
    case GLOW64_NOT_SHOWN: message = why_not_shown(test, check, golden, shown); break;
    case GLOW64_UNREADABLE: message = why_unreadable(golden); break;
    case GLOW64_NO_GOLDEN: glow64_append(&message, "there is no golden %s", golden); break;
    case GLOW64_LEFT_ALONE: glow64_append(&message, "%s was not written: %s", golden, test->rival); break;
    case GLOW64_ADDED: glow64_append(&message, "added %s", golden); break;
    case GLOW64_UPDATED:
        glow64_append(&message, "updated %s", golden);
        if (glow64_differs(&check->difference)) glow64_append(&message, ": %s", difference);
        break;
    case GLOW64_MATCHED:
    case GLOW64_DIFFERENT: glow64_append(&message, "%s", difference); break;
    }
    free(difference);
    return message;
}

static char *check_label(const glow64_case *test, const glow64_check *check) {
    if (!test->scripted) return glow64_format("frame %u", check->frame);
    const char *name = strchr(check->file, '/') + 1;
    return glow64_format("picture %.*s", (int)(strlen(name) - strlen(glow64_case_suffix(test))), name);
}

static void add_check(glow64_case *test, const glow64_check *check, uint32_t shown, bool played) {
    static const glow64_verdict verdicts[] = {
        [GLOW64_NOT_SHOWN] = GLOW64_FAILURE, [GLOW64_MATCHED] = GLOW64_PASS,     [GLOW64_DIFFERENT] = GLOW64_FAILURE,
        [GLOW64_NO_GOLDEN] = GLOW64_FAILURE, [GLOW64_UNREADABLE] = GLOW64_ERROR, [GLOW64_UPDATED] = GLOW64_CHANGE,
        [GLOW64_ADDED] = GLOW64_CHANGE,      [GLOW64_LEFT_ALONE] = GLOW64_ERROR,
    };
    char *label = check_label(test, check), *golden = glow64_check_golden(test, check);
    glow64_result *result =
        check->outcome == GLOW64_NOT_SHOWN && !played
            ? add(&test->results, label, GLOW64_SKIP, glow64_format("not reached"))
            : add(&test->results, label, verdicts[check->outcome], check_message(test, check, golden, shown));
    free(golden);
    free(label);

    if (test->scripted && check->outcome == GLOW64_DIFFERENT)
        glow64_append(&result->message, " (frame %u)", check->frame);
    result->difference = check->difference;
    result->updatable = !test->rival && (check->outcome == GLOW64_DIFFERENT || check->outcome == GLOW64_NO_GOLDEN);
    if (!check->has_pictures) return;
    if (glow64_differs(&check->difference)) add_picture(test, check, GLOW64_EXPECTED, result);
    add_picture(test, check, GLOW64_ACTUAL, result);
    if (check->difference.pixels) add_picture(test, check, GLOW64_DIFFERENCE, result);
}

// An error among them has ended the playback, and is its message.
static void add_hazards(glow64_case *test, const glow64_findings *findings) {
    for (const glow64_finding *found = findings->items; found < findings->items + findings->count; found++) {
        if (glow64_finding_is_error(found)) continue;
        char *message = glow64_finding_message(found);
        if (found->fails) {
            const char *kind = glow64_hazard_name(found->kind);
            glow64_append(&message, ". On a console this can change frame %u. To accept that, add '%s%s'",
                          found->failing_frame, test->scripted ? "allow: " : "--allow ", kind);
            char *label = glow64_format("hazard %s", kind);
            add(&test->results, label, GLOW64_FAILURE, message);
            free(label);
        } else {
            glow64_strings_take(&test->results.notes, message);
        }
    }
}

static void add_budget(glow64_case *test, const glow64_job *job, const glow64_budget *budget) {
    glow64_results *results = &test->results;
    const glow64_spending *spent = &budget->spending;
    const char *cause = *budget->director.failure.message ? budget->director.failure.message : job->error.message;
    if (*cause) {
        add(results, "budget", job->succeeded ? GLOW64_FAILURE : GLOW64_ERROR,
            glow64_format("%s%s", glow64_meter_has_cpu(&budget->meter) ? "on the console clock: " : "", cause));
        return;
    }
    bool ends_early = test->frames.count && job->shown <= glow64_frames_last(&test->frames);
    if (!spent->timed || ends_early) {
        add(results, "budget", GLOW64_FAILURE,
            glow64_format("it ends after %u frame%s, before those to be timed", job->shown, glow64_plural(job->shown)));
        return;
    }
    char *cost = glow64_describe_cost(&spent->worst), *message = NULL;
    if (spent->over)
        glow64_append(&message, "%u of %u frames %s over the budget of %g ms; ", spent->over, spent->timed,
                      spent->over == 1 ? "is" : "are", spent->worst_budget_ms);
    glow64_append(&message, "the slowest frame of %s is %u, at %s", glow64_case_name(test), spent->worst_frame, cost);
    if (!spent->over) glow64_strings_add(&results->notes, message);
    add(results, "budget", spent->over ? GLOW64_FAILURE : GLOW64_PASS, message);
    free(cost);
}

void glow64_gather_results(glow64_case *test, const glow64_case_runs *runs) {
    glow64_results *results = &test->results;
    bool played = !runs->pictures || add_playback(test, runs->pictures);
    bool any_differ = false;
    for (size_t i = 0; runs->pictures && i < test->checks->count; i++) {
        add_check(test, &test->checks->items[i], runs->pictures->shown, played);
        any_differ |= test->checks->items[i].outcome == GLOW64_DIFFERENT;
    }
    if (any_differ && test->rival) glow64_strings_add(&results->notes, test->rival);
    if (runs->timing && played) add_budget(test, runs->timing, runs->budget);

    const glow64_job *first = runs->pictures ? runs->pictures : runs->timing;
    if (!first) return;
    add_hazards(test, &first->findings);
    if (*first->log) results->log = glow64_format("%s", first->log);
    results->seconds = (runs->pictures ? runs->pictures->seconds : 0) + (runs->timing ? runs->timing->seconds : 0);
    glow64_describe_rules(&test->rules, &results->notes);
}

void glow64_results_free(glow64_results *results) {
    for (size_t i = 0; i < results->count; i++) {
        free(results->items[i].label);
        free(results->items[i].message);
        for (glow64_picture_role role = 0; role < GLOW64_PICTURE_ROLES; role++) free(results->items[i].pictures[role]);
    }
    free(results->items);
    free(results->log);
    glow64_strings_free(&results->notes);
}

glow64_tally glow64_tally_cases(const glow64_case *cases, size_t count) {
    glow64_tally tally = {0};
    for (const glow64_case *test = cases; test < cases + count; test++) {
        for (size_t i = 0; i < test->results.count; i++) tally.counts[test->results.items[i].verdict]++;
        tally.total += test->results.count;
    }
    return tally;
}

char *glow64_tally_message(const glow64_tally *tally) {
    static const char *const words[GLOW64_VERDICTS] = {"passed", "written", "failed", "error", "not reached"};
    char *message = NULL;
    for (glow64_verdict verdict = 0; verdict < GLOW64_VERDICTS; verdict++) {
        size_t count = tally->counts[verdict];
        if (count || verdict == GLOW64_PASS || verdict == GLOW64_FAILURE)
            glow64_append(&message, "%s%zu %s%s", message ? ", " : "", count, words[verdict],
                          verdict == GLOW64_ERROR ? glow64_plural(count) : "");
    }
    return message;
}
