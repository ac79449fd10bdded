// Compiles a program's C files into a shared object, with the system's compiler: $GLOW64_CC, or else cc.
#pragma once

#include "io/text.h"

#include <glow64/error.h>

// What a scene is built from. No list may be NULL.
typedef struct {
    const glow64_strings *files, *shared_files, *include_folders, *defines;
} glow64_program;

// Returns the path of the object, in the cache, or NULL. The caller frees it. The compiler's messages go to stderr.
char *glow64_compile(const glow64_program *program, glow64_error *error);
