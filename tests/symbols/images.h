// Writes small symbol tables and ELFs, for the tests and as seeds for the fuzzer.
#pragma once

#include "base/bits.h"

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    uint8_t bytes[0x1000];
    size_t size;
} image;

static inline void put(image *to, uint64_t value, unsigned size) {
    while (size--) to->bytes[to->size++] = value >> 8 * size;
}

static inline void put_bytes(image *to, const void *from, size_t size) {
    memcpy(to->bytes + to->size, from, size);
    to->size += size;
}

typedef struct {
    const char *function, *file;
    uint32_t address;
    uint16_t line;
    bool starts_function, is_inlined;
} written_symbol;

// Version 1 or 2.
static inline image plain_table(unsigned version, const written_symbol *symbols, size_t count) {
    enum { HEADER_SIZE = 32 };
    image table = {0}, strings = {0};
    size_t records = HEADER_SIZE + 4 * count, names = records + (version == 1 ? 12 : 16) * count;
    put_bytes(&table, "SYMT", 4);
    const size_t header[] = {version, HEADER_SIZE, count, records, count, names, 0};
    for (size_t i = 0; i < COUNT_OF(header); i++) put(&table, header[i], 4);
    for (size_t i = 0; i < count; i++)
        put(&table, symbols[i].address | symbols[i].starts_function | symbols[i].is_inlined << 1, 4);
    for (const written_symbol *next = symbols; next < symbols + count; next++) {
        uint64_t function = strings.size, function_length = strlen(next->function);
        uint64_t file = function + function_length, file_length = strlen(next->file);
        put_bytes(&strings, next->function, function_length);
        put_bytes(&strings, next->file, file_length);
        if (version == 1) {
            put(&table, function << 48 | function_length << 32 | file << 16 | file_length, 8);
        } else {
            put(&table, function << 32 | file, 8);
            put(&table, function_length << 16 | file_length, 4);
        }
        put(&table, (uint32_t)next->line << 16, 4);
    }
    store_be32(table.bytes + HEADER_SIZE - 4, strings.size);
    put_bytes(&table, strings.bytes, strings.size);
    return table;
}

// Letters have codes of six bits, and these of seven.
static const char long_characters[] = "./_:";
enum { FIRST_LONG_CODE = 124 };

static inline void put_bits(image *to, size_t *at, uint32_t value, unsigned count) {
    for (; count--; ++*at) to->bytes[*at / 8] |= (value >> count & 1) << (7 - *at % 8);
    to->size = (*at + 7) / 8;
}

static inline image packed_names(const char *const *names, size_t count) {
    image block = {0};
    size_t at = 0;
    for (int i = 0, shared_before = 0; i < (int)count; i++) {
        int shared = 0;
        while (i && names[i][shared] == names[i - 1][shared]) shared++;
        unsigned folded = shared >= shared_before ? 2 * (shared - shared_before) : 2 * (shared_before - shared) - 1;
        put_bits(&block, &at, folded + 1, 2 * (31 - __builtin_clz(folded + 1)) + 1);
        shared_before = shared;
        for (const char *c = names[i] + shared; *c; c++) {
            const char *rare = strchr(long_characters, *c);
            put_bits(&block, &at, rare ? FIRST_LONG_CODE + (rare - long_characters) : *c - 'a' + 1, rare ? 7 : 6);
        }
        put_bits(&block, &at, 0, 6);
    }
    return block;
}

