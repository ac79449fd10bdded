// Where compiled programs are kept. An entry, a file or a folder, is named after everything that went into it, so it is
// never stale.
#pragma once

#include "io/text.h"

#include <glow64/error.h>

// Zero is the key of nothing.
typedef struct {
    uint32_t crc, adler;
    size_t size;
} glow64_cache_key;

void glow64_cache_key_add(glow64_cache_key *key, const void *data, size_t size);
void glow64_cache_key_add_text(glow64_cache_key *key, const char *text);
void glow64_cache_key_add_words(glow64_cache_key *key, const glow64_strings *words);
// Adds a file, or all that are in a folder, without reading them: any write changes a file's status-change time.
void glow64_cache_key_add_files(glow64_cache_key *key, const char *path);

// Returns the folder, which only this user can write to, or NULL. The caller frees it.
char *glow64_cache_open(glow64_error *error);

// An entry is deleted once it has gone unused for a week; a ROM, which is large and made by every edit, for an hour.
#define GLOW64_CACHED_ROM ".rom"

// Writes an entry at `draft`.
typedef bool glow64_cache_maker(const void *context, const char *draft, glow64_error *error);

// Returns the path of an entry, which the caller frees, or NULL. It is made unless it is there. Any thread may call it.
char *glow64_cache_get(const char *folder, const glow64_cache_key *key, const char *suffix, glow64_cache_maker *make,
                       const void *context, glow64_error *error);

// Deletes the entries that are no longer used.
void glow64_cache_prune(const char *folder);
// Deletes one entry or draft, if it is there.
void glow64_cache_remove(const char *path);
