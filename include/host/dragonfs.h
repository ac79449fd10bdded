// The ROM's file system, which on the host is the folders of assets. fopen("rom:/...") reads them too.
#pragma once

#include "glow64_libc.h"

#include <stdint.h>

#define DFS_DEFAULT_LOCATION 0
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
