// The files of a ROM's "rom:/", converted by libdragon's tools where they need it.
#pragma once

#include "assets/listing.h"
#include "build/cache.h"
#include "build/rom/kit.h"

typedef struct {
    glow64_assets list;
    glow64_strings paths; // for each of the list, the finished file; "" if this libdragon has no tool to make it
} glow64_rom_assets;

// Converts what has changed, and adds it all to `key`. Either way, `assets` is to be freed.
bool glow64_rom_assets_prepare(glow64_rom_assets *assets, const glow64_kit *kit, const glow64_program *program,
                               glow64_cache_key *key, glow64_error *error);
void glow64_rom_assets_free(glow64_rom_assets *assets);

// Lays them out as links, in `folder`/filesystem.
bool glow64_rom_assets_link(const glow64_rom_assets *assets, const char *folder, glow64_error *error);
