// Code is decoded once, into blocks. A block runs from an address that was jumped to, past any conditional branches,
// up to a jump. Its steps are in the order in which they act: a branch comes after its delay slot, and leaves the
// block if it is taken.
#pragma once

#include "machine/cpu/native/native.h"
#include "machine/units.h"

typedef struct {
    uint64_t pc;
    uint32_t physical;
    uint16_t size; // of its code, in bytes
    uint8_t mode;
    bool cached;
    uint32_t first_step;
    uint32_t next; // that starts in the same region, or 0
} code_block;

enum { BLOCK_SIZE_LIMIT = 256, BLOCK_REGIONS = RDRAM_SIZE / BLOCK_SIZE_LIMIT };
enum { BLOCK_LIMIT = 1 << 16, STEP_LIMIT = 1 << 20, RECENT_BLOCKS = 1 << 12 };
// The first steps are for code that is decoded each time it runs, an instruction at a time.
enum { PASSING_STEPS = 16 };

typedef struct {
    uint64_t pc;
    uint32_t context, first_step;
} recent_block;

typedef struct {
    const void *singles[OPERATION_COUNT];
    const void *const *pairs[OPERATION_COUNT]; // which run the next step too; most are NULL
    const void *forgotten;
} step_handlers;

typedef struct {
    const step_handlers *handlers;
    uint32_t context; // the mode, and a count of the times that an address may have come to mean another block
    uint32_t block_count, step_count;
    native_blocks native;
    recent_block recent[RECENT_BLOCKS];
    uint32_t first_in_region[BLOCK_REGIONS];
    code_block blocks[BLOCK_LIMIT];
    cpu_step steps[STEP_LIMIT];
} decoded_code;

enum { CONTEXT_MODE = 0x3F, CONTEXT_GENERATION = 0x40 };

static inline recent_block *recent_block_for(decoded_code *code, uint64_t pc) {
    return &code->recent[pc / 4 % RECENT_BLOCKS];
}

// Comes before each run of the CPU, while no step is in use.
void glow64_blocks_begin(machine *m, const step_handlers *handlers);
// The first step of the block at the PC, which is always an OP_LINE; or NULL if fetching it did not complete.
cpu_step *glow64_blocks_find(machine *m);
void glow64_blocks_forget(decoded_code *code, uint32_t start, uint32_t end);
void glow64_blocks_forget_addresses(decoded_code *code);
