// Each file is preprocessed every time, and the result is both the cache's key and what is compiled. So any change to
// any header counts, even a new header that hides an old one, and an edit during a run cannot poison the cache.
#include "build/compile.h"

#include "base/bits.h"
#include "base/processors.h"
#include "build/cache.h"
#include "build/data_folder.h"
#include "build/module.h"
#include "build/settings.h"
#include "process/child.h"
#include "process/tool.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_COMPILERS = 16 };

// Lists from CMakeLists.txt, which gives the same to glow64::program.
static const char *const preprocess_flags[] = {GLOW64_PREPROCESS_FLAGS};
static const char *const compile_flags[] = {GLOW64_COMPILE_FLAGS};
static const char *const link_flags[] = {GLOW64_LINK_FLAGS};

typedef struct {
    const char *file;
    char *object; // NULL if it failed
    glow64_error error;
} unit;

typedef struct {
    const glow64_program *program;
    const char *compiler;
    char *cache, *headers, *working_folder;
    unit *units;
    size_t unit_count;
    atomic_size_t next_unit;
} build;

static void add_words(glow64_strings *command, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) glow64_strings_add(command, words[i]);
}

#define ADD_WORDS(command, ...)                                                                                        \
    add_words(command, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

// Keeps the compiler from taking a path for an option, or for a file of options.
static char *plain_path(const char *option, const char *path) {
    return glow64_format("%s%s%s", option, strchr("-@=", *path) ? "./" : "", path);
}

static glow64_strings compiler_command(const build *job) {
    glow64_strings command = {0};
    ADD_WORDS(&command, job->compiler, "-O2", "-fPIC", "-pipe");
    add_words(&command, compile_flags, COUNT_OF(compile_flags));
    return command;
}

// The name that follows `phrase`, whichever quotes the compiler puts round it; or NULL. The caller frees it.
static char *name_after(const char *complaints, const char *phrase) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    const char *name = strstr(complaints, phrase);
    if (!name) return NULL;
    name += strlen(phrase);
    name += strcspn(name, letters);
    return glow64_format("%.*s", (int)strspn(name, letters), name);
}

// A call of a function that no header declares is most often to a part of libdragon that the host lacks.
static bool explain_failure(const char *what, const char *complaints, glow64_error *error) {
    char *undeclared = name_after(complaints, "implicit declaration of function ");
    if (!undeclared) undeclared = name_after(complaints, "call to undeclared function ");
    if (undeclared) {
        glow64_fail(error, "%s: nothing declares %s. " GLOW64_ROM_ADVICE, what, undeclared);
        free(undeclared);
        return false;
    }
    char *lacking = strstr(complaints, "host libdragon lacks") ? name_after(complaints, "error: call to ") : NULL;
    if (lacking) {
        glow64_fail(error, "%s: the host lacks %s. Build the ROM and render that instead", what, lacking);
        free(lacking);
        return false;
    }
    bool unknown = strstr(complaints, "unknown type name") || strstr(complaints, ".h: No such file") ||
                   strstr(complaints, ".h' file not found");
    return glow64_fail(error, "%s; the compiler's messages are above.%s", what, unknown ? " " GLOW64_ROM_ADVICE : "");
}

// Runs the compiler, and passes its messages on. `what` says what a failure means.
static bool run(const glow64_strings *command, const glow64_bytes *input, glow64_bytes *output, const char *what,
                glow64_error *error) {
    glow64_tool_result result;
    if (glow64_tool_run(command->items, input, &result, error)) {
        fwrite(result.complaints.data, 1, result.complaints.size, stderr);
        if (!result.succeeded) explain_failure(what, (char *)result.complaints.data, error);
    } else {
        glow64_fail(error, "%s. A program needs a C compiler: install gcc or clang, or name one in GLOW64_CC",
                    error->message);
    }
    if (output) *output = result.output, result.output.data = NULL;
    glow64_tool_result_free(&result);
    return result.succeeded;
}

