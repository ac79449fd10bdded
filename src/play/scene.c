// The two ways in which a scene is built.
#include "play/source.h"

#include <stdio.h>
#include <stdlib.h>

bool glow64_source_choose_way(glow64_source *source, glow64_error *error) {
    const glow64_source_options *options = source->options;
    const char *word = source->words.items[0];
    if (options->as_rom && options->on_host) return glow64_fail(error, "choose either --host or --rom");
    switch (source->kind) {
    case GLOW64_SOURCE_SCENE: source->as_rom = options->as_rom; break;
    case GLOW64_SOURCE_PROGRAM: {
        glow64_error lack;
        source->as_rom = options->as_rom || (!options->on_host && glow64_libdragon_installed(&lack));
        if (options->as_rom || options->on_host) break;
        if (source->as_rom)
            fprintf(stderr, "%s: runs as a ROM, with the libdragon in %s\n", word, getenv("N64_INST"));
        else
            fprintf(stderr, "%s: runs on the host, as %s\n", word, lack.message);
        break;
    }
    case GLOW64_SOURCE_MODULE:
        return !options->as_rom ||
               glow64_fail(error, "%s is compiled for the host: --rom needs its source files", word);
    case GLOW64_SOURCE_ROM:
        source->as_rom = true;
        return !options->on_host || glow64_fail(error, "%s is a ROM: --host needs its source files", word);
    case GLOW64_SOURCE_CAPTURE: break;
    }
    return true;
}

glow64_program glow64_source_program(const glow64_source *source, uint32_t first_frame) {
    static const glow64_build_options none;
    if (source->kind == GLOW64_SOURCE_SCENE)
        return (glow64_program){.options = &none, .builtin_scene = source->scene.name, .first_frame = first_frame};
    glow64_program program = {.options = &source->options->build};
    glow64_strings_add_all(&program.files, &source->words);
    glow64_strings_add_all(&program.files, &source->options->shared_files);
    return program;
}

static char *rom_of(const glow64_source *source, uint32_t first_frame, bool without_symbols, glow64_error *error) {
    if (source->kind == GLOW64_SOURCE_ROM) return glow64_format("%s", source->words.items[0]);
    glow64_program program = glow64_source_program(source, first_frame);
    program.without_symbols = without_symbols;
    char *path = glow64_build_rom(&program, error);
    glow64_strings_free(&program.files);
    return path;
}

char *glow64_source_rom(const glow64_source *source, uint32_t first_frame, glow64_error *error) {
    return rom_of(source, first_frame, false, error);
}

char *glow64_source_rom_to_run(const glow64_source *source, uint32_t first_frame, glow64_error *error) {
    return rom_of(source, first_frame, true, error);
}
