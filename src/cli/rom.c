#include "cli/options/source_options.h"
#include "io/file.h"

#include <glow64/console.h>

#include <stdlib.h>
#include <unistd.h>

static bool check_output(const char *path, glow64_error *error) {
    if (!path) return glow64_fail(error, "rom needs -o, to say where the ROM goes");
    // A slip such as `-o game.c` must not cost a file.
    if (!glow64_ends_with(path, ".z64")) return glow64_fail(error, "%s: a ROM's name ends in .z64", path);
    char *folder = glow64_path_beside(path, ".");
    bool has_folder = !access(folder, F_OK) || glow64_fail(error, "there is no folder to hold %s", path);
    free(folder);
    return has_folder;
}

static bool write_rom(const glow64_source *source, const char *output, glow64_error *error) {
    if (source->kind != GLOW64_SOURCE_PROGRAM && source->kind != GLOW64_SOURCE_SCENE)
        return glow64_fail(error, "%s is built already: give source files, or a scene's name", source->words.items[0]);
    char *built = glow64_source_rom(source, 0, error);
    glow64_bytes rom = {0};
    bool written = built && glow64_read_file(built, GLOW64_ROM_SIZE_LIMIT, "a ROM", &rom, error) &&
                   glow64_write_file(output, rom.data, rom.size, error);
    free(rom.data);
    free(built);
    return written;
}

exit_status command_rom(int argc, char **argv) {
    const char *output = NULL;
    glow64_source_options wanted = {.as_rom = true};
    const cli_option options[] = {
        {"output", 'o', "FILE.z64", "the ROM", cli_text, &output},
        CLI_BUILD_OPTIONS(&wanted.build),
        {0},
    };
    const char *about = "Builds a scene's files, or a built-in scene, into the ROM that `render` runs.\n"
                        "It needs libdragon, in the folder that N64_INST names.";
    cli_operands words =
        cli_parse(&(cli_syntax){"FILE... -o FILE.z64 [options]", about, options, 1, INT_MAX}, argc, argv);
    glow64_error error;
    glow64_source source = {0};
    bool written = check_output(output, &error) &&
                   glow64_source_open(&source, words.words, (size_t)words.count, &wanted, &error) &&
                   write_rom(&source, output, &error);
    glow64_source_close(&source);
    glow64_source_options_free(&wanted);
    return written ? STATUS_OK : cli_fail("%s", error.message);
}
