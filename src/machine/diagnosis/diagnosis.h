// Watches for a ROM's end, or its crash, and knows where in the program it is.
#pragma once

#include "machine/cpu/cpu.h"
#include "machine/units.h"

#include <glow64/rsp.h>
#include <glow64/symbols.h>

// What it takes to walk a stack.
typedef struct {
    uint32_t pc, ra, sp, fp;
} stack_top;

// How a function that is about to make the call at `call` has laid out its part of the stack.
typedef struct {
    uint32_t call, call_word;
    uint32_t size;                // 0 if it was not found
    int32_t ra_at, fp_at, epc_at; // where it saved the low word of each, or -1
    bool has_frame_pointer;       // it moves `sp` further, and keeps the frame in `fp`
} frame_layout;

// How a function that is interrupted at `pc` would return.
typedef struct {
    uint32_t pc, words[2]; // the instructions there
    bool by_ra;            // which still holds the return address
    uint32_t size;         // of the stack that it would give back, if so
} way_out;

// The address by which the symbols know an instruction, which is slow to find in a dynamic library.
typedef struct {
    uint32_t pc, code_loads; // it holds until the ROM next loads code
    uintptr_t address;
} located_code;

enum { KNOWN_FRAMES = 1024 };

typedef struct origins origins;

typedef enum { RSP_HEALTHY, RSP_FAILED_ASSERTION, RSP_HUNG, RSP_IDLE } rsp_verdict;

typedef struct {
    ticks shown_at, printed_at;
    ticks idle_at, parked_at; // when the CPU was last seen waiting, and last seen jumping to itself
    uint32_t idle_pc;
    bool was_stuck;

    unsigned fault_depth; // how many `eret`s it takes to return from `fault`, or 0
    struct {
        cpu_exception exception;
        stack_top top;
        uint32_t address;
        const char *fpu_complaint;
        ticks abandoned_at; // when its handler went on to other code, or 0
    } fault;

    rsp_verdict rsp;     // if the halt that the CPU has just forced turns out to be a crash
    uint32_t rsp_detail; // the assertion's code, or else the RSP's address
    bool rsp_crashed;

    char line[256]; // being printed
    size_t line_length;
    char complaint[512]; // that libdragon printed as it gave up
    unsigned complaint_lines_left;
    glow64_call_stack gave_up_at;

    glow64_symbols *symbols; // the ROM's own; NULL until they are needed, or if they are damaged
    bool has_read_symbols;
    frame_layout frames[KNOWN_FRAMES];
    way_out ways_out[KNOWN_FRAMES];
    located_code located[KNOWN_FRAMES];
    uint32_t code_loads; // counts operations on the instruction cache, without which new code cannot run
    origins *origins;    // only for a playback that wants its callers
} diagnosis;

// crash.c
void glow64_diagnose_exception(machine *m, cpu_exception exception, uint32_t vector);
void glow64_diagnose_return(machine *m);
void glow64_diagnose_rcp_write(machine *m, glow64_rsp_register index, uint32_t value);
// The ROM prints, by whichever channel.
void glow64_rom_prints(machine *m, const char *text, size_t length);
// Fails if the ROM has given up, so that its crash screen is never taken for a picture.
void glow64_diagnose_giving_up(machine *m);
// The same, once it is clear that the ROM will say no more.
void glow64_diagnose_stop(machine *m);

// Fails if a ROM that has fallen silent did so because it called abort, or because a thread crashed.
void glow64_diagnose_silence(machine *m);

// ending.c
void glow64_diagnose_progress(machine *m);
// The ROM asks the emulator to exit.
void glow64_rom_exits(machine *m);
// Follows a run that has failed: adds a likely cause to its message, and the stack to its ending.
void glow64_diagnose_failure(machine *m);

// backtrace.c. None of these changes what the ROM can see.
// The instruction at the CPU's `pc`, and the calls that led to it.
glow64_call_stack glow64_backtrace(machine *m);
stack_top glow64_stack_top(const machine *m);
glow64_call_stack glow64_backtrace_from(machine *m, stack_top top);
// The address by which the symbols know the code that is now at `pc`.
uintptr_t glow64_symbol_address(machine *m, uint32_t pc);
bool glow64_stack_has_function(machine *m, const glow64_call_stack *stack, const char *name);

// origins.c. The last three functions are the RSP's `watches`, `step` and `feed_rdp`.
origins *glow64_origins_create(void);
void glow64_origins_note_store(machine *m, uint32_t address, unsigned size); // by the CPU, round its cache
void glow64_origins_note_rcp_write(machine *m, glow64_rsp_register index, uint32_t value);
void glow64_origins_note_fetch(origins *self, uint32_t address);
// Of a recent misaligned DMA by the RSP; empty without origins.
glow64_call_stack glow64_origin_of_transfer(const machine *m, uint32_t address);
bool glow64_origins_watch(uint32_t word, uint32_t pc);
void glow64_origins_step(void *user, const glow64_rsp_step *step);
bool glow64_origins_feed(void *user, const uint64_t *words, size_t count);

// rom_text.c
typedef struct {
    char text[256];
} rom_text;

static inline char printable(char c) { return (uint8_t)c >= ' ' && c != '\x7F' ? c : ' '; }

rom_text glow64_rom_string(const machine *m, uint32_t address);
// What the ROM's vprintf would make of a format and a va_list.
rom_text glow64_rom_format(const machine *m, uint32_t format, uint32_t arguments);
