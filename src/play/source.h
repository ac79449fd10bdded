// One way to play whatever a user calls a SOURCE: a built-in scene, a libdragon program, a ROM or a capture.
//
//   glow64_source source;
//   if (!glow64_source_open(&source, words, count, &options, &error)) ...
//   glow64_run_in_child(work, user, &error);  // whose `work` calls glow64_source_play
//   glow64_source_close(&source);
#pragma once

#include "build/program.h"
#include "catalog.h"
#include "io/text.h"
#include "play/buttons.h"
#include "play/peripherals.h"
#include "play/rom_symbols.h"
#include "script/director.h"
#include "script/test_file.h"

#include <glow64/console.h>

typedef enum {
    GLOW64_SOURCE_SCENE,
    GLOW64_SOURCE_PROGRAM, // source files
    GLOW64_SOURCE_MODULE,  // a program that a build system has compiled, by linking glow64::program
    GLOW64_SOURCE_ROM,
    GLOW64_SOURCE_CAPTURE,
} glow64_source_kind;

// Zero is the default.
typedef struct {
    glow64_build_options build;
    glow64_strings shared_files; // that are part of every program
    bool as_rom, on_host;        // how a scene must run; otherwise a program is a ROM wherever libdragon is installed
    glow64_presses presses;
    const char *until;  // the playback goes on until the source has printed this
    bool fields;        // a ROM's frames are its video fields
    double timeout;     // seconds of processor time that one frame may take
    glow64_clock clock; // of a ROM
    glow64_hazard_kinds allowed;
    glow64_peripheral_options peripherals;
    const char *elf;             // of a ROM; if NULL, it is looked for
    const glow64_script *script; // presses buttons too
    glow64_strings test_names;   // which choose the script from a test file
    glow64_test_file test_file;  // if the script is these options' own
    bool draw_all;               // even the frames that nothing looks at
} glow64_source_options;

// Whether the options say when a playback ends, so that no frame need be chosen.
static inline bool glow64_has_own_ending(const glow64_source_options *options) {
    return options->until || options->script;
}

typedef struct {
    glow64_source_kind kind;
    char *name;           // the scene's, or the first file's without its folder and suffix
    glow64_strings words; // as the user gave them: the scene's name or the files
    glow64_scene scene;
    bool as_rom; // it runs on the machine: it is a ROM, or is built into one
    const glow64_source_options *options;
} glow64_source;

// Finds out what the words are: one scene, ROM, capture or module, or any number of C files. `options` must outlive it.
bool glow64_source_open(glow64_source *source, char *const *words, size_t count, const glow64_source_options *options,
                        glow64_error *error);
void glow64_source_close(glow64_source *source);
void glow64_source_options_free(glow64_source_options *options);

// Sets `as_rom`, as part of opening a source, and says on stderr which way a program will run.
bool glow64_source_choose_way(glow64_source *source, glow64_error *error);
// What a scene or a program is built from. The caller frees its `files`.
glow64_program glow64_source_program(const glow64_source *source, uint32_t first_frame);
// The path of the ROM of a source that runs as one, which the caller frees, or NULL. It is built unless the cache has
// it. `first_frame` is for a built-in scene.
char *glow64_source_rom(const glow64_source *source, uint32_t first_frame, glow64_error *error);
// The same code, which is built sooner for lack of its symbols.
char *glow64_source_rom_to_run(const glow64_source *source, uint32_t first_frame, glow64_error *error);
// The symbols of a source that runs as a ROM, for the stacks that it reports. They are to be closed even after a
// failure.
bool glow64_source_symbols(const glow64_source *source, uint32_t first_frame, glow64_rom_symbols *symbols,
                           glow64_error *error);

// Plays in this process, compiling a program first. A program may crash or hang, so call it from process/child.h.
//
// The options give the buttons. Every other callback of `playback` is forwarded; without `print`, text goes to stderr.
// A scene starts at `first_frame` and the other kinds at 0: either way a frame's index is its true number.
// With `until`, it ends once the text has come and `show` has returned false. If `first_frame` is
// GLOW64_LATEST_FRAME, it ends as soon as the text has come and the script is done.
bool glow64_source_play(const glow64_source *source, uint32_t first_frame, const glow64_playback *playback,
                        glow64_error *error);

// The same, with the caller's own director for the options' script. It plays until the script is done, and leaves the
// script's failure in the director.
bool glow64_source_direct(const glow64_source *source, uint32_t first_frame, const glow64_playback *playback,
                          glow64_director *director, glow64_error *error);

enum { GLOW64_UNTIL_FRAMES = 18000 }; // how long `until` waits: five minutes on a console

#define GLOW64_LATEST_FRAME UINT32_MAX
