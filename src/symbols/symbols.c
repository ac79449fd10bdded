// Finds a ROM's tables, and answers from them and from its ELF.
#include "symbols/locate.h"
#include "symbols/table.h"

#include <stdlib.h>

enum { MOST_TABLES = 256, PACKED_SINCE = 3, NEWEST_VERSION = 5 };
enum { LAST_FUNCTION_SIZE = 0x1000 }; // a table does not say where its last function ends
enum { CALLS_TO_MATCH = 24, FEWEST_CALLS = 3, CALL_DISTANCE = 0x2000 };

struct glow64_symbols {
    glow64_symbols_desc desc;
    string_pool strings;
    symbol_table tables[MOST_TABLES]; // the program's, then those of its dynamic libraries
    size_t table_count;
    symbol_table from_elf; // the answers that `find_in_elf` has given
    size_t library;        // the one found last, and where it was
    uint32_t library_start;
};

static bool is_in_order(const symbol_table *table) {
    for (size_t i = 1; i < table->count; i++)
        if (table->items[i].address < table->items[i - 1].address) return false;
    return true;
}

// The program's table is in the ROM's archive and its libraries' are in its filesystem, and both have changed their
// layout over the years. So the tables are found by their first bytes. A library's addresses start from 0.
static bool read_tables(glow64_symbols *self, const rom_image *rom, glow64_error *error) {
    static const char magic[4] = {'S', 'Y', 'M', 'T'};
    const uint8_t *end = rom->bytes + rom->size, *last = end - sizeof(uint32_t);
    for (const uint8_t *at = rom->bytes; (at = memmem(at, last - at, magic, sizeof magic)); at += sizeof magic) {
        uint32_t version = load_be32(at + sizeof magic);
        if (version == 0 || version > NEWEST_VERSION || self->table_count == MOST_TABLES) continue;
        bool damaged = false;
        extent file = {.bytes = at, .size = end - at, .damaged = &damaged};
        symbol_table *table = &self->tables[self->table_count++];
        bool read = version >= PACKED_SINCE ? glow64_read_packed_symbols(file, table, &self->strings)
                                            : glow64_read_plain_symbols(file, table, &self->strings);
        if (!read || !is_in_order(table))
            return glow64_fail(error, "the symbol table at 0x%tx in the ROM is damaged or cut short", at - rom->bytes);
        if (!self->tables[0].count && table->count && table->items[table->count - 1].address >> 31) {
            free(self->tables[0].items);
            self->tables[0] = *table;
            *table = (symbol_table){0};
            self->table_count--;
        }
    }
    return true;
}

// A change to a program moves the functions after it, or the last of them at least.
static bool have_same_functions(const symbol_table *elf, const symbol_table *packed) {
    size_t found = 0;
    for (size_t i = 0; i < elf->count; i++) {
        size_t after = glow64_symbol_after(packed, elf->items[i].address);
        found += after && packed->items[after - 1].address == elf->items[i].address;
    }
    enum { LABELS_THAT_ARE_NO_CODE = 8 };
    return found && found + LABELS_THAT_ARE_NO_CODE >= elf->count;
}

static bool read_elf(glow64_symbols *self, const rom_image *rom, glow64_error *error) {
    bool damaged = false;
    extent file = {.bytes = self->desc.elf, .size = self->desc.elf_size, .damaged = &damaged};
    symbol_table functions = {0}, *program = &self->tables[0];
    bool read = glow64_read_elf_symbols(file, &functions, &self->strings);
    bool matches =
        read && (program->count ? have_same_functions(&functions, program) : glow64_elf_is_in_rom(file, rom));
    if (!matches) self->desc.elf = NULL;
    if (matches && !program->count)
        *program = functions;
    else
        free(functions.items);
    return read || glow64_fail(error, "the ELF is damaged, cut short or not for the Nintendo 64");
}

