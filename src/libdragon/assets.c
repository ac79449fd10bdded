#include "assets.h"

#include "libc.h"
#include "machine.h"
#include "mirror.h"

#include "base/bits.h"
#include "io/text.h"

#include <libdragon.h>

#include <errno.h>
#include <lz4.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MOST_OPEN_FILES = 64, ASSET_ALIGNMENT = 32 };

static const char rom_prefix[] = "rom:/";

static struct assets {
    bool mounted;
    FILE *files[MOST_OPEN_FILES]; // a handle is an index, plus 1
} assets;

void glow64_assets_reset(void) {
    for (size_t i = 0; i < MOST_OPEN_FILES; i++)
        if (assets.files[i]) fclose(assets.files[i]);
    assets = (struct assets){0};
}

// Finding

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static const char *name_in_rom(const char *path) {
    return strncmp(path, rom_prefix, strlen(rom_prefix)) == 0 ? path + strlen(rom_prefix) : NULL;
}

char *glow64_asset_find(const char *name, const char *alternative) {
    name += strspn(name, "/");
    // The ROM has nothing above its root.
    if (strncmp(name, "../", 3) == 0 || strstr(name, "/../")) return NULL;
    const char *ending = strrchr(glow64_file_name(name), '.');
    for (const char *const *folder = glow64_host.desc->asset_folders; folder && *folder; folder++) {
        char *path = glow64_format("%s/%s", *folder, name);
        if (!is_file(path) && alternative && ending) {
            free(path);
            path = glow64_format("%s/%.*s%s", *folder, (int)(ending - name), name, alternative);
        }
        if (is_file(path)) return path;
        free(path);
    }
    return NULL;
}

char *glow64_asset_require(const char *path, const char *alternative) {
    const char *name = name_in_rom(path);
    assertf(name, "File not found: %s\nDid you forget the filesystem prefix? (e.g. \"rom:/\")", path);
    assertf(assets.mounted, "File not found: %s\nDid you forget to call dfs_init(), or did it return an error?", path);
    char *found = glow64_asset_find(name, alternative);
    if (found) return glow64_program_owns(found);

    glow64_error places = {"no folder of assets"};
    const char *const *folders = glow64_host.desc->asset_folders;
    for (size_t i = 0; folders && folders[i]; i++)
        glow64_fail(&places, "%s%s%s", i ? places.message : "", i ? ", " : "", folders[i]);
    glow64_host_fail("File not found: %s%s%s (looked in %s; --assets names another)", path,
                     alternative ? ", or its " : "", alternative ? alternative : "", places.message);
}

FILE *glow64_fopen(const char *path, const char *mode) {
    if (!glow64_in_program) return fopen(path, mode);
    // A console has no other files, and cannot write to these.
    const char *name = name_in_rom(path);
    char *found = name && assets.mounted ? glow64_asset_find(name, NULL) : NULL;
    bool reading = mode[0] == 'r' && !strchr(mode, '+');
    errno = found ? EROFS : ENOENT;
    FILE *file = found && reading ? fopen(found, "rbe") : NULL;
    free(found);
    return file;
}

// Compression. The header is "DCA3", a 16-bit level and flags, and three 32-bit sizes: compressed, original, and a
// margin that only the console needs.

enum { HEADER_SIZE = 20, LEVEL_LZ4 = 1 };

bool glow64_asset_expand(glow64_bytes *file, glow64_error *error) {
    const uint8_t *header = file->data;
    if (file->size < 4 || memcmp(header, "DCA", 3) != 0) return true;
    if (header[3] != '3')
        return glow64_fail(error, "it is compressed in a version that the host cannot read: only DCA3");
    if (file->size < HEADER_SIZE || load_be32(header + 8) > file->size - HEADER_SIZE)
        return glow64_fail(error, "it is cut short");
    if (load_be16(header + 4) != LEVEL_LZ4)
        return glow64_fail(error,
                           "it is compressed at level %d, and the host reads levels 0 and 1: make it with --compress 1",
                           load_be16(header + 4));
    uint32_t size = load_be32(header + 12);
    if (size > GLOW64_ASSET_LIMIT)
        return glow64_fail(error, "it expands to %u bytes, more than the console's 8 MiB", size);

    uint8_t *original = glow64_allocated(calloc(1, size + 1));
    if (LZ4_decompress_safe((const char *)header + HEADER_SIZE, (char *)original, (int)load_be32(header + 8),
                            (int)size) != (int)size) {
        free(original);
        return glow64_fail(error, "its compressed data is damaged");
    }
    free(file->data);
    *file = (glow64_bytes){original, size};
    return true;
}

void *glow64_asset_hand_over(glow64_bytes bytes) {
    void *copy = glow64_allocated(glow64_memalign(ASSET_ALIGNMENT, bytes.size + 1));
    memcpy(copy, bytes.data, bytes.size);
    free(bytes.data);
    return copy;
}

void *asset_load(const char *path, int *size) {
    char *found = glow64_asset_require(path, NULL);
    glow64_bytes file;
    glow64_error error;
    if (!glow64_read_file(found, GLOW64_ASSET_LIMIT, "an asset", &file, &error)) glow64_host_fail("%s", error.message);
    if (!glow64_asset_expand(&file, &error)) {
        free(file.data);
        glow64_host_fail("%s: %s", found, error.message);
    }
    glow64_free(found);
    if (size) *size = (int)file.size;
    void *bytes = glow64_asset_hand_over(file);
    glow64_mirror_declare(bytes, file.size, 1); // pixels from a file are in the console's order already
    return bytes;
}

FILE *asset_fopen(const char *path, int *size) {
    int length;
    void *bytes = asset_load(path, &length);
    FILE *file = glow64_allocated(fmemopen(NULL, length + 1, "w+b"));
    fwrite(bytes, 1, length, file);
    rewind(file);
    glow64_free(bytes);
    if (size) *size = length;
    return file;
}

// dragonfs.h

int dfs_init(uint32_t location) {
    (void)location;
    assets.mounted = true;
    return DFS_ESUCCESS;
}

int dfs_open(const char *path) {
    int slot = 0;
    while (slot < MOST_OPEN_FILES && assets.files[slot]) slot++;
    if (slot == MOST_OPEN_FILES) return DFS_ENFILE;
    char *in_rom = glow64_format("%s%s", rom_prefix, path);
    assets.files[slot] = glow64_fopen(in_rom, "rb");
    free(in_rom);
    return assets.files[slot] ? slot + 1 : DFS_ENOFILE;
}

static FILE *file_of(uint32_t handle) { return handle - 1 < MOST_OPEN_FILES ? assets.files[handle - 1] : NULL; }

int dfs_read(void *buffer, int size, int count, uint32_t handle) {
    if (!file_of(handle)) return DFS_EBADHANDLE;
    if (!buffer || size < 0 || count < 0) return DFS_EBADINPUT;
    return (int)fread(buffer, 1, (size_t)size * count, file_of(handle));
}

int dfs_size(uint32_t handle) {
    struct stat status;
    return file_of(handle) && fstat(fileno(file_of(handle)), &status) == 0 ? (int)status.st_size : DFS_EBADHANDLE;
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
    assets.files[handle - 1] = NULL;
    return DFS_ESUCCESS;
}
