// The pictures that a failed comparison leaves: STEM-expected.png, STEM-actual.png and STEM-difference.png.
#pragma once

#include "image/compare.h"

#include <stdio.h>

typedef enum { GLOW64_EXPECTED, GLOW64_ACTUAL, GLOW64_DIFFERENCE, GLOW64_PICTURE_ROLES } glow64_picture_role;

const char *glow64_role_name(glow64_picture_role role);
char *glow64_failure_picture_path(const char *stem, glow64_picture_role role); // the caller frees it

// `expected` and `rules` may be NULL. There is a difference picture only if the sizes agree. Those of the three that
// are not written are deleted, so that none is left from an earlier run.
bool glow64_write_failure_pictures(const char *stem, const glow64_image *expected, const glow64_image *actual,
                                   const glow64_compare_rules *rules, glow64_error *error);
void glow64_delete_failure_pictures(const char *stem);

// Prints an indented line, as in "  expected    a.png".
void glow64_print_picture_path(FILE *to, glow64_picture_role role, const char *path);
