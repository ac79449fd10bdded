// Watches for a ROM's end, or its crash.
#pragma once

#include "machine/cpu/cpu.h"
#include "machine/units.h"

#include <glow64/hazard.h>
#include <glow64/rsp.h>

typedef struct {
    ticks shown_at, printed_at;
    ticks idle_at, parked_at; // when the CPU was last seen waiting, and last seen jumping to itself
    uint32_t idle_pc;
    bool was_stuck;
    unsigned fault_depth; // how many `eret`s it takes to return from `fault`, or 0
    char fault[256];
    char rsp_suspicion[96]; // what is wrong, if the halt that the CPU has just forced turns out to be a crash
    bool rsp_crashed;
    char line[256]; // being printed
    size_t line_length;
    char complaint[768]; // that libdragon printed as it gave up
    unsigned complaint_lines_left;
} diagnosis;

void glow64_diagnose_exception(machine *m, cpu_exception exception, uint32_t vector);
void glow64_diagnose_return(machine *m);
// The ROM prints, by whichever channel, or asks the emulator to exit.
void glow64_rom_prints(machine *m, const char *text, size_t length);
void glow64_rom_exits(machine *m);
// The instruction at the CPU's `pc`, and the calls that led to it. It takes microseconds, and changes nothing.
glow64_call_stack glow64_backtrace(machine *m);
// The address by which the symbols know the code that is now at `pc`.
uintptr_t glow64_symbol_address(machine *m, uint32_t pc);
void glow64_diagnose_rcp_write(machine *m, glow64_rsp_register index, uint32_t value);
// Fails if the ROM has given up, so that its crash screen is never taken for a picture.
void glow64_diagnose_giving_up(machine *m);
void glow64_diagnose_progress(machine *m);
// Adds a likely cause to the message of a run that has failed.
void glow64_diagnose_failure(machine *m);
