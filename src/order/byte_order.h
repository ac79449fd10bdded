// Moves words of 1, 2 or 4 bytes between the program's memory, where they are native, and the console's byte order.
// Sizes are in bytes, and whole words.
#pragma once

#include <glow64/rdram.h>

bool glow64_words_differ(const uint8_t *native, const uint8_t *big_endian, size_t size, unsigned word);

// Works in either direction, in place, and on words of 8 bytes too.
void glow64_words_swap(uint8_t *to, const uint8_t *from, size_t size, unsigned word);

// Stores the words that differ as the CPU would, resetting their hidden bits and no others.
void glow64_words_store_changed(glow64_rdram *rdram, uint32_t address, const uint8_t *native, size_t size,
                                unsigned word);
