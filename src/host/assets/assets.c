#include "host/assets/assets.h"

#include "assets/sprite_file.h"
#include "host/context.h"
#include "host/memory/mirror.h"
#include "host/system/libc.h"
#include "order/widths.h"

#include "assets/listing.h"
#include "base/bits.h"
#include "io/text.h"

#include <libdragon.h>

#include <errno.h>
#include <sys/mman.h>

enum { ASSET_ALIGNMENT = 32 };

static const char rom_prefix[] = "rom:/";
static bool mounted;
static glow64_assets listing;

void glow64_assets_reset(void) {
    mounted = false;
    glow64_assets_free(&listing);
}

int dfs_init(uint32_t location) {
    (void)location;
    mounted = true;
    return DFS_ESUCCESS;
}

// Finding

static const char *name_in_rom(const char *path) {
    return strncmp(path, rom_prefix, strlen(rom_prefix)) == 0 ? path + strlen(rom_prefix) : NULL;
}

static const glow64_asset *find(const char *name) {
    glow64_error error;
    if (!glow64_assets_find(&listing, name)) {
        glow64_assets_free(&listing);
        if (!glow64_assets_list(glow64_host.desc->asset_folders, &listing, &error))
            glow64_host_fail("%s", error.message);
    }
    const glow64_asset *asset = glow64_assets_find(&listing, name);
    if (asset && !glow64_asset_check_age(asset, &error)) glow64_host_fail("%s", error.message);
    if (asset && asset->converter && !glow64_ends_with(asset->path, ".png"))
        glow64_host_refuse("%s needs libdragon's %s", asset->path, asset->converter);
    return asset;
}

static bool names_a_sprite(const char *path) { return glow64_ends_with(path, ".sprite"); }

// Stops the program, saying where it looked, instead of returning NULL.
static const glow64_asset *require(const char *path, bool is_sprite) {
    const char *name = name_in_rom(path);
    assertf(name, "File not found: %s\nDid you forget the filesystem prefix? (e.g. \"rom:/\")", path);
    assertf(mounted, "File not found: %s\nDid you forget to call dfs_init(), or did it return an error?", path);
    const glow64_asset *found = find(name);
    if (found) return found;

    glow64_error places = {"no folder of assets"};
    const char *const *folders = glow64_host.desc->asset_folders;
    for (size_t i = 0; folders && folders[i]; i++)
        glow64_fail(&places, "%s%s%s", i ? places.message : "", i ? ", " : "", folders[i]);
    glow64_host_fail("File not found: %s%s (looked in %s; --assets names another)", path,
                     is_sprite ? ", or its .png" : "", places.message);
}

// Loading

static bool convert_png(const char *path, glow64_bytes *file, glow64_error *error) {
    glow64_bytes png = *file;
    if (!glow64_sprite_from_png(path, png, file, error)) return false;
    free(png.data);
    return true;
}

// The asset's bytes, in aligned memory of the program's.
static glow64_bytes read_found(const glow64_asset *asset, bool expand) {
    const char *found = asset->path;
    bool is_png = asset->converter;
    glow64_bytes file;
    glow64_error error;
    if (!glow64_read_file(found, is_png ? GLOW64_PNG_LIMIT : GLOW64_ASSET_LIMIT, is_png ? "a PNG" : "an asset", &file,
                          &error))
        glow64_host_fail("%s", error.message);
    if (is_png ? !convert_png(found, &file, &error) : expand && !glow64_asset_expand(&file, &error)) {
        free(file.data);
        glow64_host_fail("%s: %s", found, error.message);
    }
    glow64_program_owns(file.data);
    uint8_t *copy = glow64_zeroed(ASSET_ALIGNMENT, file.size + 1);
    if (!copy) glow64_host_fail("%s does not fit in the console's 8 MiB", found);
    memcpy(copy, file.data, file.size);
    glow64_free(file.data);
    return (glow64_bytes){copy, file.size};
}

void glow64_sprite_adopt(sprite_t *sprite, size_t size, const char *name) {
    glow64_sprite_parts parts;
    glow64_error error;
    glow64_mirror_forget(sprite, size);
    // Later versions of the format have a use of their own for this flag.
    if (glow64_following_widths && *glow64_state_of(sprite) & GLOW64_SHARED && size >= sizeof *sprite) {
        glow64_reorder(sprite, size, 1);
        sprite->flags &= ~GLOW64_SPRITE_NATIVE;
    }
    if (!glow64_sprite_parse(sprite, size, &parts, &error)) glow64_host_fail("%s: %s", name, error.message);
    if (glow64_following_widths) glow64_set_states(sprite, size, 2); // as its width and height are
    for (const struct glow64_sprite_part *part = parts.parts; part < parts.parts + parts.count; part++)
        glow64_mirror_declare((uint8_t *)sprite + part->offset, part->size, part->word);
}

static void adopt_file(glow64_bytes file, const char *name) {
    sprite_t *sprite = (sprite_t *)file.data;
    if (file.size >= sizeof *sprite) sprite->flags &= ~GLOW64_SPRITE_NATIVE; // whatever a file means by that bit
    glow64_sprite_adopt(sprite, file.size, name);
}

void *glow64_asset_load(const char *path, bool is_sprite, int *size) {
    const glow64_asset *found = require(path, is_sprite);
    glow64_bytes file = read_found(found, true);
    if (is_sprite)
        adopt_file(file, found->path);
    else
        glow64_set_states(file.data, file.size, GLOW64_SHARED | 1);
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
static FILE *open_sprite(const glow64_asset *found) {
    glow64_bytes file = read_found(found, false);
    if (!glow64_asset_is_compressed(file)) adopt_file(file, found->path);
    return stream_of(file.data, file.size, !glow64_asset_is_compressed(file));
}

FILE *glow64_fopen(const char *path, const char *mode) {
    if (!glow64_in_program) return fopen(path, mode);
    // A console has no other files, and cannot write to these.
    const char *name = name_in_rom(path);
    const glow64_asset *found = name && mounted ? find(name) : NULL;
    bool reading = mode[0] == 'r' && !strchr(mode, '+');
    errno = found ? EROFS : ENOENT;
    return !found || !reading ? NULL : names_a_sprite(path) ? open_sprite(found) : fopen(found->path, "rbe");
}
