// Compiles a scene into a shared object for the host.
#include "build/data_folder.h"
#include "build/module.h"
#include "build/settings.h"
#include "build/steps.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Lists from CMakeLists.txt, which gives the same to glow64::program.
static const char *const preprocess_flags[] = {GLOW64_PREPROCESS_FLAGS};
static const char *const compile_flags[] = {GLOW64_COMPILE_FLAGS};
static const char *const link_flags[] = {GLOW64_LINK_FLAGS};

typedef struct {
    const glow64_program *program;
    char *cache;
    glow64_strings preprocessor, compiler, linker;
} build;

// $GLOW64_CC may hold flags too, unless it is all one file's name.
static void add_compiler(glow64_strings *command) {
    const char *chosen = getenv("GLOW64_CC");
    if (chosen && !access(chosen, X_OK))
        glow64_strings_add(command, chosen);
    else if (chosen)
        glow64_add_split(command, chosen);
    if (!command->count) glow64_strings_add(command, "cc");
}

static void prepare_commands(build *job, const char *headers) {
    const glow64_strings *user_flags = &job->program->options->compiler_flags;
    add_compiler(&job->linker);
    add_compiler(&job->compiler);
    ADD_WORDS(&job->compiler, "-O2", "-fPIC");
    glow64_add_words(&job->compiler, compile_flags, COUNT_OF(compile_flags));
    for (size_t i = 0; i < user_flags->count; i++) glow64_add_split(&job->compiler, user_flags->items[i]);
    glow64_strings_add_all(&job->preprocessor, &job->compiler);
    glow64_add_words(&job->preprocessor, preprocess_flags, COUNT_OF(preprocess_flags));
    // The host's headers come first, in case one of the user's folders holds the real libdragon's.
    glow64_strings_take(&job->preprocessor, glow64_format("-I%s/host", headers));
    ADD_WORDS(&job->preprocessor, "-idirafter", headers);
}

// A name that no header declares is most often a part of libdragon that the host lacks.
static void add_advice(glow64_error *error) {
    static const char *const signs[] = {"implicit declaration of function", "undeclared", "unknown type name",
                                        ".h: No such file", ".h' file not found"};
    if (strncmp(error->message, "cannot run", strlen("cannot run")) == 0)
        glow64_fail(error, "%s. A program needs a C compiler: install gcc or clang, or name one in GLOW64_CC",
                    error->message);
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (!strstr(error->message, signs[i])) continue;
        glow64_fail(error, "%s. " GLOW64_ROM_ADVICE, error->message);
        return;
    }
}

static char *compile_file(const void *context, size_t index, glow64_error *error) {
    const build *job = context;
    const char *file = job->program->files.items[index];
    glow64_bytes text = {0};
    char *object = NULL;
    if (glow64_preprocess(&job->preprocessor, job->program->options, "c", file, &text, error))
        object = glow64_compile(job->cache, &job->compiler, "cpp-output", file, &text, error);
    if (!object) add_advice(error);
    free(text.data);
    return object;
}

static bool run_linker(const void *context, const char *draft, glow64_error *error) {
    const build *job = context;
    glow64_strings command = {0};
    glow64_strings_add_all(&command, &job->linker);
    ADD_WORDS(&command, "-o", draft);
    bool linked = glow64_run_step(&command, NULL, NULL, "the program", "does not link", error);
    glow64_strings_free(&command);
    glow64_cache_prune(job->cache);
    return linked;
}

static char *compile_and_link(build *job, glow64_error *error) {
    ADD_WORDS(&job->linker, "-shared");
    if (!glow64_make_paths(job->program->files.count, compile_file, job, &job->linker, error)) return NULL;
    glow64_add_words(&job->linker, link_flags, COUNT_OF(link_flags));
    glow64_cache_key key = {0};
    glow64_cache_key_add_words(&key, &job->linker);
    return glow64_cache_get(job->cache, &key, ".so", run_linker, job, error);
}

static bool check_program(const glow64_program *program, glow64_error *error) {
    for (size_t i = 0; i < program->files.count; i++)
        if (glow64_language_of(program->files.items[i]) != GLOW64_LANGUAGE_C)
            return glow64_fail(error, "%s: the host compiles only C. " GLOW64_RUNS_AS_ROM, program->files.items[i]);
    if (program->options->libraries.count)
        return glow64_fail(error, "the host cannot link the console's libraries. " GLOW64_RUNS_AS_ROM);
    return !program->options->conversions.count ||
           glow64_fail(error, "the host lacks the tools that --convert has options for. " GLOW64_RUNS_AS_ROM);
}

char *glow64_build_for_host(const glow64_program *program, glow64_error *error) {
    build job = {.program = program};
    char *headers = check_program(program, error) ? glow64_data_folder("include", error) : NULL, *path = NULL;
    if (headers && (job.cache = glow64_cache_open(error))) {
        prepare_commands(&job, headers);
        path = compile_and_link(&job, error);
    }
    glow64_strings_free(&job.preprocessor);
    glow64_strings_free(&job.compiler);
    glow64_strings_free(&job.linker);
    free(job.cache);
    free(headers);
    return path;
}
