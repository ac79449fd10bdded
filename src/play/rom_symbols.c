#include "play/rom_symbols.h"

#include "base/bits.h"
#include "io/text.h"
#include "process/tool.h"

#include <glow64/console.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ELF_SIZE_LIMIT = 1 << 30 };

// Any addr2line reads a MIPS ELF. It gives two lines for each place: the function, then FILE:LINE.
static size_t find_in_elf(void *user, uint32_t address, glow64_place places[GLOW64_MAX_INLINED]) {
    glow64_rom_symbols *self = user;
    char program[] = "addr2line", flags[] = "-Cfie", number[24];
    // Only a 64-bit ELF keeps the address's sign extension, and addr2line drops it for the others.
    snprintf(number, sizeof number, "0x%jx", (uintmax_t)(int32_t)address);
    glow64_tool_result result;
    bool ran = glow64_tool_run((char *[]){program, flags, self->elf_path, number, NULL}, NULL, &result, NULL);
    free(self->answer);
    char *rest = self->answer = glow64_format("%s", ran && result.succeeded ? (char *)result.output.data : "");
    glow64_tool_result_free(&result);
    for (size_t count = 0;; count++) {
        char *function = strsep(&rest, "\n"), *file = strsep(&rest, "\n"), *colon = file ? strrchr(file, ':') : NULL;
        if (!colon || count == GLOW64_MAX_INLINED) return count;
        *colon = '\0';
        places[count] = (glow64_place){.function = function, .file = file, .line = strtoul(colon + 1, NULL, 10)};
    }
}

static char *find_elf(const char *rom_path) {
    static const char *const folders[] = {"", "build/"};
    char *stem = glow64_stem(rom_path), *path = NULL;
    for (size_t i = 0; i < COUNT_OF(folders) && !path; i++) {
        path = glow64_format("%.*s%s%s.elf", (int)(glow64_file_name(rom_path) - rom_path), rom_path, folders[i], stem);
        if (access(path, R_OK) == 0) break;
        free(path);
        path = NULL;
    }
    free(stem);
    return path;
}

bool glow64_rom_symbols_open(glow64_rom_symbols *self, const char *rom_path, const char *elf_path,
                             glow64_error *error) {
    *self = (glow64_rom_symbols){.elf_path = elf_path ? glow64_format("%s", elf_path) : find_elf(rom_path)};
    if (!glow64_read_file(rom_path, GLOW64_ROM_SIZE_LIMIT, "a ROM", &self->rom, error)) return false;
    glow64_symbols_desc desc = {
        .rom = self->rom.data, .rom_size = self->rom.size, .find_in_elf = find_in_elf, .user = self};
    if (self->elf_path && glow64_read_file(self->elf_path, ELF_SIZE_LIMIT, "an ELF", &self->elf, error)) {
        desc.elf = self->elf.data;
        desc.elf_size = self->elf.size;
        self->symbols = glow64_symbols_create(&desc, error);
    }
    if (self->symbols || elf_path) return self->symbols;
    // An ELF that nobody asked for is not worth failing over.
    desc.elf = NULL;
    self->symbols = glow64_symbols_create(&desc, error);
    return self->symbols;
}

void glow64_rom_symbols_close(glow64_rom_symbols *self) {
    glow64_symbols_destroy(self->symbols);
    free(self->rom.data);
    free(self->elf.data);
    free(self->elf_path);
    free(self->answer);
}

// The functions through which libdragon reports a failure say nothing about its cause.
static size_t first_of_interest(glow64_symbols *symbols, const glow64_call_stack *stack) {
    static const char *const reporters[] = {"debug_assert_func_f", "debug_assert_func", "__assert_func", "__rsp_crash",
                                            "__rsp_check_assert",  "__cxa_throw",       "abort"};
    size_t first = 0;
    for (size_t depth = 0; depth + 1 < stack->count; depth++)
        for (size_t i = 0; i < COUNT_OF(reporters); i++)
            if (strcmp(glow64_symbols_function(symbols, stack->addresses[depth]).function, reporters[i]) == 0)
                first = depth + 1;
    return first;
}

static char *describe(const glow64_place *place, uintptr_t address) {
    const char *file = place->in_library ? glow64_file_name(place->file) : place->file;
    if (strstr(file, "inthandler.")) return glow64_format("libdragon's interrupt handler"); // whose labels would puzzle
    if (place->line) return glow64_format("%s (%s:%u)", place->function, file, place->line);
    if (!place->in_library) return glow64_format("%s (%s) at 0x%08x", place->function, file, (uint32_t)address);
    return glow64_format("%s%s0x%08x", place->function, *place->function ? " at " : "", (uint32_t)address);
}

// A scene's main is wrapped, and may have been inlined into that.
static bool is_main(const char *function) {
    return strcmp(function, "main") == 0 || strcmp(function, "__wrap_main") == 0;
}

static void add_lines(glow64_symbols *symbols, const glow64_call_stack *stack, glow64_error *error) {
    const char *word = "in";
    for (size_t depth = first_of_interest(symbols, stack); depth < stack->count; depth++) {
        glow64_place places[GLOW64_MAX_INLINED];
        size_t count = glow64_symbols_find(symbols, stack->addresses[depth], places);
        for (size_t i = 0; i < count; i++, word = "from") {
            char *line = describe(&places[i], stack->addresses[depth]);
            bool fits = strlen(error->message) + strlen(line) + sizeof "\n  from " < sizeof error->message;
            if (fits) glow64_fail(error, "%s\n  %s %s", error->message, word, line);
            free(line);
            if (!fits || is_main(places[i].function)) return;
        }
    }
}

void glow64_add_backtrace(const char *rom_path, const char *elf_path, const glow64_call_stack *stack,
                          glow64_error *error) {
    glow64_rom_symbols files;
    glow64_error why;
    if (!glow64_rom_symbols_open(&files, rom_path, elf_path, &why))
        glow64_fail(error, "%s. There is no backtrace: %s", error->message, why.message);
    else if (stack->count > 1 || *glow64_symbols_function(files.symbols, stack->addresses[0]).function)
        add_lines(files.symbols, stack, error);
    glow64_rom_symbols_close(&files);
}
