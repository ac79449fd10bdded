// What the rest of the machine asks of the CPU.
#pragma once

#include "machine/cpu/cpu.h"
#include "machine/cpu/decode.h"
#include "machine/units.h"

// What the interpreter may do to a page without asking memory.c.
enum { PAGE_IN_RDRAM = 1, PAGE_READABLE = 2, PAGE_WRITABLE = 4 };
// Why it may not.
enum { PAGE_HAS_CODE = 1, PAGE_RDP_READS = 2, PAGE_RDP_WRITES = 4 };

// Decoded instructions: one for each word of RDRAM, between margins that no branch can cross. Code outside RDRAM
// is decoded each time it runs, and stands at CODE_ELSEWHERE meanwhile.
enum {
    CODE_WORDS = RDRAM_SIZE / 4,
    CODE_MARGIN = 0x8010,
    CODE_ELSEWHERE = CODE_WORDS + CODE_MARGIN,
    CODE_SLOTS = CODE_MARGIN + CODE_ELSEWHERE + CODE_MARGIN,
};

// A function that returns bool for the interpreter returns false if the instruction did not complete: it
// raised an exception, or the run has stopped.

// interpreter.c. Runs until the first branch after `deadline`, or until an exception or interrupt.
void glow64_cpu_run(machine *m);

// cop0.c
bool glow64_cop0_run(machine *m, uint32_t word);
void glow64_cop0_note_bad_address(cpu_registers *cpu, uint64_t address);
bool glow64_cop0_raise(machine *m, cpu_exception exception);
void glow64_cop0_schedule_compare(machine *m);

// memory.c
bool glow64_memory_fetch(machine *m, uint32_t *word);
bool glow64_memory_load(machine *m, uint64_t address, unsigned size, uint64_t *value);
bool glow64_memory_store(machine *m, uint64_t address, unsigned size, uint64_t value);
// The low `size` bytes of `value`, which need no alignment, but lie within one doubleword.
bool glow64_memory_store_part(machine *m, uint64_t address, unsigned size, uint64_t value);
void glow64_memory_mark(machine *m, uint32_t start, uint32_t end, uint8_t set, uint8_t clear);
void glow64_memory_keep_code(machine *m, uint32_t index, instruction decoded);
// Comes before every use of RDRAM, other than the RDP's and the interpreter's own.
void glow64_memory_prepare(machine *m, memory_range range);
void glow64_memory_undo_lookahead(machine *m);
// Reads RDRAM as the CPU would see it at a virtual address, with no side effect. What is not there reads as zero, and
// gives false.
bool glow64_memory_peek(const machine *m, uint64_t address, void *to, size_t size);
