// What "rom:/" holds, given a scene's folders of assets. The host and the ROM builder both go by this list.
#pragma once

#include <glow64/error.h>

#include <stddef.h>

typedef struct {
    char *name;            // after "rom:/"
    char *path;            // of the file that it comes from
    const char *converter; // libdragon's tool that makes it from that file, or NULL if it is that file
    size_t rank;           // of the files that could supply a name, the lowest does
    char *newer_source;    // if it was converted by the user: a file that it hides, and that has changed since
} glow64_asset;

typedef struct {
    glow64_asset *items; // sorted by name
    size_t count;
} glow64_assets;

// `folders` ends with NULL, and those that do not exist are skipped. The first that has a name supplies it, and within
// a folder a converted file comes before its source. Hidden files are left out. Either way, `list` is to be freed.
bool glow64_assets_list(const char *const *folders, glow64_assets *list, glow64_error *error);
void glow64_assets_free(glow64_assets *list);

// Or NULL.
const glow64_asset *glow64_assets_find(const glow64_assets *list, const char *name);

// Fails if the asset has a newer source.
bool glow64_asset_check_age(const glow64_asset *asset, glow64_error *error);
