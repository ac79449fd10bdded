#include "build/rom/kit.h"

#include "base/processors.h"
#include "build/data_folder.h"
#include "build/steps.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define COMPILER "bin/mips64-elf-gcc"

// Neither a calling make nor the settings for the host's compiler have a say in a ROM.
static void clean_environment(void) {
    static const char *const names[] = {
        "MAKEFLAGS",      "MAKEFILES",          "CFLAGS",       "CXXFLAGS", "ASFLAGS", "LDFLAGS", "CPATH",
        "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "V",        "D",       "CCACHE"};
    for (size_t i = 0; i < COUNT_OF(names); i++) unsetenv(names[i]);
}

static const char *toolchain_folder(void) {
    const char *apart = getenv("N64_GCCPREFIX");
    return apart && *apart ? apart : getenv("N64_INST");
}

static bool has_file(const char *folder, const char *name, glow64_error *error) {
    char *path = glow64_format("%s/%s", folder, name);
    bool found = !access(path, F_OK) || glow64_fail(error, "%s is missing", path);
    free(path);
    return found;
}

bool glow64_libdragon_installed(glow64_error *error) {
    const char *libdragon = getenv("N64_INST");
    if (!libdragon || !*libdragon) return glow64_fail(error, "N64_INST is not set");
    return has_file(toolchain_folder(), COMPILER, error) && has_file(libdragon, "include/n64.mk", error) &&
           has_file(libdragon, "mips64-elf/lib/libdragon.a", error) && has_file(libdragon, "bin/n64tool", error);
}

bool glow64_add_link(const char *folder, const char *name, const char *target, glow64_error *error) {
    char *path = glow64_format("%s/%s", folder, name), *absolute = realpath(target, NULL);
    char *parent = glow64_path_beside(path, "");
    bool made = absolute
                    ? glow64_make_folder(parent, error) &&
                          (!symlink(absolute, path) || glow64_fail(error, "cannot write %s: %s", path, strerror(errno)))
                    : glow64_fail(error, "cannot read %s: %s", target, strerror(errno));
    free(parent);
    free(absolute);
    free(path);
    return made;
}

bool glow64_kit_make(const glow64_kit *kit, const char *folder, const char *target, const char *subject,
                     glow64_error *error) {
    glow64_strings command = {0};
    ADD_WORDS(&command, "make", "-C", folder, "-f", "glow64/src/rom/rom.mk", target);
    glow64_strings_take(&command, glow64_format("-j%u", glow64_processors()));
    bool made = glow64_add_link(folder, "libdragon", kit->libdragon, error) &&
                glow64_add_link(folder, "toolchain", kit->toolchain, error) &&
                glow64_add_link(folder, "glow64", kit->glow64, error) &&
                glow64_run_step(&command, NULL, NULL, subject, "does not build", error);
    glow64_strings_free(&command);
    return made;
}

static bool build_kit(const void *kit, const char *draft, glow64_error *error) {
    return glow64_kit_make(kit, draft, "kit", "glow64's own part of the ROM", error);
}

static void add_files_in(glow64_cache_key *key, const char *folder, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char *path = glow64_format("%s/%s", folder, names[i]);
        glow64_cache_key_add_files(key, path);
        free(path);
    }
}

// libdragon may be installed in a folder like /usr/local, so only its own parts are looked at.
static glow64_cache_key key_of(const glow64_kit *kit) {
    static const char *const libdragon[] = {"include/n64.mk", "mips64-elf", "bin/n64tool",      "bin/n64elfcompress",
                                            "bin/n64sym",     "bin/mkdfs",  "bin/ed64romconfig"};
    static const char *const toolchain[] = {COMPILER, "libexec/gcc/mips64-elf", "lib/gcc/mips64-elf", "mips64-elf"};
    static const char *const own[] = {"include", "src/rom", "src/draw", "src/runtime", "src/addblend"};
    bool together = strcmp(kit->toolchain, kit->libdragon) == 0;
    glow64_cache_key key = {0};
    add_files_in(&key, kit->libdragon, libdragon, COUNT_OF(libdragon));
    add_files_in(&key, kit->toolchain, toolchain, COUNT_OF(toolchain) - together);
    add_files_in(&key, kit->glow64, own, COUNT_OF(own));
    return key;
}

bool glow64_kit_open(glow64_kit *kit, glow64_error *error) {
    *kit = (glow64_kit){0};
    if (!glow64_libdragon_installed(error))
        return glow64_fail(error,
                           "a ROM needs libdragon, and %s. It is installed apart from glow64: "
                           "https://github.com/DragonMinded/libdragon/wiki/Installing-libdragon",
                           error->message);
    clean_environment();
    kit->libdragon = glow64_allocated(realpath(getenv("N64_INST"), NULL));
    kit->toolchain = glow64_allocated(realpath(toolchain_folder(), NULL));
    if (!(kit->glow64 = glow64_data_folder(".", error)) || !(kit->cache = glow64_cache_open(error))) return false;

    // The scenes of a test start side by side. One builds the kit while the others wait.
    glow64_cache_key key = key_of(kit);
    int lock = open(kit->cache, O_RDONLY | O_CLOEXEC);
    if (lock >= 0) flock(lock, LOCK_EX);
    kit->folder = glow64_cache_get(kit->cache, &key, ".kit", build_kit, kit, error);
    if (lock >= 0) close(lock);
    return kit->folder != NULL;
}

void glow64_kit_close(glow64_kit *kit) {
    free(kit->cache);
    free(kit->folder);
    free(kit->libdragon);
    free(kit->toolchain);
    free(kit->glow64);
}

bool glow64_kit_compiler(const glow64_kit *kit, glow64_language language, glow64_strings *command,
                         glow64_error *error) {
    static const char *const names[] = {[GLOW64_LANGUAGE_C] = "C",
                                        [GLOW64_LANGUAGE_CXX] = "CXX",
                                        [GLOW64_LANGUAGE_ASSEMBLY] = "AS",
                                        [GLOW64_LANGUAGE_MICROCODE] = "RSPAS"};
    char *path = glow64_format("%s/%s.flags", kit->folder, names[language]);
    glow64_bytes flags;
    bool read = glow64_read_file(path, 1 << 20, "a list of flags", &flags, error);
    free(path);
    if (!read) return false;
    glow64_strings_take(command, glow64_format("%s/" COMPILER, kit->toolchain));
    // The compiler runs in the user's folder, not in the kit's.
    for (const char *flag = (char *)flags.data; *flag; flag += strlen(flag) + 1) {
        bool in_kit = strncmp(flag, "-I", 2) == 0 && flag[2] != '/';
        glow64_strings_take(command,
                            in_kit ? glow64_format("-I%s/%s", kit->folder, flag + 2) : glow64_format("%s", flag));
    }
    free(flags.data);
    return true;
}
