#include "build/program.h"

#include "base/bits.h"

#include <string.h>

glow64_language glow64_language_of(const char *path) {
    if (glow64_ends_with(path, ".c")) return GLOW64_LANGUAGE_C;
    if (glow64_ends_with(path, ".cpp") || glow64_ends_with(path, ".cc") || glow64_ends_with(path, ".cxx"))
        return GLOW64_LANGUAGE_CXX;
    if (glow64_ends_with(path, ".s"))
        return strncmp(glow64_file_name(path), "rsp", 3) == 0 ? GLOW64_LANGUAGE_MICROCODE : GLOW64_LANGUAGE_ASSEMBLY;
    return glow64_ends_with(path, ".a") ? GLOW64_LANGUAGE_ARCHIVE : GLOW64_LANGUAGE_UNKNOWN;
}

glow64_strings glow64_program_asset_folders(const glow64_program *program) {
    glow64_strings folders = {0};
    glow64_strings_add_all(&folders, &program->options->asset_folders);
    if (folders.count || !program->files.count) return folders;
    const char *first = program->files.items[0];
    static const char *const usual[] = {"filesystem", "assets"};
    for (size_t i = 0; i < COUNT_OF(usual); i++) glow64_strings_take(&folders, glow64_path_beside(first, usual[i]));
    return folders;
}

void glow64_build_options_free(glow64_build_options *options) {
    glow64_strings_free(&options->include_folders);
    glow64_strings_free(&options->defines);
    glow64_strings_free(&options->compiler_flags);
    glow64_strings_free(&options->libraries);
    glow64_strings_free(&options->library_folders);
    glow64_strings_free(&options->asset_folders);
    glow64_strings_free(&options->conversions);
}
