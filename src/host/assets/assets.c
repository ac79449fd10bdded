#include "host/assets/assets.h"

#include "host/assets/sprite_file.h"
#include "host/context.h"
#include "host/memory/mirror.h"
#include "host/system/libc.h"

#include "base/bits.h"
#include "io/text.h"

#include <libdragon.h>

#include <errno.h>
#include <lz4.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { ASSET_ALIGNMENT = 32 };

static const char rom_prefix[] = "rom:/";
static bool mounted;

void glow64_assets_reset(void) { mounted = false; }

int dfs_init(uint32_t location) {
    (void)location;
    mounted = true;
    return DFS_ESUCCESS;
}

// Finding

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static const char *name_in_rom(const char *path) {
    return strncmp(path, rom_prefix, strlen(rom_prefix)) == 0 ? path + strlen(rom_prefix) : NULL;
}

// In each folder, a sprite may also be a PNG of the same name. The caller frees the path.
static char *find(const char *name, bool is_sprite) {
    name += strspn(name, "/");
    // The ROM has nothing above its root.
    if (strncmp(name, "../", 3) == 0 || strstr(name, "/../")) return NULL;
    const char *ending = strrchr(glow64_file_name(name), '.');
    for (const char *const *folder = glow64_host.desc->asset_folders; folder && *folder; folder++) {
        char *path = glow64_format("%s/%s", *folder, name);
        if (!is_file(path) && is_sprite && ending) {
            free(path);
            path = glow64_format("%s/%.*s.png", *folder, (int)(ending - name), name);
        }
        if (is_file(path)) return path;
        free(path);
    }
    return NULL;
}

static bool names_a_sprite(const char *path) { return glow64_ends_with(path, ".sprite"); }

// Stops the program, saying where it looked, instead of returning NULL. Release the path with glow64_free.
static char *require(const char *path, bool is_sprite) {
    const char *name = name_in_rom(path);
    assertf(name, "File not found: %s\nDid you forget the filesystem prefix? (e.g. \"rom:/\")", path);
    assertf(mounted, "File not found: %s\nDid you forget to call dfs_init(), or did it return an error?", path);
    char *found = find(name, is_sprite);
    if (found) return glow64_program_owns(found);

    glow64_error places = {"no folder of assets"};
    const char *const *folders = glow64_host.desc->asset_folders;
    for (size_t i = 0; folders && folders[i]; i++)
        glow64_fail(&places, "%s%s%s", i ? places.message : "", i ? ", " : "", folders[i]);
    glow64_host_fail("File not found: %s%s (looked in %s; --assets names another)", path,
                     is_sprite ? ", or its .png" : "", places.message);
}

// Compression. The header is "DCA3", a 16-bit level and flags, and three 32-bit sizes: compressed, original, and a
// margin that only the console needs.

enum { HEADER_SIZE = 20, LEVEL_LZ4 = 1 };

static bool is_compressed(glow64_bytes file) { return file.size >= 4 && memcmp(file.data, "DCA", 3) == 0; }

bool glow64_asset_expand(glow64_bytes *file, glow64_error *error) {
    const uint8_t *header = file->data;
    if (!is_compressed(*file)) return true;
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

// Loading

static bool convert_png(const char *path, glow64_bytes *file, glow64_error *error) {
    glow64_bytes png = *file;
    if (!glow64_sprite_from_png(path, png, file, error)) return false;
    free(png.data);
    return true;
}

// The bytes of `path`, which was `found` there, in aligned memory of the program's.
static glow64_bytes read_found(const char *path, const char *found, bool expand) {
    bool is_png = glow64_ends_with(found, ".png") && !glow64_ends_with(path, ".png");
    glow64_bytes file;
    glow64_error error;
    if (!glow64_read_file(found, is_png ? GLOW64_PNG_LIMIT : GLOW64_ASSET_LIMIT, is_png ? "a PNG" : "an asset", &file,
                          &error))
        glow64_host_fail("%s", error.message);
    if (is_png ? !convert_png(found, &file, &error) : expand && !glow64_asset_expand(&file, &error)) {
        free(file.data);
        glow64_host_fail("%s: %s", found, error.message);
    }
    uint8_t *copy = memcpy(glow64_allocated(glow64_memalign(ASSET_ALIGNMENT, file.size + 1)), file.data, file.size);
    free(file.data);
    return (glow64_bytes){copy, file.size};
}

void glow64_sprite_adopt(sprite_t *sprite, size_t size, const char *name) {
    glow64_sprite_parts parts;
    glow64_error error;
    glow64_mirror_forget(sprite, size);
    if (!glow64_sprite_parse(sprite, size, &parts, &error)) glow64_host_fail("%s: %s", name, error.message);
    for (const struct glow64_sprite_part *part = parts.parts; part < parts.parts + parts.count; part++)
        glow64_mirror_declare((uint8_t *)sprite + part->offset, part->size, part->word);
}

static void adopt_file(glow64_bytes file, const char *name) {
    sprite_t *sprite = (sprite_t *)file.data;
    if (file.size >= sizeof *sprite) sprite->flags &= ~GLOW64_SPRITE_NATIVE; // whatever a file means by that bit
    glow64_sprite_adopt(sprite, file.size, name);
}

void *glow64_asset_load(const char *path, bool is_sprite, int *size) {
    char *found = require(path, is_sprite);
    glow64_bytes file = read_found(path, found, true);
    if (is_sprite)
        adopt_file(file, found);
    else
        glow64_mirror_declare(file.data, file.size, 1); // pixels from a file are in the console's order already
    glow64_free(found);
    if (size) *size = (int)file.size;
    return file.data;
}

void *asset_load(const char *path, int *size) { return glow64_asset_load(path, names_a_sprite(path), size); }

// Streams

// Frees `bytes`. Only a stream in the console's byte order gets a descriptor, which is how glow64_fread tells.
static FILE *stream_of(void *bytes, size_t size, bool native) {
    FILE *file = native ? fmemopen(NULL, size + 1, "w+b") : fdopen(memfd_create("asset", MFD_CLOEXEC), "w+b");
    if (!file || fwrite(bytes, 1, size, file) != size) glow64_host_fail("cannot open an asset: %s", strerror(errno));
    rewind(file);
    glow64_free(bytes);
    return file;
}

FILE *asset_fopen(const char *path, int *size) {
    int length;
    void *bytes = asset_load(path, &length);
    if (size) *size = length;
    return stream_of(bytes, length, names_a_sprite(path));
}

// Older programs read a sprite's file into memory of their own and use that as a sprite_t, so it comes converted.
static FILE *open_sprite(const char *path, const char *found) {
    glow64_bytes file = read_found(path, found, false);
    if (!is_compressed(file)) adopt_file(file, found);
    return stream_of(file.data, file.size, !is_compressed(file));
}

FILE *glow64_fopen(const char *path, const char *mode) {
    if (!glow64_in_program) return fopen(path, mode);
    // A console has no other files, and cannot write to these.
    const char *name = name_in_rom(path);
    char *found = glow64_program_owns(name && mounted ? find(name, names_a_sprite(name)) : NULL);
    bool reading = mode[0] == 'r' && !strchr(mode, '+');
    errno = found ? EROFS : ENOENT;
    FILE *file = !found || !reading ? NULL : names_a_sprite(path) ? open_sprite(path, found) : fopen(found, "rbe");
    glow64_free(found);
    return file;
}
