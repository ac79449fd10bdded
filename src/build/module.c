#include "build/module.h"

#include "base/bits.h"
#include "io/text.h"
#include "process/child.h"

#include <dlfcn.h>
#include <link.h>
#include <stddef.h>
#include <stdlib.h>

typedef enum { IMPORT_MISSING, IMPORT_INEXACT, IMPORT_UNREPEATABLE, IMPORT_FINE } import_verdict;

// The maths functions whose results IEEE 754 fixes. The host's math.h replaces the other common ones.
static bool is_exact_maths(const char *name) {
    static const char *const exact[] = {"sqrt",      "fabs",      "floor",    "ceil",         "trunc",  "round",
                                        "lround",    "llround",   "rint",     "lrint",        "llrint", "nearbyint",
                                        "fmod",      "remainder", "fmin",     "fmax",         "fdim",   "copysign",
                                        "modf",      "frexp",     "ldexp",    "scalbn",       "ilogb",  "logb",
                                        "nextafter", "__signbit", "__finite", "__fpclassify", "finite"};
    for (size_t i = 0; i < COUNT_OF(exact); i++) {
        size_t length = strlen(exact[i]);
        if (strncmp(name, exact[i], length) == 0 && (!name[length] || strcmp(name + length, "f") == 0)) return true;
    }
    return false;
}

static bool is_unrepeatable(const char *name) {
    static const char *const names[] = {"time",    "clock",   "gettimeofday", "clock_gettime", "random",
                                        "drand48", "lrand48", "mrand48",      "rand_r",        "getentropy"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0) return true;
    return false;
}

static import_verdict judge_import(void *module, const char *name) {
    void *in_library = dlsym(module, name);
    if (!in_library) return dlsym(RTLD_DEFAULT, name) ? IMPORT_FINE : IMPORT_MISSING;
    Dl_info library;
    if (dladdr(in_library, &library) && strstr(library.dli_fname, "/libm.so") && !is_exact_maths(name))
        return IMPORT_INEXACT;
    return is_unrepeatable(name) ? IMPORT_UNREPEATABLE : IMPORT_FINE;
}

// The loader has turned these entries of the dynamic section into addresses.
static const void *dynamic_table(const struct link_map *map, Elf64_Sxword tag) {
    for (const Elf64_Dyn *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag) return (const char *)map->l_ld + (ptrdiff_t)(entry->d_un.d_ptr - (uintptr_t)map->l_ld);
    return NULL;
}

static bool check_imports(void *module, const struct link_map *map, glow64_error *error) {
    const Elf64_Sym *symbols = dynamic_table(map, DT_SYMTAB);
    const char *names = dynamic_table(map, DT_STRTAB);
    // The second word of either hash table bounds the imports: GNU's leaves them out, at the start of the symbols.
    const uint32_t *hash = dynamic_table(map, DT_GNU_HASH);
    if (!hash) hash = dynamic_table(map, DT_HASH);
    glow64_error lists[IMPORT_FINE] = {0};
    for (uint32_t i = 1; i < hash[1]; i++) {
        if (symbols[i].st_shndx != SHN_UNDEF || ELF64_ST_BIND(symbols[i].st_info) != STB_GLOBAL) continue;
        const char *name = names + symbols[i].st_name;
        import_verdict verdict = judge_import(module, name);
        if (verdict == IMPORT_FINE) continue;
        const char *before = lists[verdict].message;
        if (strlen(before) < sizeof lists->message / 2)
            glow64_fail(&lists[verdict], "%s%s%s", before, *before ? ", " : "", name);
    }
    static const char *const reasons[IMPORT_FINE] = {
        "which neither its files nor the host define. " GLOW64_ROM_ADVICE,
        "which would round differently here than on a console. Include <math.h> and keep to the functions that "
        "docs/writing-a-scene.md lists, or build the ROM and render that instead",
        "which would give other values here than on a console. Use get_ticks() and rand(), or build the ROM and "
        "render that instead",
    };
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (*lists[i].message) return glow64_fail(error, "the program uses %s, %s", lists[i].message, reasons[i]);
    return true;
}

glow64_main *glow64_module_load(const char *path, glow64_error *error) {
    char *with_slash = glow64_format("%s%s", strchr(path, '/') ? "" : "./", path); // or dlopen would search for it
    void *module = dlopen(with_slash, RTLD_LAZY | RTLD_LOCAL);
    free(with_slash);
    struct link_map *map;
    if (!module || dlinfo(module, RTLD_DI_LINKMAP, &map)) {
        const char *reason = dlerror(), *missing = strstr(reason, "undefined symbol");
        glow64_fail(error, "cannot load the program: %s%s", missing ? missing : reason,
                    missing ? ". " GLOW64_ROM_ADVICE : "");
        return NULL;
    }
    glow64_child_program(path, map->l_ld);
    if (!check_imports(module, map, error)) return NULL;
    glow64_main *entry = (glow64_main *)dlsym(module, "main");
    if (!entry) glow64_fail(error, "the program has no main function");
    return entry;
}
