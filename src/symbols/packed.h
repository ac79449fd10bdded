// The parts of libdragon's compressed table: packed.c reads the symbols, names.c their names, and shrinkler.c undoes
// the compression that version 5 adds.
#pragma once

#include "symbols/table.h"

// Reads each byte from its highest bit.
typedef struct {
    extent from;
    uint64_t at; // in bits
} bit_reader;

// Looks ahead by at most 16 bits, which may reach past the end.
static inline uint32_t peek_bits(const bit_reader *reader, unsigned count) {
    uint32_t window = 0;
    for (uint64_t i = reader->at / 8; i < reader->at / 8 + 3; i++)
        window = window << 8 | (i < reader->from.size ? reader->from.bytes[i] : 0);
    return window >> (24 - reader->at % 8 - count) & ((1U << count) - 1);
}

static inline uint32_t take_bits(bit_reader *reader, unsigned count) {
    uint32_t value = peek_bits(reader, count);
    reader->at += count;
    *reader->from.damaged |= reader->at > 8 * reader->from.size;
    return value;
}

// Differences are stored as 0, -1, 1, -2 and so on.
static inline uint32_t unfold_sign(uint32_t folded) { return folded >> 1 ^ -(folded & 1); }

static inline uint64_t word_at(extent from, uint64_t index) { return glow64_extent_number(from, 4 * index, 4); }

// An index has two words for each piece: its first address or name, and its offset.
enum { INDEX_ENTRY_SIZE = 8 };

typedef struct {
    const char **items; // the caller frees it
    size_t count;
} name_list;

// Reads as many names as `names->count` says.
bool glow64_read_names(name_list *names, extent index, extent blocks, extent code, string_pool *strings);

enum { CHUNK_LIMIT = 1024 }; // twice what libdragon writes
extent glow64_unshrink(extent from, uint8_t to[CHUNK_LIMIT]);
