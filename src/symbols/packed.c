// Versions 3 to 5 of libdragon's table, which is compressed in pieces that a console can unpack one at a time.
// Symbols come in chunks of bytes, each as its differences from the one before.
#include "symbols/packed.h"

#include <stdlib.h>

enum { INLINED_APART_SINCE = 4, SHRUNK_SINCE = 5 }; // versions

// The header has these words, and then the sizes. Version 5 has one more word between them.
enum {
    VERSION = 1,
    SYMBOL_COUNT,
    CHUNK_COUNT,
    CHUNK_INDEX,
    FILE_INDEX,
    FUNCTION_INDEX,
    CODE,
    FILES,
    FUNCTIONS,
    CHUNKS
};
enum { FILE_COUNT, FUNCTION_COUNT, FILE_BLOCKS, FUNCTION_BLOCKS, CODE_SIZE, FILES_SIZE, FUNCTIONS_SIZE, CHUNKS_SIZE };

// A symbol's first byte. Numbers follow for those of the file, function, line and address that need one.
enum { NEW_FILE = 0x80, NEW_FUNCTION = 0x40, NEW_LINE = 0x20, STARTS_FUNCTION = 0x10, INLINED = 0x08, LONG_STEP = 7 };

typedef struct {
    uint32_t version;
    name_list files, functions;
    symbol_table *table;
} unpacking;

typedef struct {
    uint32_t file, function, line;
} numbered_place;

static uint64_t size_word(extent file, unsigned index) {
    return word_at(file, CHUNKS + 1 + (word_at(file, VERSION) >= SHRUNK_SINCE) + index);
}

static extent section(extent file, unsigned offset_word, uint64_t size) {
    return glow64_extent_part(file, word_at(file, offset_word), size);
}

static uint32_t take_varint(bit_reader *reader) {
    uint32_t value = 0, byte = 0x80;
    for (unsigned shift = 0; byte & 0x80 && shift < 32; shift += 7) {
        byte = take_bits(reader, 8);
        value |= (byte & 0x7F) << shift;
    }
    return value;
}

// Until version 5, a chunk ends with a mark and perhaps a byte of padding.
static bool is_at_end(const unpacking *self, const bit_reader *reader) {
    uint32_t next = peek_bits(reader, 8);
    bool is_mark = self->version < SHRUNK_SINCE && (next == 0 || next == (STARTS_FUNCTION | INLINED));
    return reader->at / 8 + (is_mark ? 2 : 0) >= reader->from.size;
}

static bool read_chunk(const unpacking *self, extent chunk, uint32_t address) {
    numbered_place previous[2] = {0};
    bit_reader reader = {.from = chunk};
    take_varint(&reader); // how far into a function the chunk starts
    while (!is_at_end(self, &reader)) {
        uint32_t flags = take_bits(&reader, 8), step = flags & LONG_STEP;
        numbered_place *place = &previous[flags & INLINED && self->version >= INLINED_APART_SINCE];
        if (flags & NEW_FILE) place->file += unfold_sign(take_varint(&reader));
        if (flags & NEW_FUNCTION) place->function += unfold_sign(take_varint(&reader));
        if (flags & NEW_LINE) place->line += unfold_sign(take_varint(&reader));
        if (step == LONG_STEP) step += take_varint(&reader);
        address += 4 * step;
        if (place->file >= self->files.count || place->function >= self->functions.count) return false;
        symbol added = {.address = address,
                        .line = place->line,
                        .function = self->functions.items[place->function],
                        .file = self->files.items[place->file],
                        .starts_function = flags & STARTS_FUNCTION,
                        .is_inlined = flags & INLINED};
        if (!glow64_symbol_add(self->table, added)) return false;
    }
    return true;
}

static bool read_chunks(const unpacking *self, extent file) {
    uint64_t count = word_at(file, CHUNK_COUNT);
    extent index = section(file, CHUNK_INDEX, INDEX_ENTRY_SIZE * count);
    extent chunks = section(file, CHUNKS, size_word(file, CHUNKS_SIZE));
    for (uint64_t i = 0; i < count && !*file.damaged; i++) {
        uint64_t start = word_at(index, 2 * i + 1), end = i + 1 < count ? word_at(index, 2 * i + 3) : chunks.size;
        extent chunk = glow64_extent_part(chunks, start, end - start);
        uint8_t unshrunk[CHUNK_LIMIT];
        if (self->version >= SHRUNK_SINCE) chunk = glow64_unshrink(chunk, unshrunk);
        if (!read_chunk(self, chunk, word_at(index, 2 * i))) return false;
    }
    return !*file.damaged;
}

bool glow64_read_packed_symbols(extent file, symbol_table *table, string_pool *strings) {
    unpacking self = {.version = word_at(file, VERSION),
                      .files.count = size_word(file, FILE_COUNT),
                      .functions.count = size_word(file, FUNCTION_COUNT),
                      .table = table};
    extent code = section(file, CODE, size_word(file, CODE_SIZE));
    extent file_index = section(file, FILE_INDEX, INDEX_ENTRY_SIZE * size_word(file, FILE_BLOCKS));
    extent function_index = section(file, FUNCTION_INDEX, INDEX_ENTRY_SIZE * size_word(file, FUNCTION_BLOCKS));
    extent files = section(file, FILES, size_word(file, FILES_SIZE));
    extent functions = section(file, FUNCTIONS, size_word(file, FUNCTIONS_SIZE));
    bool read = glow64_read_names(&self.files, file_index, files, code, strings) &&
                glow64_read_names(&self.functions, function_index, functions, code, strings) &&
                read_chunks(&self, file);
    free(self.files.items);
    free(self.functions.items);
    return read;
}
