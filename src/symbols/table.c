#include "symbols/table.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SYMBOLS = 1 << 21, MOST_STRING_BYTES = 128 << 20 };

struct string_chunk {
    string_chunk *older;
    size_t used;
    char text[1 << 16];
};

bool glow64_symbol_add(symbol_table *table, symbol added) {
    if (!added.function || !added.file || table->count == MOST_SYMBOLS) return false;
    if (table->count == table->capacity) {
        size_t capacity = table->capacity ? 2 * table->capacity : 256;
        symbol *items = realloc(table->items, capacity * sizeof *items);
        if (!items) return false;
        table->items = items;
        table->capacity = capacity;
    }
    table->items[table->count++] = added;
    return true;
}

size_t glow64_symbol_after(const symbol_table *table, uint32_t address) {
    size_t low = 0, high = table->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (table->items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Names go to terminals, so control characters are replaced. "??" is how the toolchain writes an unknown one.
const char *glow64_string_keep(string_pool *pool, const void *text, size_t length) {
    length = length ? strnlen(text, length < LONGEST_NAME ? length : LONGEST_NAME) : 0;
    if (length == 0 || (length == 2 && memcmp(text, "??", 2) == 0)) return "";
    string_chunk *chunk = pool->newest;
    if (!chunk || chunk->used + length >= sizeof chunk->text) {
        chunk = pool->total < MOST_STRING_BYTES ? malloc(sizeof *chunk) : NULL;
        if (!chunk) return NULL;
        chunk->older = pool->newest;
        chunk->used = 0;
        pool->newest = chunk;
        pool->total += sizeof *chunk;
    }
    char *kept = memcpy(chunk->text + chunk->used, text, length);
    for (size_t i = 0; i < length; i++)
        if ((uint8_t)kept[i] < ' ') kept[i] = '?';
    kept[length] = '\0';
    chunk->used += length + 1;
    return kept;
}

void glow64_string_pool_free(string_pool *pool) {
    while (pool->newest) {
        string_chunk *older = pool->newest->older;
        free(pool->newest);
        pool->newest = older;
    }
}

extent glow64_extent_part(extent whole, uint64_t offset, uint64_t size) {
    bool inside = offset <= whole.size && size <= whole.size - offset;
    *whole.damaged |= !inside;
    return (extent){.bytes = whole.bytes + (inside ? offset : 0), .size = inside ? size : 0, .damaged = whole.damaged};
}

uint64_t glow64_extent_number(extent from, uint64_t offset, unsigned size) {
    extent part = glow64_extent_part(from, offset, size);
    uint64_t value = 0;
    for (size_t i = 0; i < part.size; i++) value = value << 8 | part.bytes[i];
    return value;
}
