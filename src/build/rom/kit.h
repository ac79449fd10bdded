// The kit is what every ROM from one libdragon shares. It is a folder in the cache, which src/rom/rom.mk fills:
//
//   libdragon, toolchain, glow64   links to the two installs and to glow64's own files
//   build/                         src/rom, src/draw and addblend, compiled
//   LANGUAGE.flags                 the flags that libdragon's n64.mk gives the compiler
//
// make cannot cope with spaces or quotes in a name, so it runs in folders like this one, and sees only links.
#pragma once

#include "build/program.h"

typedef struct {
    char *cache, *folder;
    char *libdragon, *toolchain, *glow64; // what the links point to
} glow64_kit;

// Builds the kit, unless nothing that it comes from has changed. Either way, `kit` is to be closed.
bool glow64_kit_open(glow64_kit *kit, glow64_error *error);
void glow64_kit_close(glow64_kit *kit);

// Adds the compiler's command for a language.
bool glow64_kit_compiler(const glow64_kit *kit, glow64_language language, glow64_strings *command, glow64_error *error);

// Makes the link `folder`/`name`, and any folders above it.
bool glow64_add_link(const char *folder, const char *name, const char *target, glow64_error *error);

// Gives `folder` the links above, and has rom.mk make `target` there. `subject` is for the error.
bool glow64_kit_make(const glow64_kit *kit, const char *folder, const char *target, const char *subject,
                     glow64_error *error);
