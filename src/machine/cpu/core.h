// What the rest of the machine asks of the CPU.
//
//   interpreter.c runs blocks (blocks.c) of decoded instructions (decode.c, timing.c), and leaves the rare cases to
//   cop0.c, fpu.c, emux.c and memory/. Where it can, it hands a block to native/.
#pragma once

#include "machine/cpu/blocks.h"
#include "machine/cpu/cpu.h"
#include "machine/cpu/memory/caches.h"
#include "machine/units.h"

#include <glow64/rsp.h>

// What an access to a page of RDRAM must look out for.
enum { PAGE_HAS_CODE = 1, PAGE_RDP_READS = 2, PAGE_RDP_WRITES = 4 };
enum { PAGE_UNTOUCHED = 8 }; // since power-on, so that it is still zero

// Dirty data that a DMA has taken to the RSP, which is a mistake only if the microcode goes on to use it. Each has one
// bit of the RSP's marks.
typedef struct {
    glow64_hazard hazards[GLOW64_RSP_MARKS];
    unsigned next;
    bool is_doubtful; // the read under way may be of bytes that nothing uses
} suspected_reads;

// All of the CPU but its registers.
typedef struct {
    cpu_mode mode;           // in which the current run began
    uint8_t address_space;   // likewise
    bool remembers_mappings; // a key or a recent block rests on the TLB
    uint32_t last_branch;    // the address of the one at which the last run's time was up
    ticks bus_free_at;       // when the write buffer will be empty
    suspected_reads suspected;
    data_cache data_cache;
    code_cache code_cache;
    cpu_tlb tlb;
    decoded_code code;
} cpu_core;

typedef struct {
    uint8_t *doubleword; // in RDRAM or in the data cache
    uint64_t before;
} undone_store;

// A function that returns bool for the interpreter returns false if the instruction did not complete: it
// raised an exception, or the run has stopped.

// interpreter.c. Runs until the first taken branch after `deadline`, or until an exception, an `eret`, a change of mode
// or an interrupt.
void glow64_cpu_run(machine *m);

// cop0.c
void glow64_cop0_begin(machine *m);
bool glow64_cop0_run(machine *m, uint32_t word, uint64_t *to);
bool glow64_cop2_run(machine *m, uint32_t word, uint64_t *to);
bool glow64_cop0_raise(machine *m, cpu_exception exception);
bool glow64_cop0_raise_for_coprocessor(machine *m, cpu_exception exception, unsigned coprocessor);
// A refill is for an address that no entry of the TLB matches.
void glow64_cop0_raise_for_address(machine *m, cpu_exception exception, uint64_t address, bool is_refill);
void glow64_cop0_schedule_compare(machine *m);

// memory/mistakes.c
glow64_call_stack glow64_stack_of_place(machine *m, code_place place);
void glow64_caches_used_by_rsp(void *user, uint8_t marks);
void glow64_caches_bypass_in_doubt(machine *m, uint32_t address, uint32_t size);

// emux.c
bool glow64_emux_run(machine *m, uint32_t word, uint64_t *to);

// memory/access.c
void glow64_memory_mark(machine *m, uint32_t start, uint32_t end, uint8_t set, uint8_t clear);
// Comes before a device uses RDRAM: finishes the drawing that is in its way, and calls glow64_caches_bypass.
void glow64_memory_prepare(machine *m, memory_range range);
// Tells the caches that RDRAM is about to be used behind their back, which is where dirty and stale lines are found.
void glow64_caches_bypass(machine *m, memory_range range);
// Reads RDRAM as the CPU would see it at a virtual address, with no side effect. What is not there reads as zero, and
// gives false.
bool glow64_memory_peek(const machine *m, uint64_t address, void *to, size_t size);
uint32_t glow64_peek_word(const machine *m, uint32_t address); // 0 where there is no memory
// Looking ahead changes nothing that matters but m->cpu, and the stores that these two know of.
bool glow64_memory_unchanged_since(const machine *m, size_t first_store);
void glow64_memory_undo_lookahead(machine *m);
