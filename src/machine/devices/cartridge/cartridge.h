// The peripheral interface, and the cartridge on its bus: the ROM, a save chip, and an ISViewer to print through.
#pragma once

#include "base/rom.h"
#include "machine/units.h"

#include <glow64/peripherals.h>

enum { ISVIEWER_SIZE = 0x10000, FLASH_PAGE_SIZE = 128 };

typedef enum { FLASH_READ, FLASH_STATUS, FLASH_IDENTITY, FLASH_LOAD_PAGE } flash_mode;

typedef struct {
    glow64_save_type type;
    uint32_t size;
    uint8_t bytes[GLOW64_SAVE_SIZE_LIMIT];
    struct {
        flash_mode mode;
        uint8_t status;
        uint32_t erase_start, erase_size; // chosen, and waiting for the command to go ahead
        uint8_t page[FLASH_PAGE_SIZE];
    } flash;
} save_chip;

typedef struct {
    rom_image rom;
    bool overrun; // something was read past the end of the file
    uint32_t registers[16];
    bool failed;      // a register was written while the bus was busy
    ticks store_ends; // the CPU's last store, whose value is `latch` until then
    uint32_t latch;
    uint32_t echoed_address; // of the ISViewer's word that was written last, until the next read
    uint8_t isviewer[ISVIEWER_SIZE];
    save_chip save;
} cartridge;

// peripheral_interface.c: its registers, and the CPU's own accesses to the bus.
void glow64_pi_reset(cartridge *pi);
uint32_t glow64_pi_read(const machine *m, unsigned index);
void glow64_pi_write(machine *m, unsigned index, uint32_t value);
uint32_t glow64_pi_load(machine *m, uint32_t address);
void glow64_pi_store(machine *m, uint32_t address, uint32_t value);

// cartridge.c: what answers at an address. A read returns false if nothing does.
bool glow64_cartridge_read(cartridge *pi, uint32_t address, uint8_t *to, uint32_t size);
void glow64_cartridge_write(machine *m, uint32_t address, const uint8_t *from, uint32_t size);
bool glow64_is_isviewer(uint32_t address);

// saves.c
bool glow64_save_insert(save_chip *save, const rom_image *rom, const glow64_peripherals *wanted, glow64_error *error);
// SRAM and FlashRAM, by the offset from the start of their part of the bus.
bool glow64_save_read(const save_chip *save, uint32_t offset, uint8_t *to, uint32_t size);
void glow64_save_write(save_chip *save, uint32_t offset, const uint8_t *from, uint32_t size);
