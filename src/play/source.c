// Tells the kinds of source apart.
#include "play/source.h"

#include <glow64/capture.h>
#include <glow64/console.h>

#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_unknown(const char *word, glow64_error *error) {
    if (strpbrk(word, "./")) return glow64_fail(error, "cannot read %s: %s", word, strerror(ENOENT));
    glow64_error techniques = {0};
    for (glow64_technique each = 0; each < GLOW64_TECHNIQUE_COUNT; each++)
        glow64_fail(&techniques, "%s%s-%s", techniques.message, each ? ", " : "", glow64_technique_name(each));
    return glow64_fail(
        error, "there is no scene or file named '%s'. glow64 list names the scenes; an effect's name may end in %s",
        word, techniques.message);
}

static bool starts_with(const uint8_t *start, size_t size, const char *magic) {
    return size >= strlen(magic) && memcmp(start, magic, strlen(magic)) == 0;
}

static bool identify_content(const char *path, const uint8_t *start, size_t size, glow64_source_kind *kind,
                             glow64_error *error) {
    if (glow64_is_rom(start, size)) {
        *kind = GLOW64_SOURCE_ROM;
    } else if (glow64_is_capture(start, size)) {
        *kind = GLOW64_SOURCE_CAPTURE;
    } else if (starts_with(start, size, ELFMAG)) {
        *kind = GLOW64_SOURCE_MODULE;
        if (size < EI_NIDENT || start[EI_DATA] != ELFDATA2LSB)
            return glow64_fail(error, "%s is an ELF file for the console: give the ROM that is made from it", path);
        // Nobody expects what they took for a ROM to run as a program of their own machine.
        if (!glow64_ends_with(path, ".so"))
            return glow64_fail(error, "%s is native code, which is run only under a name that ends in .so", path);
    } else if (starts_with(start, size, "\x1F\x8B") || starts_with(start, size, "PK\3\4")) {
        return glow64_fail(error, "%s is compressed: unpack it first", path);
    } else if (starts_with(start, size, "\xFF\xFE") || starts_with(start, size, "\xFE\xFF")) {
        return glow64_fail(error, "%s is saved as UTF-16, which C compilers cannot read: save it as UTF-8", path);
    } else if (glow64_language_of(path) != GLOW64_LANGUAGE_UNKNOWN) {
        *kind = GLOW64_SOURCE_PROGRAM;
    } else {
        return glow64_fail(error, "%s is %s", path,
                           size ? "not a program (.c, .cpp, .S), a ROM or an RDPDUMP2 capture" : "empty");
    }
    return true;
}

static bool identify_file(const char *path, glow64_source_kind *kind, glow64_error *error) {
    struct stat status;
    if (stat(path, &status))
        return errno == ENOENT ? fail_unknown(path, error)
                               : glow64_fail(error, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return glow64_fail(error, "%s is %s", path, S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
    FILE *file = fopen(path, "rbe");
    if (!file) return glow64_fail(error, "cannot read %s: %s", path, strerror(errno));
    uint8_t start[4096];
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return identify_content(path, start, size, kind, error);
}

static bool check_options(const glow64_source *source, const char *word, glow64_error *error) {
    if (source->options->fields && !source->as_rom)
        return glow64_fail(error, "only a ROM has video fields, and %s is not one", word);
    if (source->options->until && (source->kind == GLOW64_SOURCE_SCENE || source->kind == GLOW64_SOURCE_CAPTURE))
        return glow64_fail(error, "%s prints nothing for --until to wait for", word);
    if (glow64_plugs_anything_in(&source->options->peripherals) && !source->as_rom)
        return glow64_fail(error, "only a ROM has saves, accessories and a choice of controllers, and %s is not one",
                           word);
    if (source->options->elf && access(source->options->elf, R_OK))
        return glow64_fail(error, "cannot read %s: %s", source->options->elf, strerror(errno));
    const glow64_strings *shared = &source->options->shared_files;
    for (size_t i = 0; i < shared->count; i++)
        if (access(shared->items[i], R_OK))
            return glow64_fail(error, "cannot read %s: %s", shared->items[i], strerror(errno));
    const glow64_strings *folders = &source->options->build.asset_folders;
    for (size_t i = 0; i < folders->count; i++) {
        struct stat status;
        if (stat(folders->items[i], &status) || !S_ISDIR(status.st_mode))
            return glow64_fail(error, "there is no folder of assets named %s", folders->items[i]);
    }
    return true;
}

bool glow64_source_open(glow64_source *source, char *const *words, size_t count, const glow64_source_options *options,
                        glow64_error *error) {
    *source = (glow64_source){.kind = GLOW64_SOURCE_SCENE, .options = options};
    for (size_t i = 0; i < count; i++) {
        if (glow64_scene_find(words[i], &source->scene)) {
            source->kind = GLOW64_SOURCE_SCENE;
        } else if (!identify_file(words[i], &source->kind, error)) {
            return false;
        }
        if (count > 1 && source->kind != GLOW64_SOURCE_PROGRAM)
            return glow64_fail(error, "only source files combine into one source, and %s is not one", words[i]);
    }
    for (size_t i = 0; i < count; i++) glow64_strings_add(&source->words, words[i]);
    if (!glow64_source_choose_way(source, error) || !check_options(source, words[0], error)) {
        glow64_strings_free(&source->words);
        return false;
    }
    char *stem = glow64_stem(words[0]);
    source->name = glow64_format("%s%s", stem, options->fields ? "-field" : "");
    free(stem);
    return true;
}

void glow64_source_close(glow64_source *source) {
    free(source->name);
    glow64_strings_free(&source->words);
}

void glow64_source_options_free(glow64_source_options *options) {
    glow64_build_options_free(&options->build);
    glow64_strings_free(&options->shared_files);
    free(options->presses.items);
    glow64_strings_free(&options->test_names);
    glow64_test_file_free(&options->test_file);
}
