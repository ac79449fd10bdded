// Each line of the file is a name, a tab, and its owner: BUILT_IN, or a file's path from the goldens' folder.
#include "golden/owners.h"

#include "build/data_folder.h"
#include "golden/listing.h"
#include "io/file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BUILT_IN "(built in)"

enum { MAX_SIZE = 16 << 20 };

// Takes `owner`.
static void add_owner(glow64_owners *self, const char *name, char *owner) {
    self->items = glow64_grow(self->items, self->count, sizeof *self->items);
    self->items[self->count].name = glow64_format("%s", name);
    self->items[self->count++].owner = owner;
}

bool glow64_owners_read(glow64_owners *self, const char *folder, glow64_error *error) {
    *self = (glow64_owners){.folder = folder};
    char *path = glow64_join_path(folder, GLOW64_OWNERS_FILE);
    glow64_bytes text = {0};
    bool read = access(path, F_OK) || glow64_read_file(path, MAX_SIZE, "a list of sources", &text, error);
    for (char *rest = read ? (char *)text.data : NULL, *line; (line = strsep(&rest, "\r\n"));) {
        char *tab = strchr(line, '\t');
        if (!tab) continue;
        *tab = '\0';
        add_owner(self, line, glow64_format("%s", tab + 1));
    }
    if (read) free(text.data);
    free(path);
    return read;
}

static int order_names(const void *left, const void *right) {
    return strcmp(((const glow64_ownership *)left)->name, ((const glow64_ownership *)right)->name);
}

bool glow64_owners_write(glow64_owners *self, glow64_error *error) {
    if (!self->changed) return true;
    char *text = glow64_format("# glow64 notes here which source made each name's goldens, and lets no other source "
                               "overwrite them.\n");
    qsort(self->items, self->count, sizeof *self->items, order_names);
    for (size_t i = 0; i < self->count; i++)
        glow64_append(&text, "%s\t%s\n", self->items[i].name, self->items[i].owner);
    char *path = glow64_join_path(self->folder, GLOW64_OWNERS_FILE);
    bool written = glow64_write_file(path, text, strlen(text), error);
    free(path);
    free(text);
    return written;
}

void glow64_owners_free(glow64_owners *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->items[i].name);
        free(self->items[i].owner);
    }
    free(self->items);
}

// Case does not count, as some file systems ignore it.
static char **find_owner(const glow64_owners *self, const char *name) {
    for (size_t i = 0; i < self->count; i++)
        if (strcasecmp(self->items[i].name, name) == 0) return &self->items[i].owner;
    return NULL;
}

static bool is_shipped(const char *folder, const char *shipped_folder, const char *file) {
    char *paths[] = {glow64_join_path(folder, file), glow64_join_path(shipped_folder, file)};
    glow64_bytes ours = {0}, shipped = {0};
    bool same = glow64_read_file(paths[1], MAX_SIZE, "a PNG", &shipped, NULL) &&
                glow64_read_file(paths[0], MAX_SIZE, "a PNG", &ours, NULL) && ours.size == shipped.size &&
                memcmp(ours.data, shipped.data, ours.size) == 0;
    free(ours.data);
    free(shipped.data);
    free(paths[0]);
    free(paths[1]);
    return same;
}

// A name alone proves nothing, since a user may well have an explosion.c. Where the file is missing, a copy of one of
// the goldens that came with the program shows whose the folder is.
bool glow64_owners_are_scenes(const glow64_owners *self) {
    for (size_t i = 0; i < self->count; i++)
        if (strcmp(self->items[i].owner, BUILT_IN) != 0) return false;
    if (self->count) return true;

    glow64_strings files = {0};
    glow64_list_goldens(self->folder, 0, &files, NULL);
    char *shipped = glow64_data_folder("golden", NULL);
    bool all_named_so = true, has_copy = false;
    for (size_t i = 0; i < files.count && all_named_so; i++) {
        all_named_so = glow64_is_scene_golden(files.items[i]);
        has_copy = has_copy || (shipped && is_shipped(self->folder, shipped, files.items[i]));
    }
    free(shipped);
    glow64_strings_free(&files);
    return all_named_so && has_copy;
}

static bool is_empty(const char *folder) {
    glow64_strings files = {0};
    glow64_list_goldens(folder, 1, &files, NULL);
    bool empty = !files.count;
    glow64_strings_free(&files);
    return empty;
}

bool glow64_has_goldens(const char *folder, const char *name) {
    glow64_strings files = {0};
    glow64_list_goldens(folder, 2, &files, NULL);
    size_t length = strlen(name);
    bool found = false;
    for (char **file = files.items; file && *file && !found; file++)
        found = strncasecmp(*file, name, length) == 0 &&
                ((*file)[length] == '/' || glow64_split_golden_name(*file).name_length == length);
    glow64_strings_free(&files);
    return found;
}

