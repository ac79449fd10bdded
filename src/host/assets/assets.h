// The files behind "rom:/".
#pragma once

#include "assets/compression.h"

#include <sprite.h>

// The whole of a file, expanded, in memory of the program's. A sprite is adopted, and may come from a PNG.
void *glow64_asset_load(const char *path, bool is_sprite, int *size);

// Checks a sprite, puts it in the host's byte order and tells the mirror of its parts. `name` is for errors.
void glow64_sprite_adopt(sprite_t *sprite, size_t size, const char *name);
