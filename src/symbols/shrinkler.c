// Shrinkler's format: LZ77, with every bit coded arithmetically by odds that adapt to what has come before.
#include "symbols/packed.h"

enum { HALF = 0x8000, ADAPTATION = 4, LONGEST_NUMBER = 16, END_OFFSET = 2 };

typedef uint16_t odds; // that the next bit is 1, in 0.16

typedef struct {
    odds longer[LONGEST_NUMBER], digits[LONGEST_NUMBER];
} number_odds;

typedef struct {
    bit_reader input;
    uint32_t range, value;
    // The first two depend on whether the output has an even or an odd length.
    odds is_copy[2], bytes[2][256], same_offset;
    number_odds offset, length;
} decoder;

// The odds are stored less HALF, so that a zeroed decoder starts from even ones.
static bool decode_bit(decoder *self, odds *stored) {
    for (; self->range < HALF; self->range *= 2, self->input.at++)
        self->value = self->value << 1 | peek_bits(&self->input, 1);
    uint32_t one = *stored ^ HALF, split = self->range * one >> 16;
    bool bit = self->value < split;
    self->value -= bit ? 0 : split;
    self->range = bit ? split : self->range - split;
    *stored = (one - (one >> ADAPTATION) + (bit ? UINT16_MAX >> ADAPTATION : 0)) ^ HALF;
    return bit;
}

// From 2 up: the count of its digits in unary, then those below the leading 1.
static uint32_t decode_number(decoder *self, number_odds *known) {
    unsigned digits = 1;
    while (digits < LONGEST_NUMBER && decode_bit(self, &known->longer[digits - 1])) digits++;
    uint32_t number = 1;
    while (digits--) number = number << 1 | decode_bit(self, &known->digits[digits]);
    return number;
}

static uint8_t decode_byte(decoder *self, odds tree[256]) {
    unsigned node = 1;
    while (node < 256) node = node << 1 | decode_bit(self, &tree[node]);
    return node;
}

extent glow64_unshrink(extent from, uint8_t to[CHUNK_LIMIT]) {
    decoder self = {.input.from = from, .range = 1};
    size_t size = 0, offset = 0;
    for (bool copied = false; size < CHUNK_LIMIT;) {
        if (!size || !decode_bit(&self, &self.is_copy[size % 2])) {
            to[size] = decode_byte(&self, self.bytes[size % 2]);
            size++;
            copied = false;
            continue;
        }
        if (copied || !decode_bit(&self, &self.same_offset)) {
            offset = decode_number(&self, &self.offset) - END_OFFSET;
            if (!offset) return (extent){.bytes = to, .size = size, .damaged = from.damaged};
        }
        size_t end = size + decode_number(&self, &self.length);
        if (!offset || offset > size || end > CHUNK_LIMIT) break;
        for (; size < end; size++) to[size] = to[size - offset];
        copied = true;
    }
    *from.damaged = true;
    return glow64_extent_part(from, 0, 0);
}
