// The bus, and the devices on it that have no model of their own. Their registers go by index.
#pragma once

#include "machine/devices/cartridge/cartridge.h"
#include "machine/devices/joybus/joybus.h"

typedef enum { MI_SP = 1, MI_SI = 2, MI_AI = 4, MI_VI = 8, MI_PI = 16, MI_DP = 32 } mi_interrupt;

enum { SPAN_BUFFER_WORDS = 128 };
typedef struct {
    uint32_t mode;
    bool intercepts; // uncached accesses to RDRAM take the long way, through glow64_mi_load and glow64_mi_store
    uint32_t span_test[3], span_buffer[SPAN_BUFFER_WORDS];
} mips_interface;

typedef struct {
    uint32_t lengths[2], queued, dac_rate, control;
} audio_interface;

// boot.c
bool glow64_boot(machine *m, const uint8_t *rom, size_t size);
void glow64_devices_free(machine *m);

// bus.c: everything outside RDRAM, by physical address.
bool glow64_bus_read(machine *m, uint32_t address, uint32_t *value);
bool glow64_bus_write(machine *m, uint32_t address, uint32_t value);

// mips_interface.c
void glow64_mi_reset(machine *m);
void glow64_mi_set(machine *m, mi_interrupt line, bool raised);
uint32_t glow64_mi_read(const machine *m, unsigned index);
void glow64_mi_write(machine *m, unsigned index, uint32_t value);
// Each returns false if the access is an ordinary one, which is then the caller's to make. A store is given the
// whole register.
bool glow64_mi_load(machine *m, uint32_t address, unsigned size, uint64_t *value);
bool glow64_mi_store(machine *m, uint32_t address, unsigned size, uint64_t value);

// audio.c
uint32_t glow64_ai_read(const machine *m, unsigned index);
void glow64_ai_write(machine *m, unsigned index, uint32_t value);
void glow64_ai_event(machine *m);