glow64_symbols *glow64_symbols_create(const glow64_symbols_desc *desc, glow64_error *error) {
    glow64_symbols *self = calloc(1, sizeof *self);
    if (!self) {
        glow64_fail(error, "out of memory for the ROM's symbols");
        return NULL;
    }
    self->desc = *desc;
    self->table_count = 1;
    rom_image rom;
    bool read = glow64_rom_open(&rom, desc->rom, desc->rom_size, error) && read_tables(self, &rom, error) &&
                (!desc->elf || read_elf(self, &rom, error));
    free(rom.copy);
    if (read) return self;
    glow64_symbols_destroy(self);
    return NULL;
}

void glow64_symbols_destroy(glow64_symbols *symbols) {
    if (!symbols) return;
    for (size_t i = 0; i < symbols->table_count; i++) free(symbols->tables[i].items);
    free(symbols->from_elf.items);
    glow64_string_pool_free(&symbols->strings);
    free(symbols);
}

bool glow64_symbols_are_empty(const glow64_symbols *symbols) { return symbols->tables[0].count == 0; }

// libdragon's trunk gives its files no prefix, so there its own folders and files tell. glow64 links some code of its
// own into a scene's ROM.
static bool is_library_file(const char *file) {
    static const char *const parts[] = {"libdragon/src/",
                                        "libdragon/include/",
                                        "mips64-elf/",
                                        "newlib",
                                        "/libgcc/",
                                        "src/t3d/",
                                        "src/rdpq/",
                                        "src/rspq/",
                                        "src/GL/",
                                        "glow64/src/draw/",
                                        "glow64/src/addblend/",
                                        "glow64/src/rom/",
                                        "glow64/scenes/stage.c"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strstr(file, parts[i])) return true;
    return false;
}

static glow64_place place_of(const symbol *known) {
    return (glow64_place){.function = known->function,
                          .file = known->file,
                          .line = known->line,
                          .in_library = !known->line || is_library_file(known->file)};
}

static bool may_hold(const symbol_table *table, uint32_t address) {
    return table->count && address >= table->items[0].address &&
           address <= (uint64_t)table->items[table->count - 1].address + LAST_FUNCTION_SIZE;
}

static const symbol_table *table_of(const glow64_symbols *self, uintptr_t address) {
    static const symbol_table empty;
    return address >> 32 < self->table_count ? &self->tables[address >> 32] : &empty;
}

glow64_place glow64_symbols_function(glow64_symbols *symbols, uintptr_t address) {
    const symbol_table *table = table_of(symbols, address);
    for (size_t i = may_hold(table, address) ? glow64_symbol_after(table, address) : 0; i > 0; i--)
        if (table->items[i - 1].starts_function) return place_of(&table->items[i - 1]);
    return (glow64_place){.function = "", .file = "", .in_library = true};
}

// The places that a table has for exactly this address.
static size_t places_in(const symbol_table *table, uint32_t address, glow64_place places[GLOW64_MAX_INLINED]) {
    size_t end = glow64_symbol_after(table, address), start = end;
    if (!end || table->items[end - 1].address != address || !table->items[end - 1].line) return 0;
    do start--;
    while (start && end - start < GLOW64_MAX_INLINED && table->items[start - 1].is_inlined);
    for (size_t i = start; i < end; i++) places[i - start] = place_of(&table->items[i]);
    return end - start;
}

static void ask_elf(glow64_symbols *self, uint32_t address) {
    symbol_table *answers = &self->from_elf;
    size_t at = glow64_symbol_after(answers, address);
    if (at && answers->items[at - 1].address == address) return;
    glow64_place places[GLOW64_MAX_INLINED] = {{.function = "", .file = ""}};
    size_t count = self->desc.find_in_elf(self->desc.user, address, places);
    for (size_t i = 0; i == 0 || i < count; i++, at++) {
        symbol answer = {.address = address,
                         .line = places[i].line,
                         .function = glow64_string_keep(&self->strings, places[i].function, SIZE_MAX),
                         .file = glow64_string_keep(&self->strings, places[i].file, SIZE_MAX),
                         .is_inlined = i + 1 < count};
        if (!glow64_symbol_add(answers, answer)) return;
        memmove(answers->items + at + 1, answers->items + at, (answers->count - 1 - at) * sizeof answer);
        answers->items[at] = answer;
    }
}

