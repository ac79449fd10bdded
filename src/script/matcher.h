// Looks for a text in what a source prints, which comes in pieces of any size.
#pragma once

#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *text; // not empty; NULL matches nothing
    size_t matched;   // how much of it the output ends with
} glow64_matcher;

// Returns whether the output now ends with the text.
static inline bool glow64_matcher_add(glow64_matcher *self, char next) {
    const char *text = self->text;
    if (!text) return false;
    size_t length = self->matched + 1;
    while (length && (text[length - 1] != next || memcmp(text, text + self->matched + 1 - length, length - 1) != 0))
        length--;
    self->matched = text[length] ? length : 0;
    return !text[length];
}