// Version 3, 4 or 5, with one chunk of symbols from `address`:
//
//   +0x00        function 1 starts, on line 10
//   +0x10        a call three lines on in file 1, inlined; then its caller, in the next function and two lines on
//   +0x18-0x40   six calls, each a line further
//   +0x60        the function before starts, ten lines on
static inline image packed_table(unsigned version, uint32_t address) {
    static const char *const files[] = {"src/game.c", "src/game.h"}, *const functions[] = {"draw", "draw_all", "main"};
    static const uint8_t chunk[] = {0x00, 0x70, 0x02, 0x14, 0xAC, 0x02, 0x06, 0x60, 0x02, 0x04, 0x22, 0x02, 0x22,
                                    0x02, 0x22, 0x02, 0x22, 0x02, 0x22, 0x02, 0x22, 0x02, 0x77, 0x01, 0x14, 0x01};
    // The same, as Shrinkler compresses it.
    static const uint8_t shrunk[] = {0xFF, 0xC7, 0xFF, 0x38, 0xAC, 0xFA, 0x48, 0xDE, 0xC0, 0x69,
                                     0x65, 0x04, 0x45, 0x53, 0x84, 0x28, 0xB2, 0x67, 0xA0};
    enum { CHUNK_INDEX, FILE_INDEX, FUNCTION_INDEX, CODE, FILES, FUNCTIONS, CHUNKS, PARTS };
    image parts[PARTS] = {[FILE_INDEX].size = 8, [FUNCTION_INDEX].size = 8};
    put(&parts[CHUNK_INDEX], (uint64_t)address << 32, 8);
    put(&parts[CODE], 7 << 8, 2);
    for (unsigned code = 0; code < 64; code++)
        put(&parts[CODE], code > 26 ? 0 : (code ? 'a' + code - 1 : 0) << 8 | 6, 2);
    put(&parts[CODE], (uint64_t)FIRST_LONG_CODE << 32 | strlen(long_characters), 6);
    put_bytes(&parts[CODE], long_characters, strlen(long_characters));
    parts[FILES] = packed_names(files, COUNT_OF(files));
    parts[FUNCTIONS] = packed_names(functions, COUNT_OF(functions));
    put_bytes(&parts[CHUNKS], version == 5 ? shrunk : chunk, version == 5 ? sizeof shrunk : sizeof chunk);
    if (version < 5) put(&parts[CHUNKS], version == 3 ? 0x00 : 0x1800, version == 3 ? 1 : 2);

    enum { HEADER_SIZE = 80, SYMBOLS = 10 };
    image table = {0};
    put_bytes(&table, "SYMT", 4);
    put(&table, version, 4);
    put(&table, (uint64_t)SYMBOLS << 32 | 1, 8);
    for (size_t i = 0, offset = HEADER_SIZE; i < PARTS; offset += parts[i++].size) put(&table, offset, 4);
    if (version == 5) put(&table, 0, 4);
    const size_t counts[] = {COUNT_OF(files), COUNT_OF(functions), 1, 1};
    for (size_t i = 0; i < COUNT_OF(counts); i++) put(&table, counts[i], 4);
    for (size_t i = CODE; i < PARTS; i++) put(&table, parts[i].size, 4);
    table.size = HEADER_SIZE;
    for (size_t i = 0; i < PARTS; i++) put_bytes(&table, parts[i].bytes, parts[i].size);
    return table;
}

// An ELF of 32 bits whose code is `code`, with "first" at `address` and "second" 0x60 bytes on.
static inline image small_elf(const char *code, uint32_t address) {
    static const char names[] = "\0first\0second";
    enum { SECTIONS = 4, SYMBOLS_AT = sizeof(Elf32_Ehdr) + SECTIONS * sizeof(Elf32_Shdr) };
    enum { NAMES_AT = SYMBOLS_AT + 2 * sizeof(Elf32_Sym), CODE_AT = NAMES_AT + sizeof names };
    image elf = {.bytes = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, ELFDATA2MSB}, .size = sizeof(Elf32_Ehdr)};
    store_be16(elf.bytes + offsetof(Elf32_Ehdr, e_machine), EM_MIPS);
    store_be32(elf.bytes + offsetof(Elf32_Ehdr, e_shoff), sizeof(Elf32_Ehdr));
    store_be16(elf.bytes + offsetof(Elf32_Ehdr, e_shentsize), sizeof(Elf32_Shdr));
    store_be16(elf.bytes + offsetof(Elf32_Ehdr, e_shnum), SECTIONS);
    const Elf32_Shdr sections[SECTIONS] = {
        [1] = {.sh_type = SHT_PROGBITS, .sh_flags = SHF_EXECINSTR, .sh_offset = CODE_AT, .sh_size = strlen(code)},
        [2] = {.sh_type = SHT_SYMTAB, .sh_offset = SYMBOLS_AT, .sh_size = NAMES_AT - SYMBOLS_AT, .sh_link = 3},
        [3] = {.sh_type = SHT_STRTAB, .sh_offset = NAMES_AT, .sh_size = sizeof names}};
    uint32_t words[sizeof sections / 4];
    memcpy(words, sections, sizeof words);
    for (size_t i = 0; i < COUNT_OF(words); i++) put(&elf, words[i], 4);
    for (int i = 1; i >= 0; i--) {
        put(&elf, (uint64_t)(1 + 6 * i) << 32 | (address + 0x60 * i), 8);
        put(&elf, ELF32_ST_INFO(STB_LOCAL, STT_FUNC) << 24 | 1, 8);
    }
    put_bytes(&elf, names, sizeof names);
    put_bytes(&elf, code, strlen(code));
    return elf;
}
