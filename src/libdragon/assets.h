// The files behind "rom:/".
#pragma once

#include "io/file.h"

// A console could not hold more.
enum { GLOW64_ASSET_LIMIT = 8 << 20 };

// The path of a file of the ROM in one of the asset folders, which the caller frees; or NULL. With an `alternative`
// ending, each folder is also tried for the name with that in place of its own.
char *glow64_asset_find(const char *name, const char *alternative);

// The same for a path that starts with "rom:/". Stops the program, saying where it looked, instead of returning NULL.
// The result is the program's: release it with glow64_free.
char *glow64_asset_require(const char *path, const char *alternative);

// Replaces a compressed file's bytes with the original's, and leaves any other file's alone.
bool glow64_asset_expand(glow64_bytes *file, glow64_error *error);

// Moves bytes into memory of the program's that is aligned as libdragon aligns an asset.
void *glow64_asset_hand_over(glow64_bytes bytes);
