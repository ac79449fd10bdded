// The two clocks.
//
// `m->now` counts the CPU's work. On the console clock that is also the time. The steady clock keeps a time of its own,
// which work does not move: see steady.c. Everything that a ROM can tell the time by, and every event, goes by
// clock_now.
#pragma once

#include "machine/units.h"

typedef struct {
    bool is_steady;
    ticks time; // on the steady clock
} machine_clock;

// The time, for the instruction at m->cpu.pc that reads COUNT.
ticks glow64_clock_read(machine *m);
// Follows a write of STATUS that enables or disables interrupts, and every `eret`.
void glow64_clock_note_status(machine *m);
