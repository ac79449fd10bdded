// Strings, paths and small allocations. When memory runs out, these end the process with a message and status 2.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Returns `pointer`, the result of an allocation, unless it is NULL.
void *glow64_allocated(void *pointer) __attribute__((returns_nonnull));

// Returns `array`, of `count` items, with room for one more. It must have grown through this function alone.
void *glow64_grow(void *array, size_t count, size_t item_size) __attribute__((returns_nonnull));

// printf into a new string, which the caller frees.
char *glow64_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

// Adds to such a string, which may be NULL.
void glow64_append(char **text, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Reads a decimal or 0x number of at most `most`, and returns what follows it, or NULL. A leading zero is not octal.
const char *glow64_scan_number(const char *text, uint64_t most, uint64_t *number);

bool glow64_ends_with(const char *text, const char *end);     // in either case
const char *glow64_file_name(const char *path);               // what follows the last slash
char *glow64_stem(const char *path);                          // the file name without its suffix; the caller frees it
char *glow64_folder_of(const char *path);                     // "." if it names none; the caller frees it
char *glow64_path_beside(const char *file, const char *name); // `name` in the file's folder; the caller frees it
char *glow64_join_path(const char *folder, const char *name); // the caller frees it
// A dot and what a kind of file is called, as in ".png"; or NULL, also for endings such as ".2" and mktemp's.
const char *glow64_suffix(const char *path);
static inline const char *glow64_plural(size_t count) { return count == 1 ? "" : "s"; }

// A list that owns its strings. Zero is empty; otherwise `items` ends with NULL.
typedef struct {
    char **items;
    size_t count;
} glow64_strings;

void glow64_strings_add(glow64_strings *list, const char *text);
void glow64_strings_add_all(glow64_strings *list, const glow64_strings *more);
void glow64_strings_take(glow64_strings *list, char *allocated_text);
void glow64_strings_free(glow64_strings *list);
