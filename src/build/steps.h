// What the two builders share: running tools, and compiling a file through the cache.
//
// Each file is preprocessed every time, and the result is both the cache's key and what is compiled. So any change to
// any header counts, even a new header that hides an old one, and an edit during a run cannot poison the cache.
#pragma once

#include "base/bits.h"
#include "build/cache.h"
#include "build/program.h"
#include "io/file.h"

void glow64_add_words(glow64_strings *command, const char *const *words, size_t count);
#define ADD_WORDS(command, ...)                                                                                        \
    glow64_add_words(command, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

// Adds the words of `text`, which has spaces between them.
void glow64_add_split(glow64_strings *command, const char *text);

// Adds `option` and `path` as one word, such that no tool takes the path for an option or for a file of options.
void glow64_add_path(glow64_strings *command, const char *option, const char *path);

// Runs a tool, feeding it `input` unless that is NULL, and passes its messages on. If it fails, the error is "`subject`
// `failure`: " and its first complaint. `output` may be NULL; otherwise the caller frees it.
bool glow64_run_step(const glow64_strings *command, const glow64_bytes *input, glow64_bytes *output,
                     const char *subject, const char *failure, glow64_error *error);

// Runs `compiler` on `file` with -E and the user's -I and -D. `language` is for -x. The caller frees `text`.
bool glow64_preprocess(const glow64_strings *compiler, const glow64_build_options *options, const char *language,
                       const char *file, glow64_bytes *text, glow64_error *error);

// Returns the cache's object for preprocessed text, or NULL. `make` writes it; `command` is for the key.
char *glow64_cached_object(const char *cache, const glow64_strings *command, const glow64_bytes *text,
                           glow64_cache_maker *make, const void *context, glow64_error *error);

// The same, made by running `compiler` on the text of `file`.
char *glow64_compile(const char *cache, const glow64_strings *compiler, const char *language, const char *file,
                     const glow64_bytes *text, glow64_error *error);

// Makes a path for each index below `count`, on all processors, and adds them to `paths` in order. Fails with the
// error of the first that returned NULL.
typedef char *glow64_path_maker(const void *context, size_t index, glow64_error *error);
bool glow64_make_paths(size_t count, glow64_path_maker *make, const void *context, glow64_strings *paths,
                       glow64_error *error);
