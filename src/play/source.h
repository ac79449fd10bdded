// One way to play whatever a user calls a SOURCE: a built-in scene, a libdragon program, a ROM or a capture.
//
//   glow64_source source;
//   if (!glow64_source_open(&source, words, count, &options, &error)) ...
//   glow64_run_in_child(work, user, &error);  // whose `work` calls glow64_source_play
//   glow64_source_close(&source);
#pragma once

#include "catalog.h"
#include "io/text.h"
#include "play/buttons.h"

#include <glow64/console.h>

typedef enum {
    GLOW64_SOURCE_SCENE,
    GLOW64_SOURCE_PROGRAM, // C files
    GLOW64_SOURCE_MODULE,  // a program that a build system has compiled, by linking glow64::program
    GLOW64_SOURCE_ROM,
    GLOW64_SOURCE_CAPTURE,
} glow64_source_kind;

// Zero is the default.
typedef struct {
    glow64_strings include_folders, defines;
    glow64_strings shared_files;  // C files that are part of every program
    glow64_strings asset_folders; // if empty, filesystem/ and assets/ beside the program
    glow64_presses presses;
    const char *until; // the playback goes on until the source has printed this
    bool skip_text;
    bool fields;        // a ROM's frames are its video fields
    double timeout;     // seconds of processor time that one frame may take
    glow64_clock clock; // of a ROM
    glow64_hazard_kinds allowed;
} glow64_source_options;

typedef struct {
    glow64_source_kind kind;
    char *name;           // the scene's, or the first file's without its folder and suffix
    glow64_strings words; // as the user gave them: the scene's name or the files
    glow64_scene scene;
    const glow64_source_options *options;
} glow64_source;

// Finds out what the words are: one scene, ROM, capture or module, or any number of C files. `options` must outlive it.
bool glow64_source_open(glow64_source *source, char *const *words, size_t count, const glow64_source_options *options,
                        glow64_error *error);
void glow64_source_close(glow64_source *source);
void glow64_source_options_free(glow64_source_options *options);

// Plays in this process, compiling a program first. A program may crash or hang, so call it from process/child.h.
//
// Every callback of `playback` is forwarded. Without `print`, text goes to stderr; without `controller`, the presses
// apply. A scene starts at `first_frame` and the other kinds at 0: either way a frame's index is its true number.
// With `until`, it ends once the text has come and `show` has returned false; if `first_frame` is
// GLOW64_LATEST_FRAME, as soon as the text has come.
bool glow64_source_play(const glow64_source *source, uint32_t first_frame, const glow64_playback *playback,
                        glow64_error *error);

#define GLOW64_LATEST_FRAME UINT32_MAX
