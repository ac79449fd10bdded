#include "script/test_file.h"

#include "io/file.h"
#include "script/steps.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

bool glow64_is_test_file(const char *path) { return glow64_ends_with(path, ".yml") || glow64_ends_with(path, ".yaml"); }

void glow64_slug(const char *name, char slug[GLOW64_MAX_NAME + 1]) {
    size_t length = 0;
    for (const unsigned char *at = (const unsigned char *)name; *at && length < GLOW64_MAX_NAME; at++) {
        if (isalnum(*at) || *at > SCHAR_MAX) {
            slug[length++] = (char)tolower(*at);
        } else if (length && slug[length - 1] != '-') {
            slug[length++] = '-';
        }
    }
    slug[length - (length && slug[length - 1] == '-')] = '\0';
}

const char *glow64_keep_text(test_reader *reader, const char *text) {
    glow64_strings *texts = &reader->file->texts;
    glow64_strings_add(texts, text);
    return texts->items[texts->count - 1];
}

bool glow64_check_name(const test_reader *reader, const yaml_node_t *node, const char *what) {
    char slug[GLOW64_MAX_NAME + 1];
    glow64_slug(yaml_text(node), slug);
    return (*slug && strlen(yaml_text(node)) <= GLOW64_MAX_NAME) ||
           yaml_tree_fail(&reader->tree, node, "a %s's name needs a letter or a digit, and at most %d bytes", what,
                          GLOW64_MAX_NAME);
}

static bool add_setting(test_reader *reader, glow64_settings *settings, const yaml_node_t *key,
                        const yaml_node_t *value) {
    if (!yaml_text(value) || !*yaml_text(value))
        return yaml_tree_fail(&reader->tree, key,
                              "the setting '%s' needs a value or a list of values. Tests go under 'tests:', and a "
                              "test's steps under 'steps:'",
                              yaml_text(key));
    if (++reader->total_steps > GLOW64_MAX_STEPS)
        return yaml_tree_fail(&reader->tree, key, "there are too many settings");
    char name[GLOW64_MAX_NAME + 1];
    glow64_slug(yaml_text(key), name);
    settings->items = glow64_grow(settings->items, settings->count, sizeof *settings->items);
    settings->items[settings->count++] = (glow64_setting){.name = glow64_keep_text(reader, name),
                                                          .value = glow64_keep_text(reader, yaml_text(value)),
                                                          .line = yaml_line(key)};
    return true;
}

// Every key of the mapping but `other` is a setting. A list gives it once for each item.
static bool read_settings(test_reader *reader, const yaml_node_t *mapping, const char *other,
                          glow64_settings *settings) {
    for (size_t i = 0; i < yaml_count(mapping); i++) {
        const yaml_node_t *key = yaml_key(&reader->tree, mapping, i), *value = yaml_value(&reader->tree, mapping, i);
        if (yaml_key_is(key, other)) continue;
        bool is_list = value->type == YAML_SEQUENCE_NODE;
        for (size_t k = 0; k < (is_list ? yaml_count(value) : 1); k++)
            if (!add_setting(reader, settings, key, is_list ? yaml_item(&reader->tree, value, k) : value)) return false;
    }
    return true;
}

static bool read_test(test_reader *reader, const yaml_node_t *key, const yaml_node_t *body) {
    glow64_test_file *file = reader->file;
    if (!glow64_check_name(reader, key, "test")) return false;
    char slug[GLOW64_MAX_NAME + 1];
    glow64_slug(yaml_text(key), slug);
    for (size_t i = 0; i < file->test_count; i++)
        if (strcmp(slug, file->tests[i].slug) == 0)
            return yaml_tree_fail(&reader->tree, key, "this test and that of line %u would share the folder %s",
                                  file->tests[i].line, slug);

    file->tests = glow64_grow(file->tests, file->test_count, sizeof *file->tests);
    glow64_scripted_test *test = &file->tests[file->test_count++];
    *test = (glow64_scripted_test){.name = glow64_keep_text(reader, yaml_text(key)),
                                   .slug = glow64_keep_text(reader, slug),
                                   .line = yaml_line(key),
                                   .script.file = file->path};
    if (body->type != YAML_MAPPING_NODE) return glow64_read_steps(reader, body);
    const yaml_node_t *steps = yaml_find(&reader->tree, body, "steps");
    if (!steps)
        return yaml_tree_fail(&reader->tree, key, "a test is a list of steps, or has settings and then 'steps:'");
    return read_settings(reader, body, "steps", &test->settings) && glow64_read_steps(reader, steps);
}

static bool read_root(test_reader *reader, const yaml_node_t *root) {
    const yaml_node_t *tests = yaml_find(&reader->tree, root, "tests");
    if (!tests || tests->type != YAML_MAPPING_NODE || !yaml_count(tests))
        return yaml_tree_fail(&reader->tree, tests ? tests : root,
                              "expected 'tests:', and indented under it each test's name, as in 'title screen:'");
    if (!read_settings(reader, root, "tests", &reader->file->settings)) return false;
    for (size_t i = 0; i < yaml_count(tests); i++)
        if (!read_test(reader, yaml_key(&reader->tree, tests, i), yaml_value(&reader->tree, tests, i))) return false;
    return true;
}

// Text that was copied from a web page looks right, so the message alone would puzzle.
static void mention_unbreakable_space(const uint8_t *text, size_t size, glow64_error *error) {
    static const char space[] = "\u00A0";
    const uint8_t *found = size ? memmem(text, size, space, strlen(space)) : NULL;
    if (found)
        glow64_fail(error, "%s. Line %zu has a no-break space, which YAML does not take for a space", error->message,
                    yaml_line_at(text, (size_t)(found - text)));
}

bool glow64_test_file_parse(glow64_test_file *file, const char *path, const uint8_t *text, size_t size,
                            glow64_error *error) {
    *file = (glow64_test_file){0};
    test_reader reader = {.tree = {.path = path, .error = error}, .file = file};
    file->path = glow64_keep_text(&reader, path);
    const yaml_node_t *root = yaml_tree_parse(&reader.tree, text, size);
    bool read = root && read_root(&reader, root);
    yaml_tree_free(&reader.tree);
    if (!read) mention_unbreakable_space(text, size, error);
    return read;
}

bool glow64_test_file_read(glow64_test_file *file, const char *path, glow64_error *error) {
    *file = (glow64_test_file){0};
    glow64_bytes text;
    if (!glow64_read_file(path, GLOW64_TEST_FILE_MAX_SIZE, "a test file", &text, error)) return false;
    bool read = glow64_test_file_parse(file, path, text.data, text.size, error);
    free(text.data);
    return read;
}

void glow64_test_file_free(glow64_test_file *file) {
    for (size_t i = 0; i < file->test_count; i++) {
        free(file->tests[i].settings.items);
        free(file->tests[i].script.steps);
    }
    free(file->tests);
    free(file->settings.items);
    glow64_strings_free(&file->texts);
}
