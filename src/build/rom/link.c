// Builds a scene into a ROM. Its files are compiled here, and libdragon's own makefile links and packs them.
#include "build/rom/assets.h"
#include "build/steps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const glow64_program *program;
    glow64_kit kit;
    glow64_strings files;  // with the libraries, as archives
    glow64_strings flags;  // for the preprocessor, besides the kit's and the user's
    glow64_strings inputs; // for the linker: one for each file
    glow64_rom_assets assets;
} build;

// Microcode

typedef struct {
    const glow64_kit *kit;
    const char *file;
    const glow64_bytes *text;
} microcode;

// n64.mk's rule names the microcode's symbols after its file.
static bool assemble_microcode(const void *context, const char *draft, glow64_error *error) {
    const microcode *job = context;
    char *name = glow64_stem(job->file), *source = glow64_format("%s/%s.S", draft, name);
    char *target = glow64_format("build/%s.o", name), *object = glow64_format("%s/%s", draft, target);
    bool plain = !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")];
    bool made = (plain || glow64_fail(error, "%s: microcode's name must be a C identifier", job->file)) &&
                glow64_add_link(draft, "working-folder", ".", error) &&
                glow64_write_file(source, job->text->data, job->text->size, error) &&
                glow64_kit_make(job->kit, draft, target, job->file, error);
    // The entry is the object alone, in place of the folder that it was made in.
    glow64_bytes bytes = {0};
    made = made && glow64_read_file(object, 1 << 20, "microcode", &bytes, error);
    glow64_cache_remove(draft);
    made = made && glow64_write_file(draft, bytes.data, bytes.size, error);
    free(bytes.data);
    free(object);
    free(target);
    free(source);
    free(name);
    return made;
}

// Compiling

// tiny3d's own programs are written in C23.
static bool uses_tiny3d(const char *file) {
    glow64_bytes text = {0};
    bool uses = glow64_read_file(file, INT32_MAX, "a source file", &text, NULL) && strstr((char *)text.data, "<t3d/");
    free(text.data);
    return uses;
}

static char *compile_file(const void *context, size_t index, glow64_error *error) {
    static const struct {
        const char *source, *preprocessed;
    } names[] = {
        [GLOW64_LANGUAGE_C] = {"c", "cpp-output"},
        [GLOW64_LANGUAGE_CXX] = {"c++", "c++-cpp-output"},
        [GLOW64_LANGUAGE_ASSEMBLY] = {"assembler-with-cpp", "assembler"},
        [GLOW64_LANGUAGE_MICROCODE] = {"assembler-with-cpp", NULL},
    };
    const build *job = context;
    const glow64_build_options *options = job->program->options;
    const char *file = job->files.items[index];
    glow64_language language = glow64_language_of(file);
    if (language == GLOW64_LANGUAGE_ARCHIVE) return glow64_format("%s", file);
    if (language == GLOW64_LANGUAGE_UNKNOWN) return glow64_fail(error, "%s is not C, C++ or assembly", file), NULL;

    glow64_strings compiler = {0}, preprocessor = {0};
    bool ready = glow64_kit_compiler(&job->kit, language, &compiler, error);
    if (language == GLOW64_LANGUAGE_C && uses_tiny3d(file)) ADD_WORDS(&compiler, "-std=gnu2x");
    for (size_t i = 0; language <= GLOW64_LANGUAGE_CXX && i < options->compiler_flags.count; i++)
        glow64_add_split(&compiler, options->compiler_flags.items[i]);
    glow64_strings_add_all(&preprocessor, &compiler);
    glow64_strings_add_all(&preprocessor, &job->flags);
    if (language <= GLOW64_LANGUAGE_CXX)
        glow64_strings_take(&preprocessor, glow64_format("-include%s/src/rom/scene.h", job->kit.glow64));
    glow64_bytes text = {0};
    char *object = NULL;
    if (ready && glow64_preprocess(&preprocessor, options, names[language].source, file, &text, error))
        object = language == GLOW64_LANGUAGE_MICROCODE
                     ? glow64_cached_object(job->kit.cache, &compiler, &text, assemble_microcode,
                                            &(microcode){.kit = &job->kit, .file = file, .text = &text}, error)
                     : glow64_compile(job->kit.cache, &compiler, names[language].preprocessed, file, &text, error);
    if (!object && strstr(error->message, "implicit declaration"))
        glow64_fail(error, "%s. If this libdragon is too old to have that, --host runs the scene without it",
                    error->message);
    free(text.data);
    glow64_strings_free(&preprocessor);
    glow64_strings_free(&compiler);
    return object;
}

// Finding the files

