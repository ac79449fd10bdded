// Reading files piece by piece, by fread and by dragonfs.h.
#include "host/assets/assets.h"
#include "host/context.h"
#include "host/memory/sharing.h"
#include "host/system/libc.h"

#include "base/bits.h"
#include "io/text.h"

#include <dragonfs.h>

#include <stdlib.h>

enum { MOST_OPEN_FILES = 64 };

static FILE *files[MOST_OPEN_FILES]; // a handle is an index, plus 1

void glow64_files_reset(void) {
    for (size_t i = 0; i < MOST_OPEN_FILES; i++)
        if (files[i]) fclose(files[i]);
    memset(files, 0, sizeof files);
}

// A sprite's stream has no descriptor, and is in the host's order already.
size_t glow64_fread(void *buffer, size_t size, size_t count, FILE *file) {
    if (!glow64_in_program || !size) return fread(buffer, size, count, file);
    if (fileno(file) < 0) {
        bool from_start = ftell(file) == 0;
        size_t items = fread(buffer, size, count, file);
        if (!glow64_host.desc->checked) return items;
        if (!from_start || (getc(file) != EOF)) glow64_host_refuse("the program reads a sprite's file in pieces");
        glow64_sprite_adopt(buffer, size * items, "the sprite that the program reads");
        return items;
    }
    size_t wanted = count < GLOW64_ASSET_LIMIT / size ? size * count : GLOW64_ASSET_LIMIT;
    uint8_t *bytes = glow64_program_owns(glow64_allocated(malloc(wanted + 1)));
    size_t got = fread(bytes, 1, wanted, file);
    glow64_store_bytes(buffer, bytes, got);
    glow64_free(bytes);
    return got / size;
}

int dfs_open(const char *path) {
    int slot = 0;
    while (slot < MOST_OPEN_FILES && files[slot]) slot++;
    if (slot == MOST_OPEN_FILES) return DFS_ENFILE;
    char *in_rom = glow64_program_owns(glow64_format("rom:/%s", path));
    files[slot] = glow64_fopen(in_rom, "rb");
    glow64_free(in_rom);
    return files[slot] ? slot + 1 : DFS_ENOFILE;
}

static FILE *file_of(uint32_t handle) { return handle - 1 < MOST_OPEN_FILES ? files[handle - 1] : NULL; }

int dfs_read(void *buffer, int size, int count, uint32_t handle) {
    if (!file_of(handle)) return DFS_EBADHANDLE;
    if (!buffer || size < 0 || count < 0) return DFS_EBADINPUT;
    return (int)glow64_fread(buffer, 1, (size_t)size * count, file_of(handle));
}

int dfs_size(uint32_t handle) {
    FILE *file = file_of(handle);
    if (!file) return DFS_EBADHANDLE;
    long position = ftell(file);
    fseek(file, 0, SEEK_END);
    long size = ftell(file);
    fseek(file, position, SEEK_SET);
    return (int)size;
}

int dfs_tell(uint32_t handle) { return file_of(handle) ? (int)ftell(file_of(handle)) : DFS_EBADHANDLE; }
int dfs_eof(uint32_t handle) { return file_of(handle) ? dfs_tell(handle) == dfs_size(handle) : DFS_EBADHANDLE; }

// Stops at either end of the file.
int dfs_seek(uint32_t handle, int offset, int origin) {
    if (!file_of(handle)) return DFS_EBADHANDLE;
    int size = dfs_size(handle), from = origin == SEEK_SET ? 0 : origin == SEEK_CUR ? dfs_tell(handle) : size;
    return fseek(file_of(handle), from + clamp32(offset, -from, size - from), SEEK_SET) ? DFS_EBADINPUT : DFS_ESUCCESS;
}

int dfs_close(uint32_t handle) {
    if (!file_of(handle)) return DFS_EBADHANDLE;
    fclose(file_of(handle));
    files[handle - 1] = NULL;
    return DFS_ESUCCESS;
}
