#include "build/steps.h"

#include "base/processors.h"
#include "process/child.h"
#include "process/tool.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_THREADS = 16 };

void glow64_add_words(glow64_strings *command, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) glow64_strings_add(command, words[i]);
}

void glow64_add_split(glow64_strings *command, const char *text) {
    static const char spaces[] = " \t\r\n";
    for (text += strspn(text, spaces); *text; text += strspn(text, spaces)) {
        size_t length = strcspn(text, spaces);
        glow64_strings_take(command, glow64_format("%.*s", (int)length, text));
        text += length;
    }
}

void glow64_add_path(glow64_strings *command, const char *option, const char *path) {
    glow64_strings_take(command, glow64_format("%s%s%s", option, strchr("-@=", *path) ? "./" : "", path));
}

// The first line that tells of an error, or else the first.
static const char *first_complaint(const char *messages) {
    static const char *const signs[] = {"error: ", "undefined reference", "multiple definition"};
    const char *first = NULL;
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        const char *found = strcasestr(messages, signs[i]);
        if (found && (!first || found < first)) first = found;
    }
    if (!first) return messages;
    while (first > messages && first[-1] != '\n') first--;
    return first;
}

bool glow64_run_step(const glow64_strings *command, const glow64_bytes *input, glow64_bytes *output,
                     const char *subject, const char *failure, glow64_error *error) {
    glow64_tool_result result;
    if (glow64_tool_run(command->items, input, &result, error)) {
        fwrite(result.complaints.data, 1, result.complaints.size, stderr);
        const char *complaint = first_complaint((const char *)result.complaints.data);
        if (!result.succeeded)
            glow64_fail(error, "%s %s%s%.*s", subject, failure, *complaint ? ": " : "", (int)strcspn(complaint, "\n"),
                        complaint);
    }
    if (output) *output = result.output, result.output.data = NULL;
    glow64_tool_result_free(&result);
    return result.succeeded;
}

bool glow64_preprocess(const glow64_strings *compiler, const glow64_build_options *options, const char *language,
                       const char *file, glow64_bytes *text, glow64_error *error) {
    glow64_strings command = {0};
    glow64_strings_add_all(&command, compiler);
    for (size_t i = 0; i < options->include_folders.count; i++)
        glow64_add_path(&command, "-I", options->include_folders.items[i]);
    for (size_t i = 0; i < options->defines.count; i++)
        glow64_strings_take(&command, glow64_format("-D%s", options->defines.items[i]));
    ADD_WORDS(&command, "-E", "-x", language);
    glow64_add_path(&command, "", file);
    bool done = glow64_run_step(&command, NULL, text, file, "does not compile", error);
    glow64_strings_free(&command);
    return done;
}

// The assembler takes its directives in either case.
static bool reads_files(const glow64_bytes *text) {
    return strcasestr((const char *)text->data, "incbin") || strcasestr((const char *)text->data, ".include");
}

static bool link_to(const void *path, const char *draft, glow64_error *error) {
    return !link(path, draft) || glow64_fail(error, "cannot write %s", draft);
}

// The assembler reads these files itself, so the text does not show their changes. Such an object is made every time,
// and kept under its own contents.
static char *object_with_files(const char *cache, glow64_cache_key key, glow64_cache_maker *make, const void *context,
                               glow64_error *error) {
    const double unique[] = {glow64_seconds(), gettid()};
    glow64_cache_key once = key;
    glow64_cache_key_add(&once, unique, sizeof unique);
    char *fresh = glow64_cache_get(cache, &once, ".o", make, context, error), *kept = NULL;
    glow64_bytes object;
    if (fresh && glow64_read_file(fresh, INT_MAX, "an object file", &object, error)) {
        glow64_cache_key_add(&key, object.data, object.size);
        kept = glow64_cache_get(cache, &key, ".o", link_to, fresh, error);
        free(object.data);
    }
    if (fresh) unlink(fresh);
    free(fresh);
    return kept;
}

char *glow64_cached_object(const char *cache, const glow64_strings *command, const glow64_bytes *text,
                           glow64_cache_maker *make, const void *context, glow64_error *error) {
    glow64_cache_key key = {0};
    glow64_cache_key_add_words(&key, command);
    glow64_cache_key_add(&key, text->data, text->size);
    char folder[PATH_MAX];
    if (getcwd(folder, sizeof folder)) glow64_cache_key_add_text(&key, folder); // debug information names it
    return reads_files(text) ? object_with_files(cache, key, make, context, error)
                             : glow64_cache_get(cache, &key, ".o", make, context, error);
}

typedef struct {
    const glow64_strings *compiler;
    const char *language, *file;
    const glow64_bytes *text;
} compilation;

static bool run_compiler(const void *context, const char *draft, glow64_error *error) {
    const compilation *job = context;
    glow64_strings command = {0};
    glow64_strings_add_all(&command, job->compiler);
    ADD_WORDS(&command, "-pipe", "-c", "-x", job->language, "-", "-o", draft);
    bool made = glow64_run_step(&command, job->text, NULL, job->file, "does not compile", error);
    glow64_strings_free(&command);
    return made;
}

char *glow64_compile(const char *cache, const glow64_strings *compiler, const char *language, const char *file,
                     const glow64_bytes *text, glow64_error *error) {
    const compilation job = {.compiler = compiler, .language = language, .file = file, .text = text};
    return glow64_cached_object(cache, compiler, text, run_compiler, &job, error);
}

typedef struct {
    glow64_path_maker *make;
    const void *context;
    size_t count;
    atomic_size_t next;
    struct outcome {
        char *path;
        glow64_error error;
    } * outcomes;
} path_jobs;

static void *make_paths(void *argument) {
    path_jobs *jobs = argument;
    for (size_t i; (i = jobs->next++) < jobs->count;)
        jobs->outcomes[i].path = jobs->make(jobs->context, i, &jobs->outcomes[i].error);
    return NULL;
}

bool glow64_make_paths(size_t count, glow64_path_maker *make, const void *context, glow64_strings *paths,
                       glow64_error *error) {
    path_jobs jobs = {.make = make, .context = context, .count = count};
    jobs.outcomes = glow64_allocated(calloc(count + 1, sizeof *jobs.outcomes));
    pthread_t helpers[MAX_THREADS];
    size_t wanted = (size_t)min32(min32((int32_t)count, (int32_t)glow64_processors()), MAX_THREADS), started = 0;
    while (started + 1 < wanted && !pthread_create(&helpers[started], NULL, make_paths, &jobs)) started++;
    make_paths(&jobs);
    while (started) pthread_join(helpers[--started], NULL);

    bool made = true;
    for (const struct outcome *each = jobs.outcomes; each < jobs.outcomes + count; each++) {
        if (each->path) glow64_strings_take(paths, each->path);
        if (!each->path && made) made = glow64_fail(error, "%s", each->error.message);
    }
    free(jobs.outcomes);
    return made;
}
