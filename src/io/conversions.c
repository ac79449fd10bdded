#include "io/conversions.h"

#include "io/text.h"

#include <stdlib.h>
#include <string.h>

char *glow64_next_conversion(const char *text) {
    char *percent = strchr(text, '%');
    char *letter = percent ? percent + 1 + strspn(percent + 1, "-+ #0123456789.*") : NULL;
    return letter && *letter ? letter : NULL;
}

const char *glow64_narrow_format(const char *format) {
    static _Thread_local char *narrowed;
    free(narrowed);
    narrowed = format ? glow64_format("%s", format) : NULL;
    for (char *at = narrowed ? glow64_next_conversion(narrowed) : NULL; at; at = glow64_next_conversion(at + 1)) {
        if (strchr("lz", at[0]) && at[1] && strchr("diouxXn", at[1])) memmove(at, at + 1, strlen(at));
        if (at[0] == 'L') at[0] = 'l';
    }
    return narrowed;
}
