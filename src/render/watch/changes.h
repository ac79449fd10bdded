// Notices when anything that a source is made from is saved. It looks ten times a second, since the shared folders of
// containers and virtual machines send no notifications.
#pragma once

#include "build/cache.h"
#include "play/source.h"

typedef struct {
    glow64_strings paths; // of files, folders, and files that would be included if they existed
    glow64_cache_key state;
} glow64_inputs;

// Finds the inputs, as they are now.
glow64_inputs glow64_inputs_of(const glow64_source *source);
// Whether writing this path would count as a change.
bool glow64_inputs_cover(const glow64_inputs *inputs, const char *path);
// Returns when they have changed, and then stopped changing.
void glow64_inputs_await_change(const glow64_inputs *inputs);
