// The files behind "rom:/".
#pragma once

#include "io/file.h"

#include <sprite.h>

// A console could not hold more.
enum { GLOW64_ASSET_LIMIT = 8 << 20 };

// The whole of a file, expanded, in memory of the program's. A sprite is adopted, and may come from a PNG.
void *glow64_asset_load(const char *path, bool is_sprite, int *size);

// Checks a sprite, puts it in the host's byte order and tells the mirror of its parts. `name` is for errors.
void glow64_sprite_adopt(sprite_t *sprite, size_t size, const char *name);

// Replaces a compressed file's bytes with the original's, and leaves any other file's alone.
bool glow64_asset_expand(glow64_bytes *file, glow64_error *error);
