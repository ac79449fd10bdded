// The ROM's file system, which on the host is the folders of assets. fopen("rom:/...") reads them too.
#pragma once

#include "glow64_libc.h"

#include <stdint.h>
#include <stdio.h>

#define DFS_DEFAULT_LOCATION 0
#define MAX_FILENAME_LEN 243
#define DFS_ESUCCESS 0
#define DFS_EBADINPUT (-1)
#define DFS_ENOFILE (-2)
#define DFS_EBADFS (-3)
#define DFS_ENFILE (-4)
#define DFS_EBADHANDLE (-5)

int dfs_init(uint32_t location);
int dfs_open(const char *path);
int dfs_read(void *buffer, int size, int count, uint32_t handle);
int dfs_seek(uint32_t handle, int offset, int origin);
int dfs_tell(uint32_t handle);
int dfs_size(uint32_t handle);
int dfs_eof(uint32_t handle);
int dfs_close(uint32_t handle);
GLOW64_LACKS uint32_t dfs_rom_addr(const char *path);

// Files are big-endian, and a read converts them for the type of its buffer. glow64 tells the host that type as it
// compiles a program; in one that is linked with the host by other means, these macros do.
#if !defined GLOW64_IMPLEMENTATION && !defined GLOW64_CHECKED
// clang-format off
#define GLOW64_TYPED(buffer) glow64_declare(buffer, _Generic((buffer),                                                 \
    int16_t *: 2, uint16_t *: 2, int16_t (*)[]: 2, uint16_t (*)[]: 2,                                                  \
    int32_t *: 4, uint32_t *: 4, float *: 4, int32_t (*)[]: 4, uint32_t (*)[]: 4, float (*)[]: 4,                      \
    default: 0))
// clang-format on
#define fread(buffer, ...) fread(GLOW64_TYPED(buffer), __VA_ARGS__)
#define dfs_read(buffer, ...) dfs_read(GLOW64_TYPED(buffer), __VA_ARGS__)
#endif
