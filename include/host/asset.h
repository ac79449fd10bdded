// Files that may be compressed. The host reads level 1 (LZ4), the default of libdragon's tools.
#pragma once

#include "debug.h"

// Except in a sprite, the bytes are the file's own: integers wider than a byte are big-endian. Release them with free.
void *asset_load(const char *path, int *size);
FILE *asset_fopen(const char *path, int *size);
#define asset_init_compression(level) ((void)(level)) // a file of another level is refused as it is loaded
