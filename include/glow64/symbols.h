// Turns the addresses of a ROM's code into functions and source lines.
//
//   glow64_symbols *symbols = glow64_symbols_create(&(glow64_symbols_desc){.rom = rom, .rom_size = size}, &error);
//   glow64_place place = glow64_symbols_blame(symbols, &hazard->stack);
//   if (place.line) printf("%s:%u, in %s\n", place.file, place.line, place.function);
//
// libdragon packs a table into each ROM, with every function and the line of every call, and one more for each of its
// dynamic libraries. The ELF adds the lines of other instructions, and serves for a ROM that has no table.
//
// An address is as the machine reports it in a glow64_call_stack. A dynamic library can be loaded anywhere, so there
// the upper 32 bits number the library and the lower 32 count from its start. It can thus be looked up after the run,
// in any symbols that were made from the same ROM.
#pragma once

#include <glow64/error.h>
#include <glow64/hazard.h>

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct glow64_symbols glow64_symbols;

// The strings are "" where they are unknown, never NULL, and last as long as the symbols.
typedef struct {
    const char *function;
    const char *file; // with its folders, as the compiler was given it
    uint32_t line;    // 0 if unknown
    bool in_library;  // it is libdragon's, tiny3d's or the toolchain's, or unknown; not the game's own
} glow64_place;

enum { GLOW64_MAX_INLINED = 8 };

typedef struct {
    const void *rom; // in any of the three byte orders; it must outlive the symbols
    size_t rom_size;
    // The ELF that the ROM was made from, or NULL; it must outlive the symbols. One from another build is ignored.
    const void *elf;
    size_t elf_size;
    // Reads that ELF's debugging information; may be NULL. Gives the places of an instruction as glow64_symbols_find
    // does, and their count. The strings need only last until the next call.
    size_t (*find_in_elf)(void *user, uint32_t address, glow64_place places[GLOW64_MAX_INLINED]);
    void *user;
} glow64_symbols_desc;

// A ROM without symbols gives an empty set. Fails, naming the cause, if the table or the ELF is damaged.
glow64_symbols *glow64_symbols_create(const glow64_symbols_desc *desc, glow64_error *error);
void glow64_symbols_destroy(glow64_symbols *symbols);
bool glow64_symbols_are_empty(const glow64_symbols *symbols);

// The function whose code holds `address`, with the line that it starts on. This is quick, and sees no inlining.
glow64_place glow64_symbols_function(glow64_symbols *symbols, uintptr_t address);

// The place of an instruction, then of each call through which it was inlined. Returns how many, which is at least 1.
size_t glow64_symbols_find(glow64_symbols *symbols, uintptr_t address, glow64_place places[GLOW64_MAX_INLINED]);

// The innermost place of a stack that is in the game's own code; failing that, the innermost.
glow64_place glow64_symbols_blame(glow64_symbols *symbols, const glow64_call_stack *stack);

#ifdef __cplusplus
}
#endif
