// A ROM file's bytes in the console's order, and the layout of its start.
#pragma once

#include <glow64/error.h>

#include <stddef.h>
#include <stdint.h>

// The header is followed by the ROM's own loader, IPL3, and that by its program.
enum { ROM_ENTRY_POINT = 8, ROM_HEADER_SIZE = 0x40, ROM_LOADER_END = 0x1000 };

typedef struct {
    const uint8_t *bytes;
    size_t size;
    uint8_t *copy; // of a file that was in another order; the caller frees it
} rom_image;

// Borrows `file`. Fails if it is no ROM, too short to boot or too large.
bool glow64_rom_open(rom_image *rom, const void *file, size_t size, glow64_error *error);
