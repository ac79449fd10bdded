// Builds a scene's files, into a ROM or into a shared object for the host. Both results live in the cache, and only
// the files that changed are compiled. The compilers' messages go to stderr.
#pragma once

#include "io/text.h"

#include <glow64/error.h>

// Zero is the default.
typedef struct {
    glow64_strings include_folders, defines;
    glow64_strings compiler_flags;             // each may hold several, with spaces between
    glow64_strings libraries, library_folders; // as -l and -L
    glow64_strings asset_folders;              // if empty, filesystem/ and assets/ beside the first file
    glow64_strings conversions;                // PATTERN=FLAGS, for the tool that converts each asset that matches
    bool skip_text;
} glow64_build_options;

void glow64_build_options_free(glow64_build_options *options);

typedef struct {
    glow64_strings files;
    const glow64_build_options *options;
    const char *builtin_scene; // if set, there are no files, and the ROM shows this scene from `first_frame` on
    uint32_t first_frame;
    bool without_symbols; // libdragon's table of them takes a third of a small build's time, and moves no code
} glow64_program;

typedef enum {
    GLOW64_LANGUAGE_C,
    GLOW64_LANGUAGE_CXX,
    GLOW64_LANGUAGE_ASSEMBLY,
    GLOW64_LANGUAGE_MICROCODE, // as in libdragon, assembly whose name begins with "rsp"
    GLOW64_LANGUAGE_ARCHIVE,
    GLOW64_LANGUAGE_UNKNOWN,
} glow64_language;

glow64_language glow64_language_of(const char *path);

// The folders that hold the program's "rom:/". The caller frees them.
glow64_strings glow64_program_asset_folders(const glow64_program *program);

// Fails, saying what is missing, unless $N64_INST names an installed libdragon.
bool glow64_libdragon_installed(glow64_error *error);

// Each returns a path, which the caller frees, or NULL. A ROM has its ELF beside it.
char *glow64_build_rom(const glow64_program *program, glow64_error *error);
// Uses the system's compiler: $GLOW64_CC, or else cc.
char *glow64_build_for_host(const glow64_program *program, glow64_error *error);

// Carries out a build system's command to compile one C file for the host, adding the same checks.
bool glow64_compile_for_host(char *const *command, size_t count, glow64_error *error);
