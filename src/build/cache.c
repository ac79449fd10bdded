#include "build/cache.h"

#include "io/file.h"
#include "io/text.h"

#include <dirent.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define ENTRY_PREFIX "compiled-"
enum { KEPT_SECONDS = 7 * 24 * 3600 };

void glow64_cache_key_add(glow64_cache_key *key, const void *data, size_t size) {
    key->crc = libdeflate_crc32(key->crc, data, size);
    key->adler = libdeflate_adler32(key->adler, data, size);
    key->size += size;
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

char *glow64_cache_path(const char *folder, const glow64_cache_key *key, const char *suffix) {
    return glow64_format("%s/" ENTRY_PREFIX "%08x%08x-%zx%s", folder, key->crc, key->adler, key->size, suffix);
}

char *glow64_cache_draft(const char *path) { return glow64_format("%s.%d.tmp", path, gettid()); }

bool glow64_cache_use(const char *path) { return utimensat(AT_FDCWD, path, NULL, 0) == 0; }

void glow64_cache_prune(const char *folder) {
    DIR *entries = opendir(folder);
    if (!entries) return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        struct stat status;
        if (strncmp(entry->d_name, ENTRY_PREFIX, strlen(ENTRY_PREFIX)) == 0 &&
            !fstatat(dirfd(entries), entry->d_name, &status, 0) && status.st_mtime < time(NULL) - KEPT_SECONDS)
            unlinkat(dirfd(entries), entry->d_name, 0);
    }
    closedir(entries);
}
