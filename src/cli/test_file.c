#include "cli/test_file.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *cli_test_file_of(cli_operands words) {
    if (!words.count) return access(GLOW64_TEST_FILE, F_OK) ? NULL : GLOW64_TEST_FILE;
    return glow64_is_test_file(words.words[0]) ? words.words[0] : NULL;
}

static bool name_chooses(const glow64_test_file *file, const glow64_scripted_test *test, const char *name) {
    char slug[GLOW64_MAX_NAME + 1];
    glow64_slug(name, slug);
    for (size_t i = 0; i < file->test_count; i++)
        if (strcmp(file->tests[i].slug, slug) == 0) return &file->tests[i] == test;
    return *slug && strstr(test->slug, slug);
}

bool cli_test_is_chosen(const glow64_test_file *file, const glow64_scripted_test *test, const glow64_strings *names) {
    for (size_t i = 0; i < names->count; i++)
        if (name_chooses(file, test, names->items[i])) return true;
    return !names->count;
}

bool cli_fail_choice(const glow64_test_file *file, size_t count, glow64_error *error) {
    glow64_fail(error, "%s. %s has", count ? "choose one test with --test" : "--test matches no test", file->path);
    for (size_t i = 0; i < file->test_count; i++)
        glow64_fail(error, "%s%s '%s'", error->message, i ? "," : "", file->tests[i].name);
    return false;
}

static char *keep(glow64_test_file *file, char *text) {
    if (text) glow64_strings_take(&file->texts, text);
    return text;
}

// A file's path counts from the test file's folder.
static char *from_folder(glow64_test_file *file, const char *path) {
    int length = *path == '/' ? 0 : (int)(glow64_file_name(file->path) - file->path);
    return keep(file, glow64_format("%.*s%s", length, file->path, path));
}

static int is_rom_name(const struct dirent *entry) {
    return *entry->d_name != '.' && glow64_ends_with(entry->d_name, ".z64");
}

static char *find_rom(glow64_test_file *file, glow64_error *error) {
    const char *folder = keep(file, glow64_folder_of(file->path));
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_rom_name, alphasort);
    char *path = count == 1 ? from_folder(file, entries[0]->d_name) : NULL;
    if (count > 1)
        glow64_fail(error, "there are several ROMs, such as %s and %s", entries[0]->d_name, entries[1]->d_name);
    if (count < 1) glow64_fail(error, "there is no .z64 file in %s", strcmp(folder, ".") ? folder : "this folder");
    for (int i = 0; i < count; i++) free(entries[i]);
    free(entries);
    return path;
}

// A pak may be a word instead of a file, and may follow a port.
static const char *resolve(glow64_test_file *file, const cli_option *option, const char *value) {
    bool is_pak = option->read == cli_pak;
    if (!is_pak && !strstr(option->value, "FILE") && !strstr(option->value, "DIR")) return value;
    int port_length = is_pak && value[1] == ':' ? 2 : 0;
    const char *path = from_folder(file, value + port_length);
    return access(path, F_OK) ? value : keep(file, glow64_format("%.*s%s", port_length, value, path));
}

static bool read_switch(const char *text, bool *to, glow64_error *error) {
    *to = !strcasecmp(text, "true") || !strcasecmp(text, "yes") || !strcasecmp(text, "on");
    return *to || !strcasecmp(text, "false") || !strcasecmp(text, "no") || !strcasecmp(text, "off") ||
           glow64_fail(error, "expected true or false");
}

static bool apply(glow64_test_file *file, const glow64_setting *setting, const cli_option *options, char **rom,
                  glow64_error *error) {
    if (strcmp(setting->name, "rom") == 0) {
        *rom = from_folder(file, setting->value);
        return !access(*rom, F_OK) || glow64_fail(error, "there is no ROM %s: build it first", *rom);
    }
    const cli_option *option = options;
    while (option->name && strcmp(option->name, setting->name) != 0) option++;
    if (!option->name)
        return glow64_fail(error, "there is no setting '%s'. Most options of glow64 test --help can be settings",
                           setting->name);
    bool read = option->value ? option->read(resolve(file, option, setting->value), option->to, error)
                              : read_switch(setting->value, option->to, error);
    return read || glow64_fail(error, "%s '%s': %s", setting->name, setting->value, error->message);
}

char *cli_apply_test(glow64_test_file *file, const glow64_scripted_test *scripted, glow64_case *test,
                     glow64_source_options *options, glow64_error *error) {
    const cli_option table[] = {CLI_TEST_SETTINGS(test, options), {0}};
    const glow64_settings *layers[] = {&file->settings, &scripted->settings};
    char *rom = NULL;
    for (size_t layer = 0; layer < 2; layer++) {
        for (size_t i = 0; i < layers[layer]->count; i++) {
            const glow64_setting *setting = &layers[layer]->items[i];
            if (apply(file, setting, table, &rom, error)) continue;
            return glow64_fail(error, "%s:%u: %s", file->path, setting->line, error->message), NULL;
        }
    }
    test->scripted = scripted;
    options->script = &scripted->script;
    if (!rom) rom = find_rom(file, error);
    if (!rom) glow64_fail(error, "%s needs a line such as 'rom: game.z64', as %s", file->path, error->message);
    glow64_scene scene;
    return rom && glow64_scene_find(rom, &scene) ? keep(file, glow64_format("./%s", rom)) : rom;
}

static bool follow_test(const char *path, glow64_source_options *options, glow64_error *error) {
    glow64_test_file *file = &options->test_file;
    if (!glow64_test_file_read(file, path, error)) return false;
    const glow64_scripted_test *chosen = NULL;
    size_t count = 0;
    for (size_t i = 0; i < file->test_count; i++) {
        if (!cli_test_is_chosen(file, &file->tests[i], &options->test_names)) continue;
        chosen = &file->tests[i];
        count++;
    }
    if (count != 1) return cli_fail_choice(file, count, error);
    glow64_case checks = {0};
    char *rom = cli_apply_test(file, chosen, &checks, options, error);
    free(checks.rules.ignored);
    if (rom) glow64_strings_add(&file->texts, rom);
    return rom != NULL;
}

cli_operands cli_parse_source(const cli_syntax *syntax, int argc, char **argv, glow64_source_options *options) {
    cli_syntax lenient = *syntax;
    lenient.min_operands = 0;
    cli_operands words = cli_parse(&lenient, argc, argv);
    const char *path = words.count || options->test_names.count ? cli_test_file_of(words) : NULL;
    if (!path && options->test_names.count) exit(cli_fail("--test needs a test file, such as " GLOW64_TEST_FILE));
    if (!path) return words.count ? words : cli_parse(syntax, argc, argv);
    if (words.count > 1) exit(cli_fail("a test file names its own ROM, so it takes no '%s'", words.words[1]));
    glow64_error error;
    if (!follow_test(path, options, &error)) exit(cli_fail("%s", error.message));
    cli_parse(&lenient, argc, argv); // the command line overrides the settings
    const glow64_strings *texts = &options->test_file.texts;
    return (cli_operands){.words = &texts->items[texts->count - 1], .count = 1};
}
