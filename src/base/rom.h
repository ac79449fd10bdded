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

// A header whose game code is "ED" says what the ROM wants in each port, and in the cartridge: the save chip in the
// upper four bits, and a real-time clock in the lowest. Any other header wishes for nothing, which is 0.
enum { ROM_WISH_PORTS = 0x34, ROM_GAME_CODE = 0x3C, ROM_WISH_CARTRIDGE = 0x3F };

static inline unsigned rom_wish(const rom_image *rom, unsigned offset) {
    return rom->bytes[ROM_GAME_CODE] == 'E' && rom->bytes[ROM_GAME_CODE + 1] == 'D' ? rom->bytes[offset] : 0;
}

// Borrows `file`. Fails if it is no ROM, too short to boot or too large.
bool glow64_rom_open(rom_image *rom, const void *file, size_t size, glow64_error *error);
