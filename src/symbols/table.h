// The one form into which every kind of symbol table is read.
#pragma once

#include "base/rom.h"

#include <glow64/symbols.h>

typedef struct {
    uint32_t address, line;
    const char *function, *file;
    bool starts_function; // otherwise it is a call
    bool is_inlined;      // the next symbol has the same address, and is the place that this one was inlined into
} symbol;

// In order of address.
typedef struct {
    symbol *items;
    size_t count, capacity;
} symbol_table;

typedef struct string_chunk string_chunk;
typedef struct {
    string_chunk *newest;
    size_t total;
} string_pool;

enum { LONGEST_NAME = 511 };

// table.c. Both fail when memory runs out, or when a damaged file asks for more than any program has.
bool glow64_symbol_add(symbol_table *table, symbol added);
const char *glow64_string_keep(string_pool *pool, const void *text, size_t length);
void glow64_string_pool_free(string_pool *pool);
// The index of the first symbol past `address`.
size_t glow64_symbol_after(const symbol_table *table, uint32_t address);

// A part of a file. Whatever lies outside it reads as zero, and marks the file as damaged.
typedef struct {
    const uint8_t *bytes;
    size_t size;
    bool *damaged;
} extent;

extent glow64_extent_part(extent whole, uint64_t offset, uint64_t size);
// A big-endian number of 1 to 8 bytes.
uint64_t glow64_extent_number(extent from, uint64_t offset, unsigned size);

// Each reader adds to an empty table, and returns false if the file is damaged.
// plain.c and packed.c read libdragon's SYMT: its versions 1 and 2, and 3 to 5.
bool glow64_read_plain_symbols(extent file, symbol_table *table, string_pool *strings);
bool glow64_read_packed_symbols(extent file, symbol_table *table, string_pool *strings);
// elf.c reads the functions, and tells whether the ELF's code stands in the ROM as it is.
bool glow64_read_elf_symbols(extent file, symbol_table *table, string_pool *strings);
bool glow64_elf_is_in_rom(extent file, const rom_image *rom);
