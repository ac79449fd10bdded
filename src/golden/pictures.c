#include "golden/pictures.h"

#include "image/png.h"
#include "io/text.h"

#include <stdlib.h>
#include <unistd.h>

const char *glow64_role_name(glow64_picture_role role) {
    static const char *const names[GLOW64_PICTURE_ROLES] = {"expected", "actual", "difference"};
    return names[role];
}

char *glow64_failure_picture_path(const char *stem, glow64_picture_role role) {
    return glow64_format("%s-%s.png", stem, glow64_role_name(role));
}

void glow64_delete_failure_pictures(const char *stem) {
    for (glow64_picture_role role = 0; role < GLOW64_PICTURE_ROLES; role++) {
        char *path = glow64_failure_picture_path(stem, role);
        unlink(path);
        free(path);
    }
}

bool glow64_write_failure_pictures(const char *stem, const glow64_image *expected, const glow64_image *actual,
                                   const glow64_compare_rules *rules, glow64_error *error) {
    glow64_delete_failure_pictures(stem);
    glow64_image difference = {0};
    if (expected) glow64_compare(expected, actual, rules, &difference);
    const glow64_image *pictures[GLOW64_PICTURE_ROLES] = {expected, actual, difference.rgb ? &difference : NULL};
    bool written = true;
    for (glow64_picture_role role = 0; role < GLOW64_PICTURE_ROLES && written; role++) {
        char *path = glow64_failure_picture_path(stem, role);
        written = !pictures[role] || glow64_png_write(path, pictures[role], error);
        free(path);
    }
    glow64_image_free(&difference);
    return written;
}

void glow64_print_picture_path(FILE *to, glow64_picture_role role, const char *path) {
    fprintf(to, "  %-11s %s\n", glow64_role_name(role), path);
}
