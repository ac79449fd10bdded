// YAML as a tree, by libyaml, with failures that name the file and the line.
#pragma once

#include <glow64/error.h>

#include <stddef.h>
#include <stdint.h>
#include <yaml.h>

typedef struct {
    const char *path;
    yaml_document_t document;
    glow64_error *error; // where every failure goes
} yaml_tree;

// Returns the root, or fails with NULL. Either way, the tree is to be freed.
const yaml_node_t *yaml_tree_parse(yaml_tree *tree, const uint8_t *text, size_t size);
void yaml_tree_free(yaml_tree *tree);

bool yaml_tree_fail(const yaml_tree *tree, const yaml_node_t *node, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline unsigned yaml_line(const yaml_node_t *node) { return (unsigned)node->start_mark.line + 1; }

// The line of a byte of the text.
size_t yaml_line_at(const uint8_t *text, size_t offset);

// A scalar's text, or NULL for a list or a mapping.
static inline const char *yaml_text(const yaml_node_t *node) {
    return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : NULL;
}

// How many items a list has, or how many keys a mapping has.
size_t yaml_count(const yaml_node_t *node);

// These count from 0. Every key is a scalar, and no mapping has one twice.
const yaml_node_t *yaml_item(const yaml_tree *tree, const yaml_node_t *list, size_t index);
const yaml_node_t *yaml_key(const yaml_tree *tree, const yaml_node_t *mapping, size_t index);
const yaml_node_t *yaml_value(const yaml_tree *tree, const yaml_node_t *mapping, size_t index);

// Compares a key with a name in lower case. A key may be in any case, and have dashes or underscores for spaces.
bool yaml_key_is(const yaml_node_t *key, const char *name);

// The value of the key with this name, or NULL.
const yaml_node_t *yaml_find(const yaml_tree *tree, const yaml_node_t *mapping, const char *name);
