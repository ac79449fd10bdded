#include "script/yaml_tree.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

enum {
    MAX_DEPTH = 32, // libyaml takes quadratic time over deep nesting
    MAX_KEYS = 2000,
};

bool yaml_tree_fail(const yaml_tree *tree, const yaml_node_t *node, const char *format, ...) {
    glow64_error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    return glow64_fail(tree->error, "%s:%u: %s", tree->path, yaml_line(node), cause.message);
}

size_t yaml_count(const yaml_node_t *node) {
    if (node->type == YAML_SEQUENCE_NODE) return node->data.sequence.items.top - node->data.sequence.items.start;
    return node->type == YAML_MAPPING_NODE ? node->data.mapping.pairs.top - node->data.mapping.pairs.start : 0;
}

static const yaml_node_t *node_at(const yaml_tree *tree, int number) { return &tree->document.nodes.start[number - 1]; }

const yaml_node_t *yaml_item(const yaml_tree *tree, const yaml_node_t *list, size_t index) {
    return node_at(tree, list->data.sequence.items.start[index]);
}

const yaml_node_t *yaml_key(const yaml_tree *tree, const yaml_node_t *mapping, size_t index) {
    return node_at(tree, mapping->data.mapping.pairs.start[index].key);
}

const yaml_node_t *yaml_value(const yaml_tree *tree, const yaml_node_t *mapping, size_t index) {
    return node_at(tree, mapping->data.mapping.pairs.start[index].value);
}

static int fold(char letter) { return letter == '-' || letter == '_' ? ' ' : tolower((unsigned char)letter); }

bool yaml_key_is(const yaml_node_t *key, const char *name) {
    const char *text = yaml_text(key);
    while (*text && fold(*text) == fold(*name)) text++, name++;
    return !*text && !*name;
}

const yaml_node_t *yaml_find(const yaml_tree *tree, const yaml_node_t *mapping, const char *name) {
    for (size_t i = 0; mapping->type == YAML_MAPPING_NODE && i < yaml_count(mapping); i++)
        if (yaml_key_is(yaml_key(tree, mapping, i), name)) return yaml_value(tree, mapping, i);
    return NULL;
}

static bool check_keys(const yaml_tree *tree, const yaml_node_t *mapping) {
    if (yaml_count(mapping) > MAX_KEYS) return yaml_tree_fail(tree, mapping, "this has more than %d entries", MAX_KEYS);
    for (size_t i = 0; i < yaml_count(mapping); i++) {
        const yaml_node_t *key = yaml_key(tree, mapping, i);
        if (!yaml_text(key)) return yaml_tree_fail(tree, key, "expected a name before the colon");
        for (size_t k = 0; k < i; k++)
            if (yaml_key_is(yaml_key(tree, mapping, k), yaml_text(key)))
                return yaml_tree_fail(tree, key, "'%s' is already on line %u", yaml_text(key),
                                      yaml_line(yaml_key(tree, mapping, k)));
    }
    return true;
}

size_t yaml_line_at(const uint8_t *text, size_t offset) {
    size_t line = 1;
    for (size_t i = 0; i < offset; i++) line += text[i] == '\n';
    return line;
}

static bool explain(const yaml_tree *tree, const yaml_parser_t *parser, const uint8_t *text, size_t size) {
    if (parser->error == YAML_READER_ERROR)
        return glow64_fail(tree->error, "%s:%zu: this is not UTF-8 text (%s)", tree->path,
                           yaml_line_at(text, parser->problem_offset < size ? parser->problem_offset : size),
                           parser->problem);
    size_t line = parser->problem_mark.line + 1;
    const char *problem = parser->problem ? parser->problem : "out of memory";
    if (parser->buffer.pointer < parser->buffer.last && *parser->buffer.pointer == '\t')
        return glow64_fail(tree->error, "%s:%zu: this line is indented with a tab, and YAML needs spaces", tree->path,
                           line);
    return glow64_fail(tree->error,
                       "%s:%zu: %s. Check the indentation, and put quotes round text that has ': ' or starts with a "
                       "symbol",
                       tree->path, line, problem);
}

static void start_parser(yaml_parser_t *parser, const uint8_t *text, size_t size) {
    yaml_parser_initialize(parser);
    yaml_parser_set_input_string(parser, text, size);
}

// Goes through the whole text, which loading the first document would not.
static bool check_syntax(const yaml_tree *tree, const uint8_t *text, size_t size) {
    yaml_parser_t parser;
    start_parser(&parser, text, size);
    bool valid = true;
    int depth = 0, documents = 0;
    for (yaml_event_type_t type = YAML_NO_EVENT; valid && type != YAML_STREAM_END_EVENT;) {
        yaml_event_t event;
        valid = yaml_parser_parse(&parser, &event) || explain(tree, &parser, text, size);
        type = event.type;
        depth += type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT;
        depth -= type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT;
        documents += type == YAML_DOCUMENT_START_EVENT;
        if (depth > MAX_DEPTH || documents > 1)
            valid = glow64_fail(tree->error, "%s:%zu: %s", tree->path, event.start_mark.line + 1,
                                documents > 1 ? "--- starts a second document" : "this is nested too deeply");
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return valid;
}

const yaml_node_t *yaml_tree_parse(yaml_tree *tree, const uint8_t *text, size_t size) {
    if (!check_syntax(tree, text, size)) return NULL;
    yaml_parser_t parser;
    start_parser(&parser, text, size);
    bool loaded = yaml_parser_load(&parser, &tree->document) || explain(tree, &parser, text, size);
    yaml_parser_delete(&parser);
    if (!loaded) return NULL;
    for (const yaml_node_t *node = tree->document.nodes.start; node != tree->document.nodes.top; node++)
        if (node->type == YAML_MAPPING_NODE && !check_keys(tree, node)) return NULL;
    const yaml_node_t *root = yaml_document_get_root_node(&tree->document);
    if (!root) glow64_fail(tree->error, "%s is empty", tree->path);
    return root;
}

void yaml_tree_free(yaml_tree *tree) { yaml_document_delete(&tree->document); }
