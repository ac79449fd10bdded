// The compressed files of libdragon's tools.
#pragma once

#include "io/file.h"

// A console could not hold more.
enum { GLOW64_ASSET_LIMIT = 8 << 20 };

bool glow64_asset_is_compressed(glow64_bytes file);

// Replaces a compressed file's bytes with the original's, and leaves any other file's alone.
bool glow64_asset_expand(glow64_bytes *file, glow64_error *error);
