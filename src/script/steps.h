// Reads the steps of a test file.
#pragma once

#include "script/test_file.h"
#include "script/yaml_tree.h"

typedef struct {
    yaml_tree tree;
    glow64_test_file *file; // the steps go to its last test
    size_t total_steps;
} test_reader;

bool glow64_read_steps(test_reader *reader, const yaml_node_t *list);

// A copy that lasts as long as the file.
const char *glow64_keep_text(test_reader *reader, const char *text);

// Fails unless the node is fit to name a `what`, which is "test" or "picture".
bool glow64_check_name(const test_reader *reader, const yaml_node_t *node, const char *what);
