// The RSP and the RDP, as the rest of the machine sees them.
#pragma once

#include "machine/units.h"

#include <glow64/rsp.h>

typedef struct {
    glow64_rsp *model;
    uint64_t cycles;        // the RCP's own clock
    uint64_t cycles_shown;  // of its work, up to the last picture
    uint64_t clock_cleared; // on the steady clock: when DP_CLOCK was
    bool busy;              // the RSP, its DMA or the RDP is working beside the CPU
} rsp_link;

enum { RSP_TURN = 1024 }; // the longest that an interrupt of a busy RCP takes to reach the CPU

// The RCP's clock is 62.5 MHz.
static inline uint64_t rcp_cycles_of(ticks time) { return time * 2 / 3; }
static inline ticks ticks_of_rcp_cycles(uint64_t cycles) { return (cycles * 3 + 1) / 2; }

// libdragon's queue, at the start of IMEM, reads each command by `lw a0, BUFFER(gp)`.
enum { QUEUE_LOOP_END = 0x100, QUEUE_OFFSET_REGISTER = 28 };
static inline bool reads_queued_command(uint32_t word, uint32_t pc) {
    return word >> 16 == 0x8F84 && pc < QUEUE_LOOP_END;
}

// rcp.c
bool glow64_rcp_create(machine *m);
// While it is busy, this comes before the CPU touches RDRAM, so that neither sees the other's future.
void glow64_rcp_run_until(machine *m, ticks time);
// The same, but stops early at an interrupt or a change of status. Returns the time reached, which is after m->now.
ticks glow64_rcp_run_until_news(machine *m, ticks time);
uint32_t glow64_rcp_read(machine *m, uint32_t address);
void glow64_rcp_write(machine *m, uint32_t address, uint32_t value);
// The RSP's work since the last call.
uint64_t glow64_rcp_take_cycles(machine *m);
