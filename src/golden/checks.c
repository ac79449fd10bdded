#include "golden/suite.h"

#include "golden/pictures.h"
#include "image/png.h"
#include "process/child.h"

#include <stdlib.h>
#include <string.h>

static size_t size_for(size_t capacity) { return sizeof(glow64_checks) + capacity * sizeof(glow64_check); }

glow64_checks *glow64_checks_create(size_t capacity) {
    glow64_checks *checks = glow64_shared_memory(size_for(capacity));
    checks->capacity = capacity;
    return checks;
}

void glow64_checks_destroy(glow64_checks *checks) {
    if (checks) glow64_shared_free(checks, size_for(checks->capacity));
}

glow64_check *glow64_checks_find(glow64_checks *checks, const char *file) {
    for (size_t i = 0; i < checks->count; i++)
        if (strcmp(checks->items[i].file, file) == 0) return &checks->items[i];
    if (checks->count == checks->capacity) return NULL;
    glow64_check *check = &checks->items[checks->count++];
    snprintf(check->file, sizeof check->file, "%s", file);
    return check;
}

char *glow64_picture_file(const glow64_case *test, const char *slug, glow64_requester requester) {
    return glow64_format("%s/%s%s%s", glow64_case_prefix(test), requester == GLOW64_BY_GAME ? GLOW64_GAME_FOLDER : "",
                         slug, glow64_case_suffix(test));
}

char *glow64_check_golden(const glow64_case *test, const glow64_check *check) {
    return glow64_join_path(test->suite->goldens, check->file);
}

char *glow64_check_stem(const glow64_case *test, const glow64_check *check) {
    char *name = !check           ? glow64_format("%s/stuck", glow64_case_prefix(test))
                 : test->scripted ? glow64_format("%.*s", (int)(strlen(check->file) - strlen(".png")), check->file)
                                  : glow64_format("%s-%u%s", test->source->name, check->frame, test->tv ? ".tv" : "");
    // A slug has no dots, so these names are as distinct as the goldens' are, and are never a golden's.
    for (char *slash; (slash = strchr(name, '/'));) *slash = check ? '.' : '_';
    char *stem = glow64_join_path(test->suite->results, name);
    free(name);
    return stem;
}

static glow64_outcome judge(const glow64_case *test, glow64_check *check, const char *golden,
                            const glow64_image *actual, glow64_image *expected) {
    if (!check->on_disk) return GLOW64_NO_GOLDEN;
    if (!glow64_png_read(golden, expected, NULL)) return GLOW64_UNREADABLE;
    check->difference = glow64_compare(expected, actual, &test->rules, NULL);
    return glow64_differs(&check->difference) ? GLOW64_DIFFERENT : GLOW64_MATCHED;
}

static bool write_golden(const char *golden, const glow64_image *actual, glow64_error *error) {
    char *folder = glow64_folder_of(golden);
    bool written = glow64_make_folder(folder, error) && glow64_png_write(golden, actual, error);
    free(folder);
    return written;
}

bool glow64_check_picture(const glow64_case *test, glow64_check *check, const glow64_image *actual,
                          glow64_error *error) {
    const glow64_suite *suite = test->suite;
    char *golden = glow64_check_golden(test, check), *stem = glow64_check_stem(test, check);
    glow64_image expected = {0};
    glow64_outcome found = judge(test, check, golden, actual, &expected), outcome = found;
    bool done = found != GLOW64_MATCHED || glow64_compared_any(&check->difference, error);
    if (found != GLOW64_MATCHED && suite->update) {
        outcome = test->rival ? GLOW64_LEFT_ALONE : check->on_disk ? GLOW64_UPDATED : GLOW64_ADDED;
        done = test->rival || write_golden(golden, actual, error);
    }
    if (done) check->outcome = outcome;

    if (done && found != GLOW64_MATCHED && (!suite->update || suite->show_updates)) {
        done = glow64_make_folder(suite->results, error) &&
               glow64_write_failure_pictures(stem, found == GLOW64_DIFFERENT ? &expected : NULL, actual, &test->rules,
                                             error);
        check->has_pictures = done;
    } else {
        glow64_delete_failure_pictures(stem);
    }
    free(stem);
    free(golden);
    glow64_image_free(&expected);
    return done;
}
