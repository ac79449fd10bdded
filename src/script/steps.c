#include "script/steps.h"

#include "base/bits.h"

#include <math.h>
#include <stdlib.h>

enum {
    // A press is held, and then left released, for long enough that a game which polls every other frame sees both,
    // and that its effect has reached the screen by the next step.
    PRESS_FRAMES = 4,
    MAX_WAIT = 1000000,
    MAX_NESTING = 8,
};

// One item of a list of steps, such as `press: A`, perhaps with more keys, such as `times: 3`.
typedef struct {
    test_reader *reader;
    const yaml_node_t *node;
    const yaml_node_t *value; // of the action's key; for a bare word, the word
    unsigned nesting;
} item;

static bool read_list(test_reader *reader, const yaml_node_t *list, unsigned nesting);

static glow64_scripted_test *current_test(const test_reader *reader) {
    return &reader->file->tests[reader->file->test_count - 1];
}

static bool count_step(const item *self) {
    return ++self->reader->total_steps <= GLOW64_MAX_STEPS ||
           yaml_tree_fail(&self->reader->tree, self->node, "the tests have more than %d steps", GLOW64_MAX_STEPS);
}

static bool add_step(const item *self, glow64_step step) {
    glow64_script *script = &current_test(self->reader)->script;
    if (script->count && script->steps[script->count - 1].kind == GLOW64_STEP_WAIT_FOR_EXIT)
        return yaml_tree_fail(&self->reader->tree, self->node, "no step can follow 'wait for exit'");
    if (!step.line) step.line = yaml_line(self->node);
    script->steps = glow64_grow(script->steps, script->count, sizeof step);
    script->steps[script->count++] = step;
    return count_step(self);
}

static bool add_wait(const item *self, uint32_t frames) {
    return add_step(self, (glow64_step){.kind = GLOW64_STEP_WAIT, .frames = frames});
}

// Leaves `number` as it is if `node` is NULL.
static bool read_number(const item *self, const yaml_node_t *node, const char *what, uint32_t *number) {
    if (!node) return true;
    uint64_t value = 0;
    const char *end = yaml_text(node) ? glow64_scan_number(yaml_text(node), MAX_WAIT, &value) : NULL;
    *number = (uint32_t)value;
    return (end && !*end && value) ||
           yaml_tree_fail(&self->reader->tree, node, "expected a number of %s from 1 to %d", what, MAX_WAIT);
}

static bool read_extra(const item *self, const char *key, const char *what, uint32_t *number) {
    return read_number(self, yaml_find(&self->reader->tree, self->node, key), what, number);
}

// Adds a step of this kind for each controller that the item names.
static bool add_controls(const item *self, glow64_step_kind kind) {
    const char *text = yaml_text(self->value);
    do {
        glow64_step step = {.kind = kind};
        text = glow64_scan_controls(text + strspn(text, " "), &step.controls);
        if (!text || (*text && *text != ','))
            return yaml_tree_fail(&self->reader->tree, self->value,
                                  "cannot read '%s'. Expected Start, A+Right or stick=80:-40, or for two controllers "
                                  "A, 2:B. The buttons are " GLOW64_BUTTON_NAMES,
                                  yaml_text(self->value));
        if (!add_step(self, step)) return false;
    } while (*text++);
    return true;
}

static bool read_release(const item *self) { return add_controls(self, GLOW64_STEP_RELEASE); }

static bool add_hold(const item *self, uint32_t frames) {
    return add_controls(self, GLOW64_STEP_HOLD) && (!frames || (add_wait(self, frames) && read_release(self)));
}

static bool read_press(const item *self) {
    uint32_t times = 1;
    if (!read_extra(self, "times", "times", &times)) return false;
    while (times--)
        if (!add_hold(self, PRESS_FRAMES) || !add_wait(self, PRESS_FRAMES)) return false;
    return true;
}

static bool read_hold(const item *self) {
    uint32_t frames = 0;
    return read_extra(self, "for", "frames", &frames) && add_hold(self, frames);
}

static bool read_wait(const item *self) {
    uint32_t frames = 0;
    return read_number(self, self->value, "frames", &frames) && add_wait(self, frames);
}

static bool add_expectation(const item *self, glow64_step step) {
    step.frames = GLOW64_DEFAULT_PATIENCE;
    return read_extra(self, "within", "frames", &step.frames) && add_step(self, step);
}

static bool read_wait_for(const item *self) {
    const char *text = glow64_keep_text(self->reader, yaml_text(self->value));
    return add_expectation(self, (glow64_step){.kind = GLOW64_STEP_WAIT_FOR_TEXT, .text = text});
}

static bool read_wait_for_exit(const item *self) {
    return add_expectation(self, (glow64_step){.kind = GLOW64_STEP_WAIT_FOR_EXIT});
}

static bool read_picture(const item *self) {
    if (!glow64_check_name(self->reader, self->value, "picture")) return false;
    char slug[GLOW64_MAX_NAME + 1];
    glow64_slug(yaml_text(self->value), slug);
    const glow64_script *script = &current_test(self->reader)->script;
    size_t pictures = 0;
    for (size_t i = 0; i < script->count; i++) {
        const glow64_step *earlier = &script->steps[i];
        if (earlier->kind != GLOW64_STEP_PICTURE) continue;
        if (++pictures == GLOW64_MAX_PICTURES)
            return yaml_tree_fail(&self->reader->tree, self->node, "a test takes at most %d pictures",
                                  GLOW64_MAX_PICTURES);
        if (strcmp(earlier->text, slug) == 0)
            return yaml_tree_fail(&self->reader->tree, self->node, "line %u already takes the picture %s.png",
                                  earlier->line, slug);
    }
    return add_step(self, (glow64_step){.kind = GLOW64_STEP_PICTURE, .text = glow64_keep_text(self->reader, slug)});
}

