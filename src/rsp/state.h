// The RSP's state, and the calls between its units.
#pragma once

#include "rsp/native/native.h"

#define NEVER UINT64_MAX

enum {
    RDRAM_ADDRESS_MASK = 0xFFFFF8, // as DMA and the RDP's registers see it
    DIVIDE_TABLE_SIZE = 512,
};

// SP_STATUS, as it reads.
enum {
    STATUS_HALTED = 1 << 0,
    STATUS_BROKE = 1 << 1,
    STATUS_DMA_BUSY = 1 << 2,
    STATUS_DMA_FULL = 1 << 3,
    STATUS_SINGLE_STEP = 1 << 5,
    STATUS_INTERRUPT_ON_BREAK = 1 << 6, // the eight signals follow
};

typedef struct {
    lanes carry, not_equal; // VCO
    lanes compare, clip;    // VCC
    lanes extension;        // VCE
} rsp_flags;

typedef struct {
    uint16_t high_input, high_output;
    bool has_high_input;
    uint32_t reciprocals[DIVIDE_TABLE_SIZE], inverse_roots[DIVIDE_TABLE_SIZE]; // 1.30, with 16 bits of fraction
} rsp_divider;

typedef struct {
    uint32_t memory_address, rdram_address;
    uint32_t length; // skip (31-23), rows less one (19-12), bytes of a row less eight (11-3)
    bool to_rdram;
    uint8_t memory_skew, rdram_skew; // the low bits that each address has lost
    bool is_on_trial;                // see alignment.c
} rsp_transfer;

// The registers as they were written.
typedef struct {
    uint32_t rdram_address;
    uint16_t memory_address;
    bool to_rdram, is_on_trial;
    uint32_t length;
} rsp_request;

enum { MEMORY_ADDRESS_MASK = 0x1FF8, LENGTH_MASK = 0xFF8FFFF8 };

static inline rsp_transfer transfer_of(const rsp_request *request) {
    return (rsp_transfer){.memory_address = request->memory_address & MEMORY_ADDRESS_MASK,
                          .rdram_address = request->rdram_address & RDRAM_ADDRESS_MASK,
                          .length = request->length & LENGTH_MASK,
                          .to_rdram = request->to_rdram,
                          .memory_skew = request->memory_address % 8,
                          .rdram_skew = request->rdram_address % 8,
                          .is_on_trial = request->is_on_trial};
}

typedef struct {
    rsp_transfer active; // which reads see
    rsp_request queued;  // where writes go
    bool busy, full;
    uint64_t row_ends; // or NEVER
} rsp_dma;

// The registers through which commands reach the RDP.
typedef struct {
    uint32_t start, end, current;
    uint32_t fetch_end; // of the run under way, which `end` may have left behind
    uint32_t status;
    uint64_t free_at;      // when the RDP has finished the commands that it has been fed
    uint64_t run_starts;   // when it gets to those from `start`
    uint64_t syncs_end[8]; // the Sync Fulls among them, of which the last place keeps the latest
    uint32_t sync_count;
    uint64_t next_step;                        // when it next needs attention, or NEVER
    uint32_t words_due;                        // to complete the command that it is being fed
    bool is_loading;                           // that command fills TMEM
    uint64_t cycles, load_cycles, pipe_cycles; // totals, as of `free_at`
    uint64_t cleared[4];                       // what each counter's total was when it was last cleared
} rsp_dp;

typedef struct {
    bool any;
    uint8_t used;            // and not yet reported
    uint32_t start, end;     // of the marked part of DMEM
    uint32_t cut_off;        // where a transfer on trial ended, short of what was asked for; or 0
    uint32_t row_to_dmem;    // the size of the one that is about to move, or 0
    rsp_transfer origins[8]; // the row that brought each mark, with its size as its length
    uint8_t bytes[GLOW64_RSP_MEMORY_SIZE + 16];
    bool needs_care[GLOW64_RSP_MEMORY_SIZE]; // a load or store there may meet a mark, or wrap round the end of DMEM
} rsp_marks;

enum { MARK_UNASKED = 1 << GLOW64_RSP_MARKS };

typedef struct {
    uint32_t key, trials;
    uint32_t address; // of its last misaligned read
} rsp_read_site;

typedef struct {
    rsp_transfer on_trial;
    unsigned transfers_left; // until its marks go
    bool has_used_unasked;
    rsp_read_site sites[32];
    unsigned site_count;
} rsp_alignment;

struct glow64_rsp {
    uint32_t scalars[SCALAR_COUNT];
    lanes vectors[SCALAR_COUNT]; // there are 32, but a handler may look at either kind by any number
    rsp_accumulator accumulator; // inside a block, the handlers carry it instead
    rsp_flags flags;

    uint64_t now;            // cycles worked; inside a block, until its start
    uint64_t deadline;       // the next block may start before this without a look at DMA, the status or the caller
    uint64_t chain_ends;     // when blocks stop going on to each other by themselves
    uint32_t branch_target;  // of this block's branch, once it is taken, or NO_JUMP
    uint32_t delayed_target; // of an earlier block's branch, whose delay slot comes next, or NO_JUMP
    rsp_entry entry;         // where the processor stands between calls
    rsp_block *block;        // that starts there, if known

