// Names are numbered, sorted and kept in blocks of bits: how much each shares with the one before, and then the rest
// of it in a canonical Huffman code.
#include "symbols/packed.h"

#include <stdlib.h>

// The code starts with its longest length, a spare byte, and the character and length for each value of six bits.
// Then come the first code of each longer length; the index of each one's first character, and of the end; and those
// characters.
enum { SHORT_BITS = 6, SHORT_CODES = 2, LONG_CODES = SHORT_CODES + (2 << SHORT_BITS), MOST_BITS = 16 };

static uint32_t take_exp_golomb(bit_reader *reader) {
    unsigned zeros = 0;
    while (zeros < MOST_BITS && !take_bits(reader, 1)) zeros++;
    return (1U << zeros) - 1 + take_bits(reader, zeros);
}

static char take_character(bit_reader *reader, extent code) {
    uint32_t entry = glow64_extent_number(code, SHORT_CODES + 2 * peek_bits(reader, SHORT_BITS), 2);
    unsigned length = entry & 0xFF, longest = glow64_extent_number(code, 0, 1);
    if (length >= 1 && length <= SHORT_BITS) {
        take_bits(reader, length);
        return (char)(entry >> 8);
    }
    for (length = SHORT_BITS + 1; length <= longest && length <= MOST_BITS; length++) {
        uint64_t lengths = longest - SHORT_BITS, row = length - SHORT_BITS - 1;
        uint64_t indices = LONG_CODES + 2 * lengths, characters = indices + 2 * (lengths + 1);
        uint64_t first = glow64_extent_number(code, indices + 2 * row, 2);
        uint64_t end = glow64_extent_number(code, indices + 2 * (row + 1), 2);
        uint32_t rank = peek_bits(reader, length) - (uint32_t)glow64_extent_number(code, LONG_CODES + 2 * row, 2);
        if (first + rank >= end) continue;
        take_bits(reader, length);
        return (char)glow64_extent_number(code, characters + first + rank, 1);
    }
    *code.damaged = true;
    return '\0';
}

bool glow64_read_names(name_list *names, extent index, extent blocks, extent code, string_pool *strings) {
    enum { SHORTEST_NAME_BITS = 2 };
    if (names->count > 8 * blocks.size / SHORTEST_NAME_BITS) return false;
    names->items = calloc(names->count + 1, sizeof *names->items);
    if (!names->items) return false;
    char name[LONGEST_NAME + 1] = "";
    bit_reader reader = {.from = blocks};
    uint32_t shared = 0;
    for (size_t i = 0, block = 0; i < names->count && !*index.damaged; i++) {
        if (block < index.size / INDEX_ENTRY_SIZE && word_at(index, 2 * block) == i) {
            reader.at = 8 * word_at(index, 2 * block++ + 1);
            shared = 0;
        }
        shared += unfold_sign(take_exp_golomb(&reader));
        if (shared > LONGEST_NAME) return false;
        size_t length = shared;
        for (char next; (next = take_character(&reader, code)) && !*index.damaged;)
            if (length < LONGEST_NAME) name[length++] = next;
        if (!(names->items[i] = glow64_string_keep(strings, name, length))) return false;
    }
    return !*index.damaged;
}
