// For the machine: finds which dynamic library, if any, the code at an address belongs to.
#pragma once

#include "base/bits.h"

#include <glow64/symbols.h>

// `jal`, `jalr`, and the branches that link.
static inline bool is_call(uint32_t word) {
    uint32_t opcode = word >> 26;
    return opcode == 3 || (opcode == 0 && (word & 0x3F) == 9) || (opcode == 1 && bit_field(word, 18, 3) == 4);
}

typedef struct {
    uint32_t (*word_at)(const void *user, uint32_t address); // 0 where there is no memory
    const void *user;
} code_reader;

// The address by which the symbols know the instruction that is now at `pc`.
uintptr_t glow64_symbols_locate(glow64_symbols *symbols, uint32_t pc, code_reader code);
