#include "golden/listing.h"

#include "catalog.h"
#include "golden/checks.h"
#include "play/frames.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

// `prefix` is the way from the top folder to this one. What may be a folder in it is added to `inner`.
static bool add_files(const char *top, const char *prefix, glow64_strings *files, glow64_strings *inner,
                      glow64_error *error) {
    char *folder = glow64_join_path(top, prefix);
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, versionsort);
    bool listed = count >= 0 || errno == ENOENT || (*prefix && errno == ENOTDIR) ||
                  glow64_fail(error, "cannot read the folder %s: %s", *prefix ? folder : top, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        bool is_macos_metadata = strncmp(name, "._", 2) == 0;
        if (glow64_ends_with(name, ".png") && !is_macos_metadata) {
            glow64_strings_take(files, glow64_format("%s%s", prefix, name));
        } else if (*name != '.') {
            glow64_strings_take(inner, glow64_format("%s%s/", prefix, name));
        }
        free(entries[i]);
    }
    free(entries);
    free(folder);
    return listed;
}

bool glow64_list_goldens(const char *folder, unsigned depth, glow64_strings *files, glow64_error *error) {
    glow64_strings prefixes = {0};
    glow64_strings_add(&prefixes, "");
    bool listed = true;
    for (size_t next = 0, level = 0; level <= depth; level++)
        for (size_t end = prefixes.count; next < end && listed; next++)
            listed = add_files(folder, prefixes.items[next], files, &prefixes, error);
    glow64_strings_free(&prefixes);
    return listed;
}

glow64_golden_name glow64_split_golden_name(const char *file) {
    const char *dash = strrchr(file, '-');
    uint64_t frame = 0;
    const char *end = dash && !strpbrk(dash, "xX") ? glow64_scan_number(dash + 1, GLOW64_MAX_FRAME, &frame) : NULL;
    bool tv = end && strcasecmp(end, GLOW64_TV_SUFFIX) == 0;
    if (!tv && !(end && strcasecmp(end, ".png") == 0)) return (glow64_golden_name){0};
    return (glow64_golden_name){.name_length = (size_t)(dash - file), .frame = (uint32_t)frame, .tv = tv};
}

bool glow64_is_scene_golden(const char *file) {
    char *name = glow64_format("%.*s", (int)glow64_split_golden_name(file).name_length, file);
    glow64_scene scene;
    bool found = glow64_scene_find(name, &scene);
    free(name);
    return found;
}
