// The symbols of a ROM file: its own table, and the ELF that it was made from if that can be found.
#pragma once

#include "io/file.h"

#include <glow64/symbols.h>

typedef struct {
    glow64_symbols *symbols;
    glow64_bytes rom, elf;
    char *elf_path;
    char *answer; // addr2line's last
} glow64_rom_symbols;

// With no `elf_path`, looks for NAME.elf beside the ROM and in build/ there. `self` must stay where it is until it is
// closed, which it is to be even after a failure.
bool glow64_rom_symbols_open(glow64_rom_symbols *self, const char *rom_path, const char *elf_path, glow64_error *error);
void glow64_rom_symbols_close(glow64_rom_symbols *self);

// Adds a line to the message for each place in the stack, as far as there is room.
void glow64_add_backtrace(const char *rom_path, const char *elf_path, const glow64_call_stack *stack,
                          glow64_error *error);
