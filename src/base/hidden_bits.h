// What a write by anything but the RDP leaves in the hidden bits: each word's lowest bit, twice.
#pragma once

#include <glow64/rdram.h>

#include <string.h>

// Big-endian, so each word's lowest bit is bit 8.
typedef uint16_t eight_words __attribute__((vector_size(16)));
typedef uint8_t eight_hidden_bits __attribute__((vector_size(8)));

static inline eight_words load_eight_words(const void *from) {
    eight_words words;
    memcpy(&words, from, sizeof words);
    return words;
}

// The address must be even.
static inline void write_eight_words(glow64_rdram rdram, size_t address, eight_words words) {
    const eight_hidden_bits hidden = __builtin_convertvector((words >> 8 & 1) * 3, eight_hidden_bits);
    memcpy(rdram.bytes + address, &words, sizeof words);
    memcpy(rdram.hidden + address / 2, &hidden, sizeof hidden);
}
