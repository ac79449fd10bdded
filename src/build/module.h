// Loads a compiled program into this process, whose libdragon it then calls.
#pragma once

#include <glow64/error.h>

#define GLOW64_RUNS_AS_ROM "With libdragon installed, it runs as a ROM"
#define GLOW64_ROM_ADVICE                                                                                              \
    "If that is a part of libdragon that the host lacks: with libdragon installed, it runs as a ROM"

typedef int glow64_main(void);

// Returns the program's main, or NULL if it imports something that the host lacks or would compute differently from a
// console. The program stays loaded.
glow64_main *glow64_module_load(const char *path, glow64_error *error);