static bool read_budget(const item *self) {
    glow64_step step = {.kind = GLOW64_STEP_BUDGET};
    if (yaml_key_is(self->value, "none")) return add_step(self, step);
    char *end;
    step.budget_ms = strtod(yaml_text(self->value), &end);
    if (*end || !isfinite(step.budget_ms) || step.budget_ms <= 0)
        return yaml_tree_fail(&self->reader->tree, self->value, "expected milliseconds, such as 16.7, or none");
    return add_step(self, step);
}

static bool read_run(const item *self) {
    const glow64_scripted_test *test = self->reader->file->tests, *last = current_test(self->reader);
    while (test < last && !yaml_key_is(self->value, test->name)) test++;
    if (test == last)
        return yaml_tree_fail(&self->reader->tree, self->value, "no test above this one is named '%s'",
                              yaml_text(self->value));
    for (size_t i = 0; i < test->script.count; i++) {
        glow64_step step = test->script.steps[i];
        bool is_check = step.kind == GLOW64_STEP_PICTURE || step.kind == GLOW64_STEP_BUDGET;
        if (!(is_check ? count_step(self) : add_step(self, step))) return false;
    }
    return true;
}

static bool read_repeat(const item *self) {
    const yaml_node_t *steps = yaml_find(&self->reader->tree, self->node, "steps");
    if (!steps) return yaml_tree_fail(&self->reader->tree, self->node, "'repeat' needs 'steps:' on the next line");
    uint32_t times = 0;
    if (!read_number(self, self->value, "times", &times)) return false;
    while (times--)
        if (!count_step(self) || !read_list(self->reader, steps, self->nesting + 1)) return false;
    return true;
}

typedef struct {
    const char *name;
    bool (*read)(const item *self);
    const char *example; // of its value; NULL if it takes none
    const char *extra;   // the other key that it may have
} action;

static const action actions[] = {
    {.name = "wait", .read = read_wait, .example = "60"},
    {.name = "wait for", .read = read_wait_for, .example = "\"level loaded\"", .extra = "within"},
    {.name = "wait for exit", .read = read_wait_for_exit, .extra = "within"},
    {.name = "press", .read = read_press, .example = "Start", .extra = "times"},
    {.name = "hold", .read = read_hold, .example = "Right", .extra = "for"},
    {.name = "release", .read = read_release, .example = "Right"},
    {.name = "picture", .read = read_picture, .example = "title"},
    {.name = "budget", .read = read_budget, .example = "16.7"},
    {.name = "run", .read = read_run, .example = "title screen"},
    {.name = "repeat", .read = read_repeat, .example = "10", .extra = "steps"},
};

static const action *find_action(const yaml_node_t *key) {
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        if (yaml_key_is(key, actions[i].name)) return &actions[i];
    return NULL;
}

static bool fail_unknown(const yaml_tree *tree, const yaml_node_t *key) {
    glow64_error names = {0};
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        glow64_fail(&names, "%s%s%s", names.message, i ? ", " : "", actions[i].name);
    return yaml_tree_fail(tree, key, "there is no step '%s'. A step is written as in '- wait: 60', and is one of: %s",
                          yaml_text(key), names.message);
}

static bool read_item(item *self) {
    const yaml_tree *tree = &self->reader->tree;
    const yaml_node_t *node = self->node;
    bool is_word = yaml_text(node) != NULL;
    if (!is_word && (node->type != YAML_MAPPING_NODE || !yaml_count(node)))
        return yaml_tree_fail(tree, node, "expected a step, as in '- wait: 60'");

    // Formatters sort keys, so the action need not come first.
    size_t at = 0;
    while (at + 1 < yaml_count(node) && !find_action(yaml_key(tree, node, at))) at++;
    const action *found = find_action(is_word ? node : yaml_key(tree, node, at));
    if (!found) return fail_unknown(tree, is_word ? node : yaml_key(tree, node, 0));
    for (size_t i = 0; i < yaml_count(node); i++) {
        const yaml_node_t *key = yaml_key(tree, node, i);
        if (i == at || (found->extra && yaml_key_is(key, found->extra))) continue;
        if (find_action(key)) return yaml_tree_fail(tree, key, "'%s' is a new step, so it needs a '-'", yaml_text(key));
        if (!found->extra) return yaml_tree_fail(tree, key, "'%s' takes no '%s'", found->name, yaml_text(key));
        return yaml_tree_fail(tree, key, "'%s' takes '%s', not '%s'", found->name, found->extra, yaml_text(key));
    }

    self->value = is_word ? node : yaml_value(tree, node, at);
    const char *text = is_word ? "" : yaml_text(self->value);
    if (found->example && (!text || !*text))
        return yaml_tree_fail(tree, node, "'%s' needs one value, as in '%s: %s'", found->name, found->name,
                              found->example);
    if (!found->example && (!text || *text)) return yaml_tree_fail(tree, node, "'%s' takes no value", found->name);
    return found->read(self);
}

static bool read_list(test_reader *reader, const yaml_node_t *list, unsigned nesting) {
    if (list->type != YAML_SEQUENCE_NODE || !yaml_count(list))
        return yaml_tree_fail(&reader->tree, list, "expected a list of steps, each on a line that starts with '- '");
    if (nesting > MAX_NESTING) return yaml_tree_fail(&reader->tree, list, "the repeats are nested too deeply");
    for (size_t i = 0; i < yaml_count(list); i++)
        if (!read_item(&(item){.reader = reader, .node = yaml_item(&reader->tree, list, i), .nesting = nesting}))
            return false;
    return true;
}

bool glow64_read_steps(test_reader *reader, const yaml_node_t *list) { return read_list(reader, list, 0); }
