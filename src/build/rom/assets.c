#include "build/rom/assets.h"

#include "build/steps.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const glow64_kit *kit;
    const glow64_assets *list;
    const glow64_strings *conversions;
} converter;

// The flags of PATTERN=FLAGS, if the pattern matches the end of the asset's path from a folder on; or NULL.
static const char *flags_for(const glow64_asset *asset, const char *conversion) {
    const char *equals = strchr(conversion, '=');
    if (!equals || !asset->converter) return NULL;
    char *pattern = glow64_format("*/%.*s", (int)(equals - conversion), conversion);
    char *path = glow64_format("/%s", asset->path);
    bool matches = fnmatch(pattern, path, 0) == 0;
    free(path);
    free(pattern);
    return matches ? equals + 1 : NULL;
}

static bool check_conversion(const glow64_assets *list, const char *conversion, glow64_error *error) {
    for (size_t i = 0; i < list->count; i++)
        if (flags_for(&list->items[i], conversion)) return true;
    return glow64_fail(error, "--convert '%s' is not PATTERN=FLAGS for any picture, font or sound that is converted",
                       conversion);
}

typedef struct {
    glow64_strings command;
    const char *source;
} tool_run;

static bool run_tool(const void *context, const char *draft, glow64_error *error) {
    const tool_run *run = context;
    glow64_strings command = {0};
    glow64_strings_add_all(&command, &run->command);
    ADD_WORDS(&command, "-o", draft);
    glow64_add_path(&command, "", run->source);
    bool made = glow64_make_folder(draft, error) &&
                glow64_run_step(&command, NULL, NULL, run->source, "cannot be converted", error);
    glow64_strings_free(&command);
    return made;
}

static char *convert(const converter *job, const glow64_asset *asset, const char *tool, glow64_error *error) {
    tool_run run = {.source = asset->path};
    glow64_strings_add(&run.command, tool);
    for (size_t i = 0; i < job->conversions->count; i++) {
        const char *flags = flags_for(asset, job->conversions->items[i]);
        if (flags) glow64_add_split(&run.command, flags);
    }
    glow64_cache_key key = {0};
    glow64_cache_key_add_words(&key, &run.command);
    glow64_cache_key_add_files(&key, asset->path);
    // Besides the tool, a word may name a file, such as a font's characters.
    for (size_t i = 0; i < run.command.count; i++) glow64_cache_key_add_files(&key, run.command.items[i]);
    char *folder = glow64_cache_get(job->kit->cache, &key, ".asset", run_tool, &run, error);
    char *path = folder ? glow64_format("%s/%s", folder, glow64_file_name(asset->name)) : NULL;
    free(folder);
    glow64_strings_free(&run.command);
    return path;
}

static char *finished_file(const void *context, size_t index, glow64_error *error) {
    const converter *job = context;
    const glow64_asset *asset = &job->list->items[index];
    if (!glow64_asset_check_age(asset, error)) return NULL;
    if (!asset->converter) return glow64_format("%s", asset->path);
    char *tool = glow64_format("%s/bin/%s", job->kit->libdragon, asset->converter);
    char *path = access(tool, X_OK) ? glow64_format("%s", "") : convert(job, asset, tool, error);
    free(tool);
    return path;
}

bool glow64_rom_assets_prepare(glow64_rom_assets *assets, const glow64_kit *kit, const glow64_program *program,
                               glow64_cache_key *key, glow64_error *error) {
    *assets = (glow64_rom_assets){0};
    const converter job = {.kit = kit, .list = &assets->list, .conversions = &program->options->conversions};
    glow64_strings folders = glow64_program_asset_folders(program);
    bool ready = glow64_assets_list((const char *const *)folders.items, &assets->list, error);
    glow64_strings_free(&folders);
    for (size_t i = 0; ready && i < job.conversions->count; i++)
        ready = check_conversion(&assets->list, job.conversions->items[i], error);
    ready = ready && glow64_make_paths(assets->list.count, finished_file, &job, &assets->paths, error);
    for (size_t i = 0; ready && i < assets->list.count; i++) {
        glow64_cache_key_add_text(key, assets->list.items[i].name);
        if (*assets->paths.items[i]) glow64_cache_key_add_files(key, assets->paths.items[i]);
    }
    return ready;
}

void glow64_rom_assets_free(glow64_rom_assets *assets) {
    glow64_assets_free(&assets->list);
    glow64_strings_free(&assets->paths);
}

bool glow64_rom_assets_link(const glow64_rom_assets *assets, const char *folder, glow64_error *error) {
    char *root = glow64_format("%s/filesystem", folder);
    bool linked = true;
    for (size_t i = 0; linked && i < assets->list.count; i++)
        linked = !*assets->paths.items[i] ||
                 glow64_add_link(root, assets->list.items[i].name, assets->paths.items[i], error);
    free(root);
    return linked;
}
