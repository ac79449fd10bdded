// Reads a game's test file, which is YAML:
//
//   rom: game.z64
//   tests:
//     title screen:
//       - wait: 60
//       - picture: title
//     saved game:
//       save: saves/level-3.eep
//       steps:
//         - run: title screen
//         - press: Start
//
// docs/testing-a-game.md has every step. A setting is an option of the command line, which gives it its meaning.
#pragma once

#include "io/text.h"
#include "script/script.h"

#define GLOW64_TEST_FILE "glow64.yml"

enum {
    GLOW64_TEST_FILE_MAX_SIZE = 1 << 20,
    GLOW64_MAX_STEPS = 200000, // in a whole file, with repeats written out
};

typedef struct {
    const char *name, *value; // the name has dashes for spaces, like an option's
    unsigned line;
} glow64_setting;

typedef struct {
    glow64_setting *items;
    size_t count;
} glow64_settings;

typedef struct {
    const char *name, *slug;
    unsigned line;
    glow64_settings settings;
    glow64_script script;
} glow64_scripted_test;

typedef struct {
    const char *path;
    glow64_settings settings; // for every test
    glow64_scripted_test *tests;
    size_t test_count;
    glow64_strings texts; // owns every string above
} glow64_test_file;

bool glow64_is_test_file(const char *path);

// A failure's message starts with the file and the line. Either way, `file` is to be freed.
bool glow64_test_file_read(glow64_test_file *file, const char *path, glow64_error *error);
bool glow64_test_file_parse(glow64_test_file *file, const char *path, const uint8_t *text, size_t size,
                            glow64_error *error);
void glow64_test_file_free(glow64_test_file *file);

// The name as part of a path: "Boss 2: Ending" is "boss-2-ending". It is empty if the name has no letter or digit.
void glow64_slug(const char *name, char slug[GLOW64_MAX_NAME + 1]);