    uint32_t status; // without the DMA's bits
    bool semaphore;
    bool is_waiting; // in a loop that only a write from outside can end
    glow64_rsp_activity activity;
    uint64_t counted_to;              // the time that `activity` reaches while blocks run, or else NEVER
    bool saw_dma_busy, waits_for_dma; // for the observer
    rsp_dma dma;
    rsp_dp dp;

    // Native code can call only through pointers.
    uint32_t (*read_cop0)(glow64_rsp *rsp, glow64_rsp_register index, uint64_t when);
    void (*write_cop0)(glow64_rsp *rsp, glow64_rsp_register index, uint32_t value, uint64_t when);
    void (*stop)(glow64_rsp *rsp);

    glow64_rsp_desc desc;
    rsp_handler *const *handlers;
    rsp_divider divider;
    // An access that wraps round the end of DMEM goes through a copy of the first bytes, placed after the last.
    _Alignas(16) uint8_t dmem[GLOW64_RSP_MEMORY_SIZE + 16];
    uint8_t imem[GLOW64_RSP_MEMORY_SIZE];
    rsp_marks marks;
    rsp_alignment alignment;
    rsp_native native;
    rsp_block_cache blocks;
};

// Whether the block that came next last time still does, now that the branch goes to `target`.
static inline bool is_successor(const glow64_rsp *rsp, const rsp_block *next, uint32_t target) {
    return next && next->found_in & rsp->blocks.contents && (target == NO_JUMP || next->entry.pc == target);
}

typedef rsp_handler *const rsp_handler_table[SLOT_COUNT];
extern rsp_handler_table glow64_rsp_handlers_baseline, glow64_rsp_handlers_sse4_1;

// A control register as cfc2 reads it: a bit for each lane, with VCO's and VCC's second flag in the high byte.
static inline uint16_t control_register(const rsp_flags *flags, unsigned index) {
    if (index == 1) return bits_of_masks(flags->compare, flags->clip);
    return index == 0 ? bits_of_masks(flags->carry, flags->not_equal) : bits_of_masks(flags->extension, (lanes){0});
}

// registers.c: coprocessor 0 at cycle `when`, which may lie inside a block.
uint32_t glow64_rsp_read_cop0(glow64_rsp *rsp, glow64_rsp_register index, uint64_t when);
void glow64_rsp_write_cop0(glow64_rsp *rsp, glow64_rsp_register index, uint32_t value, uint64_t when);
void glow64_rsp_break(glow64_rsp *rsp);

// dma.c
void glow64_rsp_queue_dma(glow64_rsp *rsp, uint32_t length, bool to_rdram, uint64_t when);
void glow64_rsp_advance_dma(glow64_rsp *rsp, uint64_t until);

// alignment.c: as a transfer is asked for, as its first row moves, and at the latest when the processor stops.
void glow64_rsp_check_alignment(glow64_rsp *rsp);
void glow64_rsp_mark_unasked(glow64_rsp *rsp);
void glow64_rsp_end_trial(glow64_rsp *rsp);

// marks.c
static inline bool has_marks(const glow64_rsp *rsp) { return __builtin_expect(rsp->marks.any, false); }
// Inline, as a call would make every load save the accumulator.
static inline void note_load(glow64_rsp *rsp, uint32_t address, uint32_t size) {
    const uint8_t *marks = rsp->marks.bytes + address;
    // Rounding a pointer down to the start of its sample is no mistake of alignment.
    uint8_t counted = size <= 4 ? marks[size - 1] | ~MARK_UNASKED : UINT8_MAX;
    for (uint32_t i = 0; i < size; i++) rsp->marks.used |= marks[i] & counted;
    if (address < rsp->marks.cut_off && address + size > rsp->marks.cut_off) rsp->marks.used |= MARK_UNASKED;
}
void glow64_rsp_map_care(rsp_marks *all);
void glow64_rsp_move_marks(glow64_rsp *rsp, const rsp_transfer *transfer, uint32_t size);
void glow64_rsp_report_marks(glow64_rsp *rsp);

// dp.c
void glow64_rsp_advance_dp(glow64_rsp *rsp, uint64_t until);
uint64_t glow64_rsp_dp_worked(const rsp_dp *dp, uint64_t when);
uint32_t glow64_rsp_read_dp(glow64_rsp *rsp, glow64_rsp_register index, uint64_t when);
void glow64_rsp_write_dp(glow64_rsp *rsp, glow64_rsp_register index, uint32_t value, uint64_t when);

// A status register is written as pairs of bits, "clear" and then "set". Both at once change nothing.
static inline void apply_clear_set(uint32_t *status, uint32_t flag, uint32_t pair) {
    if ((pair & 3) == 1) *status &= ~flag;
    if ((pair & 3) == 2) *status |= flag;
}
