// Decides which pictures to check, from the steps of a script or the names of the files in the goldens' folder.
#include "golden/suite.h"

#include "golden/listing.h"
#include "golden/owners.h"

#include <stdlib.h>
#include <string.h>

enum {
    LISTED_STRAYS = 8,
    LONGEST_ENDING = sizeof "-9999999.tv-difference.png", // after a source's name
};

typedef struct {
    glow64_strings files;
    bool *claimed; // one per file
} listing;

static bool is_frame_of(const glow64_case *test, const char *file, uint32_t *frame) {
    glow64_golden_name split = glow64_split_golden_name(file);
    *frame = split.frame;
    const char *name = test->source->name;
    return split.name_length == strlen(name) && strncmp(file, name, split.name_length) == 0;
}

// The framebuffer's goldens and the television's are never compared with each other, and neither is a stray.
static bool is_same_view(const glow64_case *test, const char *file) {
    return glow64_ends_with(file, GLOW64_TV_SUFFIX) == test->tv;
}

static void add_frames(glow64_frames *frames, const glow64_frames *more) {
    for (size_t i = 0; i < more->count; i++) glow64_frames_add(frames, more->ranges[i]);
}

// Adds the frames that are checked whether or not they have a golden.
static void add_required_frames(const glow64_case *test, glow64_frames *frames) {
    const glow64_suite *suite = test->suite;
    const glow64_source *source = test->source;
    if (test->budget_ms > 0 && !suite->update && !suite->all_scenes) return;
    add_frames(frames, &test->frames);
    if (source->kind == GLOW64_SOURCE_SCENE && (suite->all_scenes || !frames->count)) {
        const uint32_t *usual = source->scene.golden_frames;
        for (size_t i = 0; i < source->scene.golden_count; i++)
            glow64_frames_add(frames, (glow64_range){usual[i], usual[i]});
    }
    if (suite->update && !frames->count && !source->options->script) glow64_frames_add(frames, (glow64_range){0, 0});
}

static int order_checks(const void *left, const void *right) {
    const glow64_check *a = left, *b = right;
    return a->frame != b->frame ? (a->frame > b->frame) - (a->frame < b->frame) : strcmp(a->file, b->file);
}

static void add_check(glow64_case *test, uint32_t frame, const char *file_on_disk) {
    glow64_check *check = &test->checks->items[test->checks->count++];
    *check = (glow64_check){.frame = frame, .on_disk = file_on_disk != NULL};
    if (file_on_disk) {
        snprintf(check->file, sizeof check->file, "%s", file_on_disk);
    } else {
        snprintf(check->file, sizeof check->file, "%s-%u%s", test->source->name, frame, glow64_case_suffix(test));
    }
}

static bool make_frame_checks(glow64_case *test, const listing *list, const glow64_frames *on_disk,
                              const glow64_frames *all, glow64_error *error) {
    glow64_checks *checks = test->checks = glow64_checks_create(glow64_frames_total(all) + list->files.count);
    uint32_t frame;
    for (size_t i = 0; i < list->files.count; i++)
        if (is_frame_of(test, list->files.items[i], &frame) && is_same_view(test, list->files.items[i]))
            add_check(test, frame, list->files.items[i]);
    for (size_t i = 0; i < all->count; i++)
        for (frame = all->ranges[i].first; frame <= all->ranges[i].last; frame++)
            if (!glow64_frames_have(on_disk, frame)) add_check(test, frame, NULL);
    qsort(checks->items, checks->count, sizeof *checks->items, order_checks);
    for (size_t i = 1; i < checks->count; i++)
        if (checks->items[i].frame == checks->items[i - 1].frame)
            return glow64_fail(error, "%s and %s in %s are goldens of the same frame: delete one",
                               checks->items[i - 1].file, checks->items[i].file, test->suite->goldens);
    return true;
}

static void choose_timed_frames(glow64_case *test, const glow64_frames *checked) {
    add_frames(&test->timed, checked);
    add_frames(&test->timed, &test->frames);
    if (!test->timed.count && !glow64_has_own_ending(test->source->options))
        glow64_frames_add(&test->timed, GLOW64_USUAL_TIMED_FRAMES);
}

static bool plan_frames(glow64_case *test, const listing *list, glow64_error *error) {
    const glow64_suite *suite = test->suite;
    const char *name = test->source->name, *word = test->source->words.items[0];
    for (const glow64_case *other = suite->cases; other < test; other++)
        if (strcasecmp(other->source->name, name) == 0)
            return glow64_fail(error,
                               "%s and %s would share the goldens named %s: test them apart, with --name if need be",
                               other->source->words.items[0], word, name);
    if (strlen(name) + LONGEST_ENDING > NAME_MAX || strpbrk(name, "\t\r\n"))
        return glow64_fail(error, "%s cannot be the name of goldens: give another with --name", name);

    glow64_frames on_disk = {0}, all = {0};
    for (size_t i = 0; i < list->files.count; i++) {
        uint32_t frame;
        if (!is_frame_of(test, list->files.items[i], &frame)) continue;
        list->claimed[i] = true;
        if (is_same_view(test, list->files.items[i])) glow64_frames_add(&on_disk, (glow64_range){frame, frame});
    }
    add_frames(&all, &on_disk);
    add_required_frames(test, &all);
    if (test->budget_ms > 0) choose_timed_frames(test, &all);

    uint32_t total = glow64_frames_total(&all);
    bool planned;
    if (total > GLOW64_MAX_CHECKS) {
        planned =
            glow64_fail(error, "%u frames of %s are too many to test: the limit is %d", total, word, GLOW64_MAX_CHECKS);
    } else if (total || test->timed.count || glow64_has_own_ending(test->source->options)) {
        planned = make_frame_checks(test, list, &on_disk, &all, error);
    } else {
        planned = glow64_fail(error,
                              "nothing to test for %s: %s has no %s-FRAME%s. Make the first with --update, and choose "
                              "frames with --frames",
                              word, suite->goldens, name, glow64_case_suffix(test));
    }
    free(on_disk.ranges);
    free(all.ranges);
    return planned;
}

