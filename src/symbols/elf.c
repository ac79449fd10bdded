// The functions of a big-endian MIPS ELF, of 32 or 64 bits. Its lines are left to the caller's `find_in_elf`.
#include "symbols/table.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#define FIELD_OF(type, from, member) glow64_extent_number(from, offsetof(type, member), sizeof((type *)NULL)->member)
// A member of one of the structures of <elf.h>, at the width that `file` has.
#define FIELD(file, type, from, member)                                                                                \
    (is_wide(file) ? FIELD_OF(Elf64_##type, from, member) : FIELD_OF(Elf32_##type, from, member))

static bool is_wide(extent file) { return glow64_extent_number(file, EI_CLASS, 1) == ELFCLASS64; }

static extent section_header(extent file, uint64_t index) {
    uint64_t size = FIELD(file, Ehdr, file, e_shentsize);
    return glow64_extent_part(file, FIELD(file, Ehdr, file, e_shoff) + index * size, size);
}

static extent contents(extent file, extent header) {
    return glow64_extent_part(file, FIELD(file, Shdr, header, sh_offset), FIELD(file, Shdr, header, sh_size));
}

static bool holds_code(extent file, uint64_t index) {
    if (index >= FIELD(file, Ehdr, file, e_shnum)) return false;
    extent header = section_header(file, index);
    return FIELD(file, Shdr, header, sh_flags) & SHF_EXECINSTR && FIELD(file, Shdr, header, sh_type) == SHT_PROGBITS;
}

static bool read_functions(extent file, extent header, symbol_table *table, string_pool *strings) {
    extent entries = contents(file, header);
    extent names = contents(file, section_header(file, FIELD(file, Shdr, header, sh_link)));
    size_t size = is_wide(file) ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
    for (size_t at = 0; at + size <= entries.size && !*file.damaged; at += size) {
        extent entry = glow64_extent_part(entries, at, size);
        // Routines in assembly often have no type.
        unsigned info = FIELD(file, Sym, entry, st_info);
        bool is_routine = ELF32_ST_TYPE(info) == STT_FUNC || info == ELF32_ST_INFO(STB_GLOBAL, STT_NOTYPE);
        if (!is_routine || !holds_code(file, FIELD(file, Sym, entry, st_shndx))) continue;
        uint64_t start = FIELD(file, Sym, entry, st_name);
        extent name = glow64_extent_part(names, start, names.size - start);
        symbol added = {.address = FIELD(file, Sym, entry, st_value),
                        .function = glow64_string_keep(strings, name.bytes, name.size),
                        .file = "",
                        .starts_function = true};
        if (!glow64_symbol_add(table, added)) return false;
    }
    return true;
}

// Names that share an address have a fixed order, whatever the C library's qsort does.
static int by_address(const void *left, const void *right) {
    const symbol *a = left, *b = right;
    if (a->address != b->address) return a->address < b->address ? -1 : 1;
    return strcmp(a->function, b->function);
}

bool glow64_read_elf_symbols(extent file, symbol_table *table, string_pool *strings) {
    if (file.size < SELFMAG || memcmp(file.bytes, ELFMAG, SELFMAG) != 0 ||
        FIELD(file, Ehdr, file, e_machine) != EM_MIPS)
        return false;
    for (uint64_t i = 0; i < FIELD(file, Ehdr, file, e_shnum); i++) {
        extent header = section_header(file, i);
        if (FIELD(file, Shdr, header, sh_type) != SHT_SYMTAB) continue;
        if (!read_functions(file, header, table, strings)) return false;
        break;
    }
    if (table->count) qsort(table->items, table->count, sizeof *table->items, by_address);
    return !*file.damaged;
}

bool glow64_elf_is_in_rom(extent file, const rom_image *rom) {
    extent largest = {0};
    for (uint64_t i = 0; i < FIELD(file, Ehdr, file, e_shnum); i++) {
        if (!holds_code(file, i)) continue;
        extent code = contents(file, section_header(file, i));
        if (code.size > largest.size) largest = code;
    }
    return largest.size && memmem(rom->bytes, rom->size, largest.bytes, largest.size);
}