size_t glow64_symbols_find(glow64_symbols *symbols, uintptr_t address, glow64_place places[GLOW64_MAX_INLINED]) {
    size_t count = places_in(table_of(symbols, address), address, places);
    if (!count && address >> 32 == 0 && symbols->desc.elf && symbols->desc.find_in_elf) {
        ask_elf(symbols, address);
        count = places_in(&symbols->from_elf, address, places);
    }
    if (count) return count;
    places[0] = glow64_symbols_function(symbols, address);
    places[0].line = 0;
    return 1;
}

glow64_place glow64_symbols_blame(glow64_symbols *symbols, const glow64_call_stack *stack) {
    glow64_place places[GLOW64_MAX_INLINED] = {0};
    for (size_t depth = 0; depth < stack->count; depth++) {
        // A library's own function holds none of the game's code, which saves asking the ELF.
        glow64_place function = glow64_symbols_function(symbols, stack->addresses[depth]);
        if (function.line && function.in_library && !strstr(function.file, ".h")) continue;
        size_t count = glow64_symbols_find(symbols, stack->addresses[depth], places);
        for (size_t i = 0; i < count; i++)
            if (!places[i].in_library) return places[i];
    }
    glow64_symbols_find(symbols, stack->count ? stack->addresses[0] : UINTPTR_MAX, places);
    return places[0];
}

// A library is loaded at `start` if memory has calls where its table has them.
static bool is_loaded_at(const symbol_table *library, uint32_t start, code_reader code) {
    enum { SYSTEM_CALL = 0x0C, SYSTEM_CALL_CODE = 0x03FFFFC0 };
    size_t matched = 0;
    for (size_t i = 0; i < library->count; i += library->count / CALLS_TO_MATCH + 1) {
        while (i < library->count && library->items[i].starts_function) i++;
        if (i == library->count) break;
        uint32_t word = code.word_at(code.user, start + library->items[i].address);
        if (!is_call(word) && (word & ~SYSTEM_CALL_CODE) != SYSTEM_CALL) return false;
        matched++;
    }
    return matched >= FEWEST_CALLS;
}

static bool is_in_library(const symbol_table *library, uint32_t start, uint32_t pc, code_reader code) {
    return may_hold(library, pc - start) && is_loaded_at(library, start, code);
}

// The call nearest to `pc` must be one of its library's, and each of those gives a start to try.
static bool find_library(glow64_symbols *self, uint32_t pc, code_reader code) {
    uint32_t call = pc;
    for (uint32_t distance = 4; !is_call(code.word_at(code.user, call)); distance += 4) {
        if (distance > CALL_DISTANCE) return false;
        call = is_call(code.word_at(code.user, pc - distance)) ? pc - distance : pc + distance;
    }
    for (size_t number = 1; number < self->table_count; number++) {
        const symbol_table *library = &self->tables[number];
        for (size_t i = 0; i < library->count; i++) {
            if (!is_in_library(library, call - library->items[i].address, pc, code)) continue;
            self->library = number;
            self->library_start = call - library->items[i].address;
            return true;
        }
    }
    return false;
}

uintptr_t glow64_symbols_locate(glow64_symbols *symbols, uint32_t pc, code_reader code) {
    if (symbols->table_count == 1 || may_hold(&symbols->tables[0], pc)) return pc;
    bool found =
        (symbols->library && is_in_library(&symbols->tables[symbols->library], symbols->library_start, pc, code)) ||
        find_library(symbols, pc, code);
    return found ? (uintptr_t)symbols->library << 32 | (pc - symbols->library_start) : pc;
}
