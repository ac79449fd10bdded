// The serial interface, the PIF behind it, and the devices on the PIF's five channels: four ports and the cartridge.
#pragma once

#include "base/rom.h"
#include "machine/units.h"

#include <glow64/peripherals.h>

enum { PIF_RAM_SIZE = 64, CONTROLLER_PAK_SIZE = 32 << 10, RTC_BLOCK_SIZE = 8 };

typedef struct {
    bool is_plugged;
    glow64_pak_type pak;
    uint8_t pak_bytes[CONTROLLER_PAK_SIZE];
} controller_port;

typedef struct {
    bool is_fitted;
    uint8_t blocks[2][RTC_BLOCK_SIZE]; // its controls, and eight spare bytes
    int64_t seconds;                   // since 1970, at `since`
    ticks since;
} real_time_clock;

typedef struct {
    uint32_t dram_address;
    bool is_storing; // what keeps it busy is a store by the CPU, not a DMA
    uint8_t ram[PIF_RAM_SIZE];
    uint8_t request[PIF_RAM_SIZE]; // which every read runs again
    real_time_clock rtc;
    controller_port ports[GLOW64_PORTS];
} joybus;

// One command and its answer. `reply` starts as zeros, and has room for the longest.
typedef struct {
    const uint8_t *sent; // at least the command's number
    unsigned sent_size;
    uint8_t reply[PIF_RAM_SIZE];
} joybus_message;

enum { JOYBUS_IDENTIFY = 0x00, JOYBUS_RESET = 0xFF };

// pif.c: the serial interface's registers, and the CPU's own accesses to the PIF's memory.
uint32_t glow64_si_read(const machine *m, unsigned index);
void glow64_si_write(machine *m, unsigned index, uint32_t value);
uint32_t glow64_pif_read(machine *m, uint32_t address);
void glow64_pif_write(machine *m, uint32_t address, uint32_t value);

// Each device returns the length of its reply, or 0 if it gives none.
// controllers.c
bool glow64_controllers_plug(joybus *si, const rom_image *rom, const glow64_peripherals *wanted, glow64_error *error);
unsigned glow64_controller_answer(machine *m, unsigned port, joybus_message *message);
// eeprom.c
unsigned glow64_eeprom_answer(machine *m, joybus_message *message);
// real_time_clock.c
void glow64_rtc_fit(real_time_clock *rtc, const rom_image *rom);
unsigned glow64_rtc_answer(real_time_clock *rtc, ticks now, joybus_message *message);
