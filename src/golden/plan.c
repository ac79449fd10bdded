// Decides which frames to check, from the names of the files in the goldens' folder.
#include "golden/suite.h"

#include "process/child.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *file, *name;
    uint32_t frame;
    bool claimed;
} golden_file;

typedef struct {
    golden_file *files; // by name, then frame
    size_t count;
} listing;

// Splits NAME-FRAME.png. The frame may have leading zeros, as `render --frames` writes it. Any other PNG gets no name,
// so that it is reported as a stray.
static void add_file(listing *list, const char *file) {
    bool is_macos_metadata = strncmp(file, "._", 2) == 0;
    if (is_macos_metadata || !glow64_ends_with(file, ".png")) return;
    const char *dash = strrchr(file, '-');
    uint64_t frame = 0;
    const char *end = dash && !strpbrk(dash, "xX") ? glow64_scan_number(dash + 1, GLOW64_MAX_FRAME, &frame) : NULL;
    int name_length = end && strcasecmp(end, ".png") == 0 ? (int)(dash - file) : 0;
    list->files = glow64_grow(list->files, list->count, sizeof *list->files);
    list->files[list->count++] = (golden_file){
        .file = glow64_format("%s", file), .name = glow64_format("%.*s", name_length, file), .frame = frame};
}

static int order_files(const void *left, const void *right) {
    const golden_file *a = left, *b = right;
    int by_name = strcmp(a->name, b->name);
    if (by_name) return by_name;
    return a->frame != b->frame ? (a->frame > b->frame) - (a->frame < b->frame) : strcmp(a->file, b->file);
}

static bool list_goldens(const char *folder, listing *list, glow64_error *error) {
    DIR *entries = opendir(folder);
    if (!entries)
        return errno == ENOENT || glow64_fail(error, "cannot read the folder %s: %s", folder, strerror(errno));
    for (const struct dirent *entry; (entry = readdir(entries));) add_file(list, entry->d_name);
    closedir(entries);
    if (list->count) qsort(list->files, list->count, sizeof *list->files, order_files);
    return true;
}

// Adds the frames that are checked whether or not they have a golden.
static void add_required_frames(const glow64_suite *suite, const glow64_source *source, glow64_frames *frames) {
    for (size_t i = 0; i < suite->frames.count; i++) glow64_frames_add(frames, suite->frames.ranges[i]);
    if (source->kind == GLOW64_SOURCE_SCENE && (suite->all_scenes || !frames->count)) {
        const uint32_t *usual = source->scene.golden_frames;
        for (size_t i = 0; i < source->scene.golden_count; i++)
            glow64_frames_add(frames, (glow64_range){usual[i], usual[i]});
    }
    if (suite->update && !frames->count) glow64_frames_add(frames, (glow64_range){0, 0});
}

// `file` walks the source's goldens, which end at `end`.
static void make_checks(glow64_case *plan, const glow64_frames *frames, const golden_file *file,
                        const golden_file *end) {
    const char *folder = plan->suite->goldens, *slash = glow64_ends_with(folder, "/") ? "" : "/";
    plan->check_count = glow64_frames_total(frames);
    plan->unreadable = glow64_shared_memory(plan->check_count * sizeof *plan->unreadable);
    glow64_check *check = plan->checks = glow64_shared_memory(plan->check_count * sizeof *check);
    for (size_t i = 0; i < frames->count; i++) {
        for (uint32_t frame = frames->ranges[i].first; frame <= frames->ranges[i].last; frame++, check++) {
            check->frame = frame;
            check->on_disk = file < end && file->frame == frame;
            check->golden = check->on_disk ? glow64_format("%s%s%s", folder, slash, file++->file)
                                           : glow64_format("%s%s%s-%u.png", folder, slash, plan->source->name, frame);
        }
    }
}

static bool plan_case(glow64_case *plan, const listing *list, glow64_error *error) {
    const glow64_suite *suite = plan->suite;
    const char *name = plan->source->name, *word = plan->source->words.items[0];
    for (const glow64_source *other = suite->sources; other < plan->source; other++)
        if (strcmp(other->name, name) == 0)
            return glow64_fail(error,
                               "%s and %s would share the goldens named %s: test them apart, with --name if need be",
                               other->words.items[0], word, name);

    size_t first = 0;
    while (first < list->count && strcmp(list->files[first].name, name) != 0) first++;
    golden_file *start = list->count ? list->files + first : NULL, *end = start;
    for (size_t i = first; i < list->count && strcmp(end->name, name) == 0; i++, end++) {
        end->claimed = true;
        if (end > start && end->frame == end[-1].frame)
            return glow64_fail(error, "%s and %s in %s are goldens of the same frame: delete one", end[-1].file,
                               end->file, suite->goldens);
    }
    glow64_frames frames = {0};
    for (const golden_file *file = start; file != end; file++)
        glow64_frames_add(&frames, (glow64_range){file->frame, file->frame});
    add_required_frames(suite, plan->source, &frames);
    uint32_t total = glow64_frames_total(&frames);
    if (total && total <= GLOW64_MAX_CHECKS) make_checks(plan, &frames, start, end);
    free(frames.ranges);
    if (total > GLOW64_MAX_CHECKS)
        return glow64_fail(error, "%u frames of %s are too many to test: the limit is %d", total, word,
                           GLOW64_MAX_CHECKS);
    return total || glow64_fail(error,
                                "nothing to test for %s: %s has no %s-FRAME.png. Make the first with --update, and "
                                "choose frames with --frames",
                                word, suite->goldens, name);
}

// A built-in scene makes its goldens even when this run leaves it out.
static bool is_stray(const golden_file *file, bool all_scenes) {
    glow64_scene scene;
    return !file->claimed && (all_scenes || !glow64_scene_find(file->name, &scene));
}

bool glow64_suite_plan(glow64_suite *suite, glow64_error *error) {
    listing list = {0};
    suite->cases = glow64_allocated(calloc(suite->source_count + 1, sizeof *suite->cases));
    bool planned =
        suite->source_count ? list_goldens(suite->goldens, &list, error) : glow64_fail(error, "nothing to test");
    for (size_t i = 0; i < suite->source_count && planned; i++) {
        suite->cases[i] = (glow64_case){.suite = suite, .source = &suite->sources[i]};
        planned = plan_case(&suite->cases[i], &list, error);
    }
    for (size_t i = 0; i < list.count; i++) {
        if (is_stray(&list.files[i], suite->all_scenes)) glow64_strings_add(&suite->strays, list.files[i].file);
        free(list.files[i].file);
        free(list.files[i].name);
    }
    free(list.files);
    return planned;
}

void glow64_suite_free(glow64_suite *suite) {
    for (size_t i = 0; suite->cases && i < suite->source_count; i++) {
        const glow64_case *done = &suite->cases[i];
        for (size_t k = 0; k < done->check_count; k++) free(done->checks[k].golden);
        glow64_shared_free(done->checks, done->check_count * sizeof *done->checks);
        glow64_shared_free(done->unreadable, done->check_count * sizeof *done->unreadable);
    }
    free(suite->cases);
    glow64_strings_free(&suite->strays);
}
