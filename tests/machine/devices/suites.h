#pragma once

#include "machine/cartridge.h"

#define PI_REGISTERS UINT32_C(0xA4600000)
#define PI_STATUS (PI_REGISTERS + 16)
enum { TARGET = SCRATCH & 0xFFFFFF };

// Emits a transfer on the cartridge's bus, and the wait for its end.
void pi_dma(uint32_t rdram_address, uint32_t cartridge_address, uint32_t size, bool to_rdram);
// Gives the ROM a header that asks for a save chip or a clock, by the code that flash cartridges know.
void ask_for(uint8_t code);

// Runs what has been emitted to its end, and gives the bytes at SCRATCH.
typedef struct {
    uint8_t bytes[192];
} scratch;
scratch scratch_after(glow64_console_desc desc);

int run_boot_tests(void);
int run_bus_tests(void);
int run_joybus_tests(void);
int run_save_tests(void);
