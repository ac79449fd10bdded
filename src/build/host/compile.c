// Compiles a scene into a shared object for the host.
#include "build/data_folder.h"
#include "build/host/module.h"
#include "build/settings.h"
#include "build/steps.h"
#include "checks/syntax.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Lists from CMakeLists.txt, which gives the same to glow64::program.
static const char *const preprocess_flags[] = {GLOW64_PREPROCESS_FLAGS};
static const char *const compile_flags[] = {GLOW64_COMPILE_FLAGS};
static const char *const link_flags[] = {GLOW64_LINK_FLAGS};

#define NARROW_SIZES "-includeglow64_narrow.h"

typedef struct {
    const glow64_program *program;
    char *cache, *headers;
    glow64_bytes checks; // the text of glow64_checks.h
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

static void prepare_commands(build *job) {
    const glow64_strings *user_flags = &job->program->options->compiler_flags;
    add_compiler(&job->linker);
    add_compiler(&job->compiler);
    ADD_WORDS(&job->compiler, "-O2", "-fPIC");
    glow64_add_words(&job->compiler, compile_flags, COUNT_OF(compile_flags));
    glow64_strings_add_all(&job->preprocessor, &job->compiler);
    glow64_add_words(&job->preprocessor, preprocess_flags, COUNT_OF(preprocess_flags));
    ADD_WORDS(&job->preprocessor, NARROW_SIZES);
    for (size_t i = 0; i < user_flags->count; i++) {
        glow64_add_split(&job->preprocessor, user_flags->items[i]);
        glow64_add_split(&job->compiler, user_flags->items[i]);
    }
    // The host's headers come first, in case one of the user's folders holds the real libdragon's.
    glow64_strings_take(&job->preprocessor, glow64_format("-I%s/host", job->headers));
    ADD_WORDS(&job->preprocessor, "-idirafter", job->headers);
}

// A name that no header declares is most often a part of libdragon that the host lacks.
static void add_advice(glow64_error *error) {
    static const char *const signs[] = {"implicit declaration of function", "undeclared", "unknown type name",
                                        ".h: No such file", ".h' file not found"};
    if (strncmp(error->message, "cannot run", strlen("cannot run")) == 0)
        glow64_fail(error, "%s. A program needs a C compiler: install gcc or clang, or name one in GLOW64_CC",
                    error->message);
    if (strstr(error->message, "uninitialized]") || strstr(error->message, "-Werror=sequence-point"))
        glow64_fail(error, "%s. A console may give it another value. " GLOW64_RUNS_AS_ROM, error->message);
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (!strstr(error->message, signs[i])) continue;
        glow64_fail(error, "%s. " GLOW64_ROM_ADVICE, error->message);
        return;
    }
}

// The program must make each load and store as it is written, and report it. addr2line misreads the names of files
// in the next version of DWARF.
static void add_checking_flags(glow64_strings *command, const glow64_bytes *text) {
    ADD_WORDS(command, "-nostdinc", "-gdwarf-4", "-fno-sanitize=all", "-fsanitize=thread", "-Werror=sequence-point",
              "-Wno-format", "-fno-builtin-malloc", "-fno-builtin-calloc", "-fno-builtin-realloc", "-fno-builtin-free",
              "-fno-builtin-strdup", "-Werror=uninitialized", "-fsanitize=float-cast-overflow",
              "-fsanitize-recover=float-cast-overflow");
    if (strstr((const char *)text->data, "glow64_compiled_by_clang")) {
        ADD_WORDS(command, "-O0", "-fno-caret-diagnostics"); // which would quote the rewritten line
        ADD_WORDS(command, "-fsanitize=array-bounds", "-fno-sanitize-recover=array-bounds",
                  "-Wno-sometimes-uninitialized", "-Wno-uninitialized-const-reference");
        return;
    }
    ADD_WORDS(command, "-fsanitize=object-size", "-fno-sanitize-recover=object-size", "-fno-expensive-optimizations",
              "--param=tsan-instrument-func-entry-exit=0", "-fstack-reuse=none", "-Wno-maybe-uninitialized");
    if (strstr((const char *)text->data, "glow64_compiled_by_gcc_12"))
        ADD_WORDS(command, "-ftrivial-auto-var-init=pattern");
}

