#include "io/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void *glow64_allocated(void *pointer) {
    if (pointer) return pointer;
    fputs("glow64: out of memory\n", stderr);
    _Exit(2);
}

void *glow64_grow(void *array, size_t count, size_t item_size) {
    bool full = (count & (count - 1)) == 0; // the capacity is the next power of two
    return full ? glow64_allocated(reallocarray(array, count ? 2 * count : 1, item_size)) : array;
}

static __attribute__((format(printf, 1, 0))) char *format_list(const char *format, va_list arguments) {
    char *text;
    return glow64_allocated(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *glow64_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

void glow64_append(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *more = format_list(format, arguments), *joined = glow64_format("%s%s", *text ? *text : "", more);
    va_end(arguments);
    free(more);
    free(*text);
    *text = joined;
}

const char *glow64_scan_number(const char *text, uint64_t most, uint64_t *number) {
    if (!isdigit((unsigned char)*text)) return NULL;
    char *end;
    errno = 0;
    *number = strtoull(text, &end, text[0] == '0' && tolower(text[1]) == 'x' ? 16 : 10);
    return errno || *number > most ? NULL : end;
}

bool glow64_ends_with(const char *text, const char *end) {
    size_t length = strlen(text), end_length = strlen(end);
    return length >= end_length && strcasecmp(text + length - end_length, end) == 0;
}

const char *glow64_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *glow64_folder_of(const char *path) {
    int length = (int)(glow64_file_name(path) - path);
    return length ? glow64_format("%.*s", length - (length > 1), path) : glow64_format(".");
}

char *glow64_path_beside(const char *file, const char *name) {
    return glow64_format("%.*s%s", (int)(glow64_file_name(file) - file), file, name);
}

char *glow64_join_path(const char *folder, const char *name) {
    return glow64_format("%s%s%s", folder, glow64_ends_with(folder, "/") ? "" : "/", name);
}

const char *glow64_suffix(const char *path) {
    enum { LONGEST = sizeof ".xhtml" - 1 };
    const char *dot = strrchr(glow64_file_name(path), '.');
    return dot && isalpha((unsigned char)dot[1]) && strlen(dot) <= LONGEST ? dot : NULL;
}

char *glow64_stem(const char *path) {
    const char *name = glow64_file_name(path), *suffix = strrchr(name, '.');
    return glow64_allocated(strndup(name, suffix && suffix != name ? (size_t)(suffix - name) : strlen(name)));
}

void glow64_strings_add(glow64_strings *list, const char *text) {
    glow64_strings_take(list, glow64_allocated(strdup(text)));
}

void glow64_strings_add_all(glow64_strings *list, const glow64_strings *more) {
    for (size_t i = 0; i < more->count; i++) glow64_strings_add(list, more->items[i]);
}

void glow64_strings_take(glow64_strings *list, char *allocated_text) {
    list->items = glow64_grow(list->items, list->count + 1, sizeof *list->items);
    list->items[list->count++] = allocated_text;
    list->items[list->count] = NULL;
}

void glow64_strings_free(glow64_strings *list) {
    for (size_t i = 0; i < list->count; i++) free(list->items[i]);
    free(list->items);
    *list = (glow64_strings){0};
}
