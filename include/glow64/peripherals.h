// What is plugged into the console that runs a ROM (console.h). All zero is four controllers, with the accessories,
// the save chip and the real-time clock that the ROM's header asks for, all of them empty.
#pragma once

#include <glow64/playback.h>

typedef enum {
    GLOW64_SAVE_FROM_HEADER,
    GLOW64_SAVE_NONE,
    GLOW64_SAVE_EEPROM_4K,
    GLOW64_SAVE_EEPROM_16K,
    GLOW64_SAVE_SRAM_256K,
    GLOW64_SAVE_SRAM_768K, // in three banks
    GLOW64_SAVE_SRAM_1M,
    GLOW64_SAVE_FLASHRAM,
} glow64_save_type;

typedef enum {
    GLOW64_PAK_FROM_HEADER,
    GLOW64_PAK_NONE,
    GLOW64_PAK_CONTROLLER, // 32 KiB, formatted
    GLOW64_PAK_RUMBLE,
} glow64_pak_type;

// What a save holds at the start. The machine works on a copy, and never writes here.
typedef struct {
    const void *bytes; // NULL for an empty one
    size_t size;
} glow64_save_data;

enum { GLOW64_SAVE_SIZE_LIMIT = 128 << 10 };

typedef struct {
    unsigned controllers; // how many are plugged in, from the first port on; 0 leaves it to the header
    struct {
        glow64_pak_type type;
        glow64_save_data data; // which makes it a Controller Pak
    } paks[GLOW64_PORTS];
    glow64_save_type save_type;
    glow64_save_data save;
} glow64_peripherals;
