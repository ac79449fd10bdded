#include "build/cache.h"

#include "io/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define ENTRY_PREFIX "compiled-"
enum { HOUR = 3600, WEEK = 7 * 24 * HOUR };

void glow64_cache_key_add(glow64_cache_key *key, const void *data, size_t size) {
    key->crc = libdeflate_crc32(key->crc, data, size);
    key->adler = libdeflate_adler32(key->adler, data, size);
    key->size += size;
}

void glow64_cache_key_add_text(glow64_cache_key *key, const char *text) {
    glow64_cache_key_add(key, text, strlen(text) + 1);
}

void glow64_cache_key_add_words(glow64_cache_key *key, const glow64_strings *words) {
    for (size_t i = 0; i < words->count; i++) glow64_cache_key_add_text(key, words->items[i]);
}

void glow64_cache_key_add_files(glow64_cache_key *key, const char *path) {
    FTS *walk = glow64_allocated(fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL, NULL));
    for (const FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_info != FTS_F) continue;
        const struct stat *status = entry->fts_statp;
        const int64_t identity[] = {(int64_t)status->st_ino, status->st_size, status->st_ctime,
                                    status->st_ctim.tv_nsec};
        glow64_cache_key_add_text(key, entry->fts_path);
        glow64_cache_key_add(key, identity, sizeof identity);
    }
    fts_close(walk);
}

// Code from the folder will be run, so nobody else may have put it there.
static bool make_private_folder(const char *path) {
    mkdir(path, 0700);
    struct stat status;
    return !lstat(path, &status) && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH)) && !access(path, W_OK);
}

static const char *absolute_path_in(const char *variable, const char *otherwise) {
    const char *value = getenv(variable);
    return value && *value == '/' ? value : otherwise;
}

char *glow64_cache_open(glow64_error *error) {
    const char *chosen = absolute_path_in("XDG_CACHE_HOME", NULL), *home = absolute_path_in("HOME", NULL);
    if (chosen || home) {
        char *caches = chosen ? glow64_format("%s", chosen) : glow64_format("%s/.cache", home);
        char *folder = glow64_format("%s/glow64", caches);
        bool usable = glow64_make_folder(caches, NULL) && make_private_folder(folder);
        free(caches);
        if (usable) return folder;
        free(folder);
    }
    // Build machines often have no home to write in.
    char *folder = glow64_format("%s/glow64-%u", absolute_path_in("TMPDIR", "/tmp"), geteuid());
    if (make_private_folder(folder)) return folder;
    glow64_fail(error, "cannot keep compiled programs in %s; set XDG_CACHE_HOME to a folder of your own", folder);
    free(folder);
    return NULL;
}

void glow64_cache_remove(const char *path) {
    FTS *walk = glow64_allocated(fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL));
    for (const FTSENT *entry; (entry = fts_read(walk));)
        if (entry->fts_info != FTS_D) remove(entry->fts_path);
    fts_close(walk);
}

char *glow64_cache_get(const char *folder, const glow64_cache_key *key, const char *suffix, glow64_cache_maker *make,
                       const void *context, glow64_error *error) {
    char *path = glow64_format("%s/" ENTRY_PREFIX "%08x%08x-%zx%s", folder, key->crc, key->adler, key->size, suffix);
    if (utimensat(AT_FDCWD, path, NULL, 0) == 0) return path;
    char *draft = glow64_format("%s.%d.tmp", path, gettid());
    glow64_cache_remove(draft); // of a process that had this number, and was interrupted
    // A folder that is in the way is the same entry, which another process has finished first.
    bool made = make(context, draft, error) && (!rename(draft, path) || errno == ENOTEMPTY || errno == EEXIST ||
                                                glow64_fail(error, "cannot write %s: %s", path, strerror(errno)));
    glow64_cache_remove(draft);
    free(draft);
    if (!made) free(path);
    return made ? path : NULL;
}

void glow64_cache_prune(const char *folder) {
    DIR *entries = opendir(folder);
    if (!entries) return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (strncmp(entry->d_name, ENTRY_PREFIX, strlen(ENTRY_PREFIX)) != 0) continue;
        time_t oldest_kept = time(NULL) - (strstr(entry->d_name, GLOW64_CACHED_ROM) ? HOUR : WEEK);
        struct stat status;
        if (fstatat(dirfd(entries), entry->d_name, &status, 0) || status.st_mtime >= oldest_kept) continue;
        char *path = glow64_format("%s/%s", folder, entry->d_name);
        glow64_cache_remove(path);
        free(path);
    }
    closedir(entries);
}
