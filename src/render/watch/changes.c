#include "render/watch/changes.h"

#include "io/file.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 100000, LARGEST_SOURCE = 4 << 20 };

// Each file gets one name, so that headers which include each other come to an end.
static void add_path(glow64_strings *paths, char *path) {
    char *real = realpath(path, NULL);
    if (real) free(path), path = real;
    for (size_t i = 0; i < paths->count; i++) {
        if (strcmp(paths->items[i], path) != 0) continue;
        free(path);
        return;
    }
    glow64_strings_take(paths, path);
}

static void add_paths(glow64_strings *paths, const glow64_strings *more) {
    for (size_t i = 0; i < more->count; i++) add_path(paths, glow64_format("%s", more->items[i]));
}

// Adds every place that the file's #include and .incbin lines could mean. The compiler cannot be asked, since this must
// work for a file that does not compile.
static void add_included(glow64_strings *paths, const char *file, const regex_t *line, const glow64_strings *folders) {
    glow64_bytes text;
    if (!glow64_read_file(file, LARGEST_SOURCE, "a source", &text, NULL)) return;
    regmatch_t match[3];
    for (const char *rest = (const char *)text.data; !regexec(line, rest, 3, match, 0); rest += match[0].rm_eo) {
        char *name = glow64_format("%.*s", (int)(match[2].rm_eo - match[2].rm_so), rest + match[2].rm_so);
        add_path(paths, glow64_path_beside(file, name));
        for (size_t i = 0; i < folders->count; i++) add_path(paths, glow64_join_path(folders->items[i], name));
        add_path(paths, name);
    }
    free(text.data);
}

static void add_program(glow64_strings *paths, const glow64_source *source) {
    glow64_program program = glow64_source_program(source, 0);
    add_paths(paths, &program.files);
    regex_t line;
    regcomp(&line, "[#.][ \t]*(include|incbin)[ \t\\]*[\"<]([^\"\\>\n]+)", REG_EXTENDED | REG_ICASE);
    for (size_t i = 0; i < paths->count; i++)
        add_included(paths, paths->items[i], &line, &program.options->include_folders);
    regfree(&line);
    glow64_strings assets = glow64_program_asset_folders(&program);
    add_paths(paths, &assets);
    glow64_strings_free(&assets);
    glow64_strings_free(&program.files);
}

static glow64_cache_key state_of(const glow64_strings *paths) {
    glow64_cache_key state = {0};
    for (size_t i = 0; i < paths->count; i++) glow64_cache_key_add_files(&state, paths->items[i]);
    return state;
}

glow64_inputs glow64_inputs_of(const glow64_source *source) {
    glow64_inputs inputs = {0};
    if (source->kind == GLOW64_SOURCE_PROGRAM || source->kind == GLOW64_SOURCE_MODULE)
        add_program(&inputs.paths, source);
    add_paths(&inputs.paths, &source->words);
    inputs.state = state_of(&inputs.paths);
    return inputs;
}

bool glow64_inputs_cover(const glow64_inputs *inputs, const char *path) {
    char *folder = glow64_folder_of(path), *real = realpath(folder, NULL);
    char *whole = glow64_join_path(real ? real : folder, glow64_file_name(path));
    bool covered = false;
    for (size_t i = 0; i < inputs->paths.count && !covered; i++) {
        const size_t length = strlen(inputs->paths.items[i]);
        covered = strncmp(whole, inputs->paths.items[i], length) == 0 && (whole[length] == '/' || !whole[length]);
    }
    free(whole);
    free(real);
    free(folder);
    return covered;
}

static bool same_state(glow64_cache_key a, glow64_cache_key b) {
    return a.crc == b.crc && a.adler == b.adler && a.size == b.size;
}

void glow64_inputs_await_change(const glow64_inputs *inputs) {
    glow64_cache_key before, now = inputs->state;
    do {
        usleep(POLL_MICROSECONDS);
        before = now;
        now = state_of(&inputs->paths);
    } while (same_state(now, inputs->state) || !same_state(now, before));
}