static const char *file_of(const glow64_source *source) {
    const glow64_script *script = source->options->script;
    return script && script->file ? script->file : source->words.items[0];
}

// The way from a folder to a file, so that a project can move. Both exist.
static char *relative_path(const char *folder, const char *file) {
    char *from = realpath(folder, NULL), *to = realpath(file, NULL), *path = glow64_format("%s", "");
    if (from && to) {
        size_t common = 0;
        glow64_append(&from, "%s", from[1] ? "/" : "");
        for (size_t i = 0; from[i] && from[i] == to[i]; i++)
            if (from[i] == '/') common = i + 1;
        for (const char *rest = from + common; (rest = strchr(rest, '/')); rest++) glow64_append(&path, "../");
        glow64_append(&path, "%s", to + common);
    }
    free(from);
    free(to);
    return path;
}

static char *owner_for(const glow64_owners *self, const glow64_source *source) {
    if (source->kind == GLOW64_SOURCE_SCENE) return glow64_format(BUILT_IN);
    // A build system's module is the same program in every build folder.
    if (source->kind == GLOW64_SOURCE_MODULE) return glow64_format("(%s)", glow64_file_name(file_of(source)));
    return relative_path(self->folder, file_of(source));
}

// A file that is gone has been moved or renamed, and gives up its goldens.
static bool still_exists(const glow64_owners *self, const char *owner) {
    char *path = glow64_join_path(self->folder, owner);
    bool exists = *owner == '(' || !access(path, F_OK);
    free(path);
    return exists;
}

char *glow64_owners_objection(const glow64_owners *self, const char *name, const glow64_source *source) {
    char **recorded = find_owner(self, name), *ours = owner_for(self, source);
    bool is_ours = recorded && strcmp(*recorded, ours) == 0;
    free(ours);
    if (is_ours) return NULL;
    if (source->kind == GLOW64_SOURCE_SCENE) {
        if (is_empty(self->folder) || glow64_owners_are_scenes(self)) return NULL;
        return glow64_format("%s holds your own goldens, and %s is a built-in scene. Name your own source, or choose "
                             "another folder",
                             self->folder, source->words.items[0]);
    }
    if (!recorded && !glow64_owners_are_scenes(self)) return NULL;
    const char *owner = recorded ? *recorded : BUILT_IN;
    if (!still_exists(self, owner) || !glow64_has_goldens(self->folder, name)) return NULL;
    return glow64_format("the goldens named %s in %s belong to %s, not to %s. Choose another name or folder, "
                         "or delete those to hand them over",
                         name, self->folder, strcmp(owner, BUILT_IN) ? owner : "a built-in scene", file_of(source));
}

void glow64_owners_claim(glow64_owners *self, const char *name, const glow64_source *source) {
    char **recorded = find_owner(self, name), *ours = owner_for(self, source);
    self->changed |= !recorded || strcmp(*recorded, ours) != 0;
    if (recorded) {
        free(*recorded);
        *recorded = ours;
    } else {
        add_owner(self, name, ours);
    }
}

// Goldens from before the list of sources was kept are known by the folders that `test` and glow64_add_test choose.
static bool is_for_goldens(const glow64_owners *self) {
    char *path = realpath(self->folder, NULL);
    bool is_default = path && strcmp(glow64_file_name(path), "golden") == 0;
    free(path);
    return self->count || is_default;
}

bool glow64_may_write_frames(const char *folder, const char *name, const glow64_source *source, glow64_error *error) {
    glow64_owners owners;
    bool is_guarded = glow64_owners_read(&owners, folder, NULL) && is_for_goldens(&owners);
    char *objection = is_guarded ? glow64_owners_objection(&owners, name, source) : NULL;
    if (objection) glow64_fail(error, "%s", objection);
    free(objection);
    glow64_owners_free(&owners);
    return !objection;
}

static bool is_owned(const char *folder, const char *name) {
    glow64_owners owners;
    bool found = glow64_owners_read(&owners, folder, NULL) && find_owner(&owners, name);
    glow64_owners_free(&owners);
    return found;
}

bool glow64_may_write_picture(const char *path, const glow64_source *source, glow64_error *error) {
    const char *file = glow64_file_name(path);
    size_t name_length = glow64_split_golden_name(file).name_length;
    char *folder = glow64_folder_of(path), *above = glow64_folder_of(folder);
    char *name = glow64_format("%.*s", (int)name_length, file);
    const char *test = glow64_file_name(folder); // a test file's pictures are in a folder with their test's name
    bool allowed = is_owned(above, test) ? glow64_may_write_frames(above, test, source, error)
                                         : !name_length || glow64_may_write_frames(folder, name, source, error);
    free(name);
    free(above);
    free(folder);
    return allowed;
}