static char *compile_checked(const build *job, const char *file, const glow64_bytes *text, glow64_error *error) {
    glow64_strings compiler = {0};
    glow64_strings_add_all(&compiler, &job->compiler);
    add_checking_flags(&compiler, text);
    glow64_bytes rewritten = rewrite_program(*text, job->headers, (const char *)job->checks.data);
    char *object = glow64_compile(job->cache, &compiler, "c", file, &rewritten, error);
    free(rewritten.data);
    glow64_strings_free(&compiler);
    return object;
}

static char *compile_file(const void *context, size_t index, glow64_error *error) {
    const build *job = context;
    const char *file = job->program->files.items[index];
    glow64_bytes text = {0};
    char *object = NULL;
    if (glow64_preprocess(&job->preprocessor, job->program->options, "c", file, &text, error))
        object = compile_checked(job, file, &text, error);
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

static bool open_build(build *job, glow64_error *error) {
    if (!(job->headers = glow64_data_folder("include", error)) || !(job->cache = glow64_cache_open(error)))
        return false;
    char *path = glow64_format("%s/host/glow64_checks.h", job->headers);
    bool read = glow64_read_file(path, 1 << 20, "a header", &job->checks, error);
    free(path);
    return read;
}

static void close_build(build *job) {
    glow64_strings_free(&job->preprocessor);
    glow64_strings_free(&job->compiler);
    glow64_strings_free(&job->linker);
    free(job->checks.data);
    free(job->cache);
    free(job->headers);
}

char *glow64_build_for_host(const glow64_program *program, glow64_error *error) {
    build job = {.program = program};
    char *path = NULL;
    if (check_program(program, error) && open_build(&job, error)) {
        prepare_commands(&job);
        path = compile_and_link(&job, error);
    }
    close_build(&job);
    return path;
}

bool glow64_compile_for_host(char *const *command, size_t count, glow64_error *error) {
    build job = {0};
    const char *file = "", *output = NULL;
    for (size_t i = 0; i < count; i++) {
        bool has_value = i + 1 < count;
        if (has_value && strcmp(command[i], "-o") == 0) {
            output = command[++i];
        } else if (has_value && strcmp(command[i], "-c") == 0) {
            ADD_WORDS(&job.preprocessor, NARROW_SIZES, "-E", file = command[++i]);
        } else if (has_value && (strcmp(command[i], "-MF") == 0 || strcmp(command[i], "-MT") == 0)) {
            ADD_WORDS(&job.preprocessor, command[i], command[i + 1]);
            i++;
        } else {
            glow64_strings_add(&job.preprocessor, command[i]);
            bool preprocesses =
                strncmp(command[i], "-M", 2) == 0 || strncmp(command[i], "-include", strlen("-include")) == 0;
            if (!preprocesses) glow64_strings_add(&job.compiler, command[i]);
            if (has_value && strcmp(command[i], "-include") == 0) glow64_strings_add(&job.preprocessor, command[++i]);
        }
    }
    glow64_bytes text = {0}, object = {0};
    char *cached = NULL;
    bool compiled =
        ((output && *file) || glow64_fail(error, "expected a compiler's command, with -o OBJECT and -c FILE")) &&
        open_build(&job, error) && glow64_run_step(&job.preprocessor, NULL, &text, file, "does not compile", error) &&
        (cached = compile_checked(&job, file, &text, error)) &&
        glow64_read_file(cached, INT32_MAX, "an object file", &object, error) &&
        glow64_write_file(output, object.data, object.size, error);
    free(object.data);
    free(cached);
    free(text.data);
    close_build(&job);
    return compiled;
}
