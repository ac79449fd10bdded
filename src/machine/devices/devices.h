// The bus, and the devices on it that have no model of their own.
#pragma once

#include "machine/units.h"

typedef enum { MI_SP = 1, MI_SI = 2, MI_AI = 4, MI_VI = 8, MI_PI = 16, MI_DP = 32 } mi_interrupt;

typedef struct {
    bool intercepts; // uncached accesses to RDRAM go through glow64_mi_load and glow64_mi_store
} mips_interface;

typedef struct {
    uint32_t lengths[2], queued, dac_rate;
} audio_interface;

enum { ISVIEWER_SIZE = 0x10000 };
typedef struct {
    const uint8_t *rom;
    size_t size;
    unsigned byte_swap; // what to XOR an offset with, to undo the file's byte order
    bool overrun;       // something was read past the end of the file
    uint32_t registers[16];
    uint8_t isviewer[ISVIEWER_SIZE];
} cartridge;

enum { PIF_RAM_SIZE = 64 };
typedef struct {
    uint32_t dram_address;
    uint8_t ram[PIF_RAM_SIZE];
    uint8_t request[PIF_RAM_SIZE]; // which every read runs again
} joybus;

// boot.c
bool glow64_boot(machine *m, const uint8_t *rom, size_t size);

void glow64_devices_free(machine *m);

// bus.c: everything outside RDRAM, by physical address.
bool glow64_bus_read(machine *m, uint32_t address, uint32_t *value);
bool glow64_bus_write(machine *m, uint32_t address, uint32_t value);
void glow64_mi_set(machine *m, mi_interrupt line, bool raised);

// audio.c, cartridge.c and joybus.c. Registers go by their index.
uint32_t glow64_ai_read(const machine *m, unsigned index);
void glow64_ai_write(machine *m, unsigned index, uint32_t value);
void glow64_ai_event(machine *m);
uint32_t glow64_pi_read(const machine *m, unsigned index);
void glow64_pi_write(machine *m, unsigned index, uint32_t value);
void glow64_cartridge_copy(const cartridge *pi, uint32_t address, uint8_t *to, size_t size);
uint32_t glow64_cartridge_read(cartridge *pi, uint32_t address);
void glow64_cartridge_write(machine *m, uint32_t address, uint32_t value);
uint32_t glow64_si_read(const machine *m, unsigned index);
void glow64_si_write(machine *m, unsigned index, uint32_t value);
void glow64_pif_write(machine *m, unsigned offset, uint32_t value);