// What follows the test's own folder in a golden's path, or NULL if it lies elsewhere.
static const char *within_folder(const glow64_scripted_test *test, const char *file) {
    size_t length = strlen(test->slug);
    return strncmp(file, test->slug, length) == 0 && file[length] == '/' ? file + length + 1 : NULL;
}

static void plan_script(glow64_case *test, const listing *list) {
    const glow64_script *script = &test->scripted->script;
    glow64_checks *checks = test->checks = glow64_checks_create(2 * (size_t)GLOW64_MAX_PICTURES + list->files.count);
    for (size_t i = 0; i < script->count; i++) {
        if (script->steps[i].kind != GLOW64_STEP_PICTURE) continue;
        char *file = glow64_picture_file(test, script->steps[i].text, GLOW64_BY_SCRIPT);
        glow64_checks_find(checks, file);
        free(file);
    }
    for (size_t i = 0; i < list->files.count; i++) {
        const char *file = list->files.items[i], *rest = within_folder(test->scripted, file);
        if (!rest) continue;
        // Only its golden shows that the game used to ask for a picture, and must do so again.
        bool is_games = strncmp(rest, GLOW64_GAME_FOLDER, strlen(GLOW64_GAME_FOLDER)) == 0;
        if (is_games && is_same_view(test, file) && !test->no_game_pictures) glow64_checks_find(checks, file);
        list->claimed[i] = !is_same_view(test, file);
        for (size_t k = 0; k < checks->count; k++)
            if (strcmp(checks->items[k].file, file) == 0) list->claimed[i] = checks->items[k].on_disk = true;
    }
}

// Whether a golden that no case has claimed is made by a test or a built-in scene that this run leaves out.
static bool is_left_out(const glow64_suite *suite, const char *file) {
    if (!suite->test_file) return !suite->all_scenes && glow64_is_scene_golden(file);
    for (size_t i = 0; i < suite->case_count; i++)
        if (within_folder(suite->cases[i].scripted, file)) return false;
    for (size_t i = 0; i < suite->test_file->test_count; i++)
        if (within_folder(&suite->test_file->tests[i], file)) return true;
    return false;
}

static void note_strays(glow64_suite *suite, const listing *list) {
    size_t count = 0;
    char *names = NULL;
    for (size_t i = 0; i < list->files.count; i++) {
        if (list->claimed[i] || is_left_out(suite, list->files.items[i]) || count++ > LISTED_STRAYS) continue;
        glow64_append(&names, "%s%s", names ? ", " : "", count > LISTED_STRAYS ? "..." : list->files.items[i]);
    }
    if (count)
        glow64_strings_take(&suite->notes, glow64_format("no %s makes %zu golden%s in %s: %s",
                                                         suite->test_file ? "test" : "source in this run", count,
                                                         glow64_plural(count), suite->goldens, names));
    free(names);
}

bool glow64_suite_plan(glow64_suite *suite, glow64_error *error) {
    if (!suite->case_count) return glow64_fail(error, "nothing to test");
    listing list = {0};
    glow64_owners owners;
    bool planned = glow64_owners_read(&owners, suite->goldens, error) &&
                   glow64_list_goldens(suite->goldens, suite->test_file ? 2 : 0, &list.files, error);
    list.claimed = glow64_allocated(calloc(list.files.count + 1, sizeof *list.claimed));
    for (glow64_case *test = suite->cases; test < suite->cases + suite->case_count && planned; test++) {
        test->suite = suite;
        test->rival = glow64_owners_objection(&owners, glow64_case_prefix(test), test->source);
        if (test->rival && suite->update && suite->all_scenes) {
            planned = glow64_fail(error, "%s", test->rival);
        } else if (test->scripted) {
            plan_script(test, &list);
        } else {
            planned = plan_frames(test, &list, error);
        }
    }
    if (planned) note_strays(suite, &list);
    glow64_owners_free(&owners);
    glow64_strings_free(&list.files);
    free(list.claimed);
    return planned;
}

void glow64_suite_free(glow64_suite *suite) {
    for (size_t i = 0; i < suite->case_count; i++) {
        glow64_case *test = &suite->cases[i];
        glow64_checks_destroy(test->checks);
        glow64_results_free(&test->results);
        free(test->timed.ranges);
        free(test->rival);
    }
    glow64_strings_free(&suite->notes);
}
