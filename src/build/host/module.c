#include "build/host/module.h"

#include "base/bits.h"
#include "io/text.h"
#include "process/child.h"

#include <dlfcn.h>
#include <link.h>
#include <stddef.h>
#include <stdlib.h>

// The parts of the C library that behave as the console's do, or that glow64_checks.h makes to.
static bool is_allowed(const char *name) {
    static const char allowed[] =
        " memcpy memmove memset memcmp memchr bcmp bzero strlen strnlen strcpy stpcpy strncpy strcat strncat strcmp"
        " strncmp strcasecmp strncasecmp strchr strrchr strstr strspn strcspn strpbrk strtok strtok_r strsep strtoll"
        " strtoull strtod strtof atof atoll abs labs llabs div bsearch ffs toupper tolower ctype_b_loc"
        " ctype_toupper_loc ctype_tolower_loc errno_location abort stack_chk_fail setjmp longjmp tls_get_addr"
        " printf vprintf fprintf vfprintf sprintf vsprintf snprintf vsnprintf sscanf vsscanf fscanf vfscanf puts fputs"
        " putchar putc fputc fwrite fflush perror stdout stderr fclose fgets fgetc getc ungetc feof ferror fseek ftell"
        " rewind clearerr setvbuf"
        // The maths functions whose results IEEE 754 fixes. The host's math.h replaces the other common ones.
        " sqrt fabs floor ceil trunc round lround llround rint lrint llrint nearbyint fmod remainder fmin fmax fdim"
        " copysign modf frexp ldexp scalbn ilogb logb nextafter signbit finite fpclassify isnan isinf ";
    // glibc has names like __isoc99_sscanf.
    name += strspn(name, "_");
    if (strncmp(name, "isoc", strlen("isoc")) == 0 && strchr(name, '_')) name = strchr(name, '_') + 1;
    char *word = glow64_format(" %s ", name);
    char *of_double = glow64_format(" %.*s ", (int)strlen(name) - glow64_ends_with(name, "f"), name);
    bool found = strstr(allowed, word) || strstr(strstr(allowed, " sqrt "), of_double);
    free(of_double);
    free(word);
    return found;
}

typedef enum { IMPORT_MISSING, IMPORT_DIFFERENT, IMPORT_FINE } import_verdict;

static import_verdict judge_import(void *module, const char *name) {
    if (dlsym(module, name)) return is_allowed(name) ? IMPORT_FINE : IMPORT_DIFFERENT;
    Dl_info found, host;
    void *address = dlsym(RTLD_DEFAULT, name);
    bool is_hosts = address && dladdr(address, &found) && dladdr((void *)glow64_host_run, &host) &&
                    found.dli_fbase == host.dli_fbase;
    return is_hosts ? IMPORT_FINE : IMPORT_MISSING;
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
        "which may give other results here than on a console. " GLOW64_RUNS_AS_ROM,
    };
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (*lists[i].message) return glow64_fail(error, "the program uses %s, %s", lists[i].message, reasons[i]);
    return true;
}

static int add_variables_size(struct dl_phdr_info *object, size_t unused __attribute__((unused)), void *user) {
    size_t *sizes = user; // the module's base, then the sum
    for (int i = 0; object->dlpi_addr == sizes[0] && i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_LOAD && !(object->dlpi_phdr[i].p_flags & PF_X))
            sizes[1] += object->dlpi_phdr[i].p_memsz;
    return 0;
}

static bool describe(void *module, const struct link_map *map, glow64_host_desc *desc, glow64_error *error) {
    const glow64_variable *const *variables = dlsym(module, "glow64_variables");
    size_t sizes[2] = {map->l_addr};
    dl_iterate_phdr(add_variables_size, sizes);
    desc->static_size = sizes[1];
    if (desc->static_size > GLOW64_RDRAM_8MIB)
        return glow64_fail(error, "the program's variables take %zu bytes, more than the console's 8 MiB", sizes[1]);
    if (!variables)
        return glow64_fail(
            error,
            "it was not compiled through glow64, which checks it: link glow64::program, or give its source files");
    desc->checked = true;
    desc->variables = variables[0];
    desc->variable_count = (size_t)(variables[1] - variables[0]);
    return true;
}

bool glow64_module_run(const char *path, glow64_host_desc desc, glow64_error *error) {
    char *with_slash = glow64_format("%s%s", strchr(path, '/') ? "" : "./", path); // or dlopen would search for it
    void *module = dlopen(with_slash, RTLD_LAZY | RTLD_LOCAL);
    free(with_slash);
    struct link_map *map;
    if (!module || dlinfo(module, RTLD_DI_LINKMAP, &map)) {
        const char *reason = dlerror(), *missing = strstr(reason, "undefined symbol");
        return glow64_fail(error, "cannot load the program: %s%s", missing ? missing : reason,
                           missing ? ". " GLOW64_ROM_ADVICE : "");
    }
    glow64_child_program(path, map->l_ld);
    if (!check_imports(module, map, error) || !describe(module, map, &desc, error)) return false;
    int (*entry)(void) = (int (*)(void))dlsym(module, "main");
    if (!entry) return glow64_fail(error, "the program has no main function");

    glow64_call_stack stack = {0};
    desc.failed_in = &stack;
    if (glow64_host_run(&desc, entry, error)) return true;
    char *line = glow64_child_line(stack.addresses, stack.count);
    if (line) glow64_fail(error, "%s: %s", line, error->message);
    free(line);
    return false;
}
