// Compiles a program's C files into a shared object, with the system's compiler: $GLOW64_CC, or else cc.
#pragma once

#include "source/source.h"

// Returns the path of the object, in the cache, or NULL. The caller frees it. The compiler's messages go to stderr.
char *glow64_compile(const glow64_source *program, glow64_error *error);
