// Where compiled programs are kept. An entry is named after everything that went into it, so it is never stale.
#pragma once

#include <glow64/error.h>

#include <stddef.h>
#include <stdint.h>

// Zero is the key of nothing.
typedef struct {
    uint32_t crc, adler;
    size_t size;
} glow64_cache_key;

void glow64_cache_key_add(glow64_cache_key *key, const void *data, size_t size);

// Returns the folder, which only this user can write to, or NULL. The caller frees it, as it does the two below.
char *glow64_cache_open(glow64_error *error);
char *glow64_cache_path(const char *folder, const glow64_cache_key *key, const char *suffix);
// A name under which to make an entry, before renaming it.
char *glow64_cache_draft(const char *path);

// Whether the entry is there. If so, it counts as used now.
bool glow64_cache_use(const char *path);

// Deletes the entries that nothing has used for a week.
void glow64_cache_prune(const char *folder);
