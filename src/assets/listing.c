#include "assets/listing.h"

#include "base/bits.h"
#include "io/text.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const struct conversion {
    const char *from, *to, *tool;
    bool keeps_source; // a program may have its own reader of the format
} conversions[] = {
    {.from = ".png", .to = ".sprite", .tool = "mksprite"},
    {.from = ".ttf", .to = ".font64", .tool = "mkfont", .keeps_source = true},
    {.from = ".otf", .to = ".font64", .tool = "mkfont", .keeps_source = true},
    {.from = ".wav", .to = ".wav64", .tool = "audioconv64", .keeps_source = true},
    {.from = ".mp3", .to = ".wav64", .tool = "audioconv64", .keeps_source = true},
    {.from = ".xm", .to = ".xm64", .tool = "audioconv64", .keeps_source = true},
    {.from = ".ym", .to = ".ym64", .tool = "audioconv64", .keeps_source = true},
};

// NOLINTNEXTLINE(readability-non-const-parameter): the list takes `name` over
static void add(glow64_assets *list, char *name, const char *path, const char *converter, size_t folder_index) {
    list->items = glow64_grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = (glow64_asset){.name = name,
                                                .path = glow64_format("%s", path),
                                                .converter = converter,
                                                .rank = 2 * folder_index + (converter != NULL)};
}

static void add_file(glow64_assets *list, const char *name, const char *path, size_t folder_index) {
    for (const struct conversion *each = conversions; each < conversions + COUNT_OF(conversions); each++) {
        if (!glow64_ends_with(name, each->from)) continue;
        int stem_length = (int)(strlen(name) - strlen(each->from));
        add(list, glow64_format("%.*s%s", stem_length, name, each->to), path, each->tool, folder_index);
        if (!each->keeps_source) return;
    }
    add(list, glow64_format("%s", name), path, NULL, folder_index);
}

static bool add_folder(glow64_assets *list, const char *folder, size_t index, glow64_error *error) {
    FTS *walk = glow64_allocated(fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, NULL));
    bool readable = true;
    for (FTSENT *entry; readable && (entry = fts_read(walk));) {
        if (entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_F && entry->fts_level > FTS_ROOTLEVEL) {
            const char *name = entry->fts_path + strlen(folder);
            add_file(list, name + strspn(name, "/"), entry->fts_path, index);
        } else if (entry->fts_info == FTS_DNR) {
            readable = glow64_fail(error, "cannot read the folder %s: %s", entry->fts_path, strerror(entry->fts_errno));
        }
    }
    fts_close(walk);
    return readable;
}

static int by_name(const void *left, const void *right) {
    return strcmp(((const glow64_asset *)left)->name, ((const glow64_asset *)right)->name);
}

static int by_name_and_rank(const void *left, const void *right) {
    const glow64_asset *a = left, *b = right;
    if (by_name(a, b)) return by_name(a, b);
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank) : strcmp(a->path, b->path);
}

static bool is_newer(const char *path, const char *other) {
    struct stat a, b;
    if (stat(path, &a) || stat(other, &b)) return false;
    return a.st_mtime != b.st_mtime ? a.st_mtime > b.st_mtime : a.st_mtim.tv_nsec > b.st_mtim.tv_nsec;
}

static void free_asset(const glow64_asset *asset) {
    free(asset->name);
    free(asset->path);
    free(asset->newer_source);
}

bool glow64_assets_list(const char *const *folders, glow64_assets *list, glow64_error *error) {
    *list = (glow64_assets){0};
    for (size_t i = 0; folders && folders[i]; i++)
        if (!add_folder(list, folders[i], i, error)) return false;
    if (!list->count) return true;
    qsort(list->items, list->count, sizeof *list->items, by_name_and_rank);
    glow64_asset *kept = list->items;
    for (const glow64_asset *each = kept + 1; each < list->items + list->count; each++) {
        if (by_name(each, kept)) {
            *++kept = *each;
            continue;
        }
        if (each->converter && !kept->converter && !kept->newer_source && is_newer(each->path, kept->path))
            kept->newer_source = glow64_format("%s", each->path);
        free_asset(each);
    }
    list->count = (size_t)(kept + 1 - list->items);
    return true;
}

void glow64_assets_free(glow64_assets *list) {
    for (size_t i = 0; i < list->count; i++) free_asset(&list->items[i]);
    free(list->items);
    *list = (glow64_assets){0};
}

const glow64_asset *glow64_assets_find(const glow64_assets *list, const char *name) {
    const glow64_asset key = {.name = (char *)name + strspn(name, "/")};
    return list->count ? bsearch(&key, list->items, list->count, sizeof key, by_name) : NULL;
}

bool glow64_asset_check_age(const glow64_asset *asset, glow64_error *error) {
    return !asset->newer_source ||
           glow64_fail(error,
                       "%s has changed since %s was made: make that again, or delete it to have it converted here",
                       asset->newer_source, asset->path);
}