// Returns the cache's entry for what a command makes of its input, running the command unless the entry is there.
static char *cached(const build *job, glow64_strings *command, const glow64_bytes *input, const char *suffix,
                    const char *what, glow64_error *error) {
    glow64_cache_key key = {0};
    glow64_cache_key_add(&key, job->working_folder, strlen(job->working_folder) + 1); // debug information names it
    for (size_t i = 0; i < command->count; i++)
        glow64_cache_key_add(&key, command->items[i], strlen(command->items[i]) + 1);
    if (input) glow64_cache_key_add(&key, input->data, input->size);
    char *path = glow64_cache_path(job->cache, &key, suffix);
    if (glow64_cache_use(path)) return path;

    char *draft = glow64_cache_draft(path);
    ADD_WORDS(command, "-o", draft);
    bool made = run(command, input, NULL, what, error) &&
                (!rename(draft, path) || glow64_fail(error, "cannot write %s: %s", path, strerror(errno)));
    if (!made) unlink(draft), free(path);
    free(draft);
    if (made && !input) glow64_cache_prune(job->cache);
    return made ? path : NULL;
}

static void compile_unit(const build *job, unit *one) {
    glow64_strings preprocess = compiler_command(job), compile = compiler_command(job);
    const glow64_strings *folders = job->program->include_folders, *defines = job->program->defines;
    // The host's headers come first, in case one of the folders holds the real libdragon's.
    glow64_strings_take(&preprocess, glow64_format("-I%s/host", job->headers));
    for (size_t i = 0; i < folders->count; i++) glow64_strings_take(&preprocess, plain_path("-I", folders->items[i]));
    glow64_strings_take(&preprocess, glow64_format("-I%s", job->headers));
    for (size_t i = 0; i < defines->count; i++)
        glow64_strings_take(&preprocess, glow64_format("-D%s", defines->items[i]));
    add_words(&preprocess, preprocess_flags, COUNT_OF(preprocess_flags));
    ADD_WORDS(&preprocess, "-E", "-x", "c");
    glow64_strings_take(&preprocess, plain_path("", one->file));
    ADD_WORDS(&compile, "-c", "-x", "cpp-output", "-");

    char *what = glow64_format("%s does not compile", one->file);
    glow64_bytes text = {0};
    if (run(&preprocess, NULL, &text, what, &one->error))
        one->object = cached(job, &compile, &text, ".o", what, &one->error);
    free(text.data);
    free(what);
    glow64_strings_free(&compile);
    glow64_strings_free(&preprocess);
}

static void *compile_units(void *argument) {
    build *job = argument;
    for (size_t i; (i = job->next_unit++) < job->unit_count;) compile_unit(job, &job->units[i]);
    return NULL;
}

static char *compile_and_link(build *job, glow64_error *error) {
    pthread_t helpers[MAX_COMPILERS];
    size_t wanted = (size_t)min32(min32((int32_t)job->unit_count, (int32_t)glow64_processors()), MAX_COMPILERS),
           started = 0;
    while (started + 1 < wanted && !pthread_create(&helpers[started], NULL, compile_units, job)) started++;
    compile_units(job);
    while (started) pthread_join(helpers[--started], NULL);

    for (size_t i = 0; i < job->unit_count; i++)
        if (!job->units[i].object) return *error = job->units[i].error, NULL;
    glow64_strings link = {0};
    ADD_WORDS(&link, job->compiler, "-shared");
    for (size_t i = 0; i < job->unit_count; i++) glow64_strings_add(&link, job->units[i].object);
    add_words(&link, link_flags, COUNT_OF(link_flags));
    char *path = cached(job, &link, NULL, ".so", "the program does not link", error);
    glow64_strings_free(&link);
    return path;
}

static void add_units(build *job, const glow64_strings *files) {
    for (size_t i = 0; i < files->count; i++) {
        job->units = glow64_grow(job->units, job->unit_count, sizeof *job->units);
        job->units[job->unit_count++] = (unit){.file = files->items[i]};
    }
}

char *glow64_compile(const glow64_program *program, glow64_error *error) {
    const char *chosen = getenv("GLOW64_CC");
    build job = {.program = program, .compiler = chosen && *chosen ? chosen : "cc"};
    add_units(&job, program->files);
    add_units(&job, program->shared_files);
    job.working_folder = getcwd(NULL, 0);
    if (!job.working_folder) glow64_fail(error, "cannot find the working folder: %s", strerror(errno));
    if (job.working_folder) job.headers = glow64_data_folder("include", error);
    if (job.headers) job.cache = glow64_cache_open(error);
    char *path = job.cache ? compile_and_link(&job, error) : NULL;
    for (size_t i = 0; i < job.unit_count; i++) free(job.units[i].object);
    free(job.units);
    free(job.cache);
    free(job.headers);
    free(job.working_folder);
    return path;
}
