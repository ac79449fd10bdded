// The files that come with the glow64 program, found from its own place, so that an install can be moved.
#pragma once

#include <glow64/error.h>

// Returns the path of "include", "golden" or ".", which the caller frees, or NULL.
char *glow64_data_folder(const char *name, glow64_error *error);
