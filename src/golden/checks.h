// A test's pictures against their goldens. They are compared in the child process that draws them, so they lie in
// shared memory.
#pragma once

#include "image/compare.h"
#include "script/director.h"

#include <limits.h>

#define GLOW64_TV_SUFFIX ".tv.png"
#define GLOW64_GAME_FOLDER "game/"

enum { GLOW64_MAX_CHECKS = 100000 }; // frames of one source

struct glow64_case;

typedef enum {
    GLOW64_NOT_SHOWN, // the source ended, or failed, before the picture
    GLOW64_MATCHED,
    GLOW64_DIFFERENT,
    GLOW64_NO_GOLDEN,
    GLOW64_UNREADABLE,
    GLOW64_UPDATED,
    GLOW64_ADDED,
    GLOW64_LEFT_ALONE, // an update would have written another source's golden
} glow64_outcome;

typedef struct {
    char file[NAME_MAX + 1]; // in the goldens' folder
    bool on_disk;            // before the run
    uint32_t frame;          // a script's is known once it has been shown
    glow64_outcome outcome;
    glow64_difference difference;
    bool has_pictures; // in the results folder
} glow64_check;

typedef struct {
    size_t count, capacity;
    bool has_last_picture; // of the screen when a script got stuck
    glow64_check items[];  // a source's are in order of frame
} glow64_checks;

glow64_checks *glow64_checks_create(size_t capacity);
void glow64_checks_destroy(glow64_checks *checks);

// The check of this golden, which is added if it is new. NULL if there is no room.
glow64_check *glow64_checks_find(glow64_checks *checks, const char *file);

// The golden of a script's picture. The caller frees it.
char *glow64_picture_file(const struct glow64_case *test, const char *slug, glow64_requester requester);

// Compares a picture, updates its golden if that is asked for, and leaves the pictures of a failure.
bool glow64_check_picture(const struct glow64_case *test, glow64_check *check, const glow64_image *actual,
                          glow64_error *error);

// The golden's path, and the STEM of golden/pictures.h for a check or, with NULL, for a stuck script's last picture.
// The caller frees them.
char *glow64_check_golden(const struct glow64_case *test, const glow64_check *check);
char *glow64_check_stem(const struct glow64_case *test, const glow64_check *check);
