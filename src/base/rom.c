#include "base/rom.h"

#include "base/bits.h"

#include <glow64/console.h>

#include <stdlib.h>

// A ROM starts with 80 37 12 40, of which the last three are bus timings that a few change. Files hold it as it is
// (.z64), with the bytes of each pair swapped (.v64), or with those of each word reversed (.n64). Returns what to XOR
// an offset with to undo that, or -1.
static int byte_swap_of(const uint8_t *start) {
    static const int swaps[] = {0, 1, 3};
    for (size_t i = 0; i < COUNT_OF(swaps); i++)
        if (start[swaps[i]] == 0x80 && (start[1 ^ swaps[i]] & 0xCF) == 0x07) return swaps[i];
    return -1;
}

bool glow64_is_rom(const void *start, size_t size) { return size >= 4 && byte_swap_of(start) >= 0; }

bool glow64_rom_open(rom_image *rom, const void *file, size_t size, glow64_error *error) {
    *rom = (rom_image){.bytes = file, .size = size};
    if (!glow64_is_rom(file, size)) return glow64_fail(error, "not a Nintendo 64 ROM: it lacks the header of one");
    if (size < ROM_LOADER_END)
        return glow64_fail(error, "the ROM is cut short: it has %zu bytes, and its header and loader take %d", size,
                           ROM_LOADER_END);
    if (size > GLOW64_ROM_SIZE_LIMIT)
        return glow64_fail(error, "the ROM has %zu bytes, and the limit is %d MiB", size, GLOW64_ROM_SIZE_LIMIT >> 20);
    size_t swap = byte_swap_of(file);
    if (!swap) return true;
    rom->copy = malloc(size);
    if (!rom->copy) return glow64_fail(error, "out of memory for the ROM");
    for (size_t i = 0; i < size; i++) rom->copy[i] = (i ^ swap) < size ? rom->bytes[i ^ swap] : 0;
    rom->bytes = rom->copy;
    return true;
}