static bool add_if_there(glow64_strings *files, char *path) {
    bool there = !access(path, R_OK);
    if (there) glow64_strings_add(files, path);
    free(path);
    return there;
}

static bool add_library(build *job, const char *name) {
    const glow64_strings *folders = &job->program->options->library_folders;
    for (size_t i = 0; i < folders->count; i++)
        if (add_if_there(&job->files, glow64_format("%s/lib%s.a", folders->items[i], name))) return true;
    return add_if_there(&job->files, glow64_format("%s/mips64-elf/lib/lib%s.a", job->kit.libdragon, name));
}

static bool add_libraries(build *job, glow64_error *error) {
    const glow64_strings *names = &job->program->options->libraries;
    for (size_t i = 0; i < names->count; i++)
        if (!add_library(job, names->items[i]))
            return glow64_fail(error, "there is no lib%s.a in libdragon's folder; -L names another", names->items[i]);
    add_library(job, "t3d"); // tiny3d, if it is installed
    return true;
}

static bool add_builtin_scene(build *job, glow64_error *error) {
    char *folder = glow64_format("%s/scenes", job->kit.glow64);
    glow64_assets files;
    bool listed = glow64_assets_list((const char *[]){folder, NULL}, &files, error);
    for (size_t i = 0; i < files.count; i++)
        if (glow64_language_of(files.items[i].name) == GLOW64_LANGUAGE_C)
            glow64_strings_add(&job->files, files.items[i].path);
    glow64_strings_take(&job->files, glow64_format("%s/src/rom/builtin/main.c", job->kit.glow64));
    glow64_add_path(&job->flags, "-I", folder);
    glow64_strings_take(&job->flags, glow64_format("-I%s/src", job->kit.glow64));
    glow64_strings_take(&job->flags, glow64_format("-DGLOW64_SCENE=\"%s\"", job->program->builtin_scene));
    glow64_strings_take(&job->flags, glow64_format("-DGLOW64_FIRST_FRAME=%u", job->program->first_frame));
    glow64_assets_free(&files);
    free(folder);
    return listed;
}

// Linking

static const char *make_target(const build *job) {
    return job->program->without_symbols ? "rom-without-symbols" : "rom";
}

static bool link_rom(const void *context, const char *draft, glow64_error *error) {
    const build *job = context;
    glow64_cache_prune(job->kit.cache);
    bool ready = glow64_add_link(draft, "kit", job->kit.folder, error);
    for (size_t i = 0; ready && i < job->inputs.count; i++) {
        const char *input = job->inputs.items[i];
        char name[32];
        snprintf(name, sizeof name, "inputs/%05zu.%c", i, glow64_ends_with(input, ".a") ? 'a' : 'o');
        ready = glow64_add_link(draft, name, input, error);
    }
    return ready && glow64_rom_assets_link(&job->assets, draft, error) &&
           glow64_kit_make(&job->kit, draft, make_target(job), "the program", error);
}

static char *compile_and_link(build *job, glow64_error *error) {
    const glow64_program *program = job->program;
    glow64_strings_add_all(&job->files, &program->files);
    if (program->options->skip_text) ADD_WORDS(&job->flags, "-DGLOW64_SKIP_TEXT");
    glow64_cache_key key = {0};
    if ((program->builtin_scene && !add_builtin_scene(job, error)) || !add_libraries(job, error) ||
        !glow64_make_paths(job->files.count, compile_file, job, &job->inputs, error) ||
        !glow64_rom_assets_prepare(&job->assets, &job->kit, program, &key, error))
        return NULL;
    glow64_cache_key_add_text(&key, job->kit.folder);
    glow64_cache_key_add_text(&key, make_target(job));
    glow64_cache_key_add_words(&key, &job->inputs);
    for (size_t i = 0; i < job->inputs.count; i++)
        if (glow64_ends_with(job->inputs.items[i], ".a")) glow64_cache_key_add_files(&key, job->inputs.items[i]);
    char *folder = glow64_cache_get(job->kit.cache, &key, GLOW64_CACHED_ROM, link_rom, job, error);
    char *path = folder ? glow64_format("%s/program.z64", folder) : NULL;
    free(folder);
    return path;
}

char *glow64_build_rom(const glow64_program *program, glow64_error *error) {
    build job = {.program = program};
    char *path = glow64_kit_open(&job.kit, error) ? compile_and_link(&job, error) : NULL;
    glow64_rom_assets_free(&job.assets);
    glow64_strings_free(&job.inputs);
    glow64_strings_free(&job.flags);
    glow64_strings_free(&job.files);
    glow64_kit_close(&job.kit);
    return path;
}
