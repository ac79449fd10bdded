// Runs block after block, with DMA beside them.
#include "rsp/state.h"

#include <inttypes.h>

static uint64_t earlier(uint64_t a, uint64_t b) { return a < b ? a : b; }

static uint64_t next_change(const glow64_rsp *rsp) { return earlier(rsp->dma.row_ends, rsp->dp.next_step); }

// Works out where and in what state the processor goes on after a block, whose branch went to `target`.
static rsp_block *find_successor(glow64_rsp *rsp, rsp_block *block, uint32_t target) {
    uint32_t jump = target;
    if (!block->has_delay_slot) {
        jump = rsp->delayed_target;
        rsp->delayed_target = target;
    }
    rsp_entry entry = {.pipeline = block->exit, .pc = block->end_pc, .in_delay_slot = rsp->delayed_target != NO_JUMP};
    if (jump != NO_JUMP) {
        entry.pc = jump;
        glow64_rsp_refetch(&entry.pipeline, jump);
        rsp->now++;
    }

    // A branch in a delay slot, and the observer, need this function every time.
    bool plain = !block->entry.in_delay_slot && !entry.in_delay_slot && (!rsp->desc.step || rsp->desc.watches);
    uint32_t end_pc = block->end_pc;
    rsp_block *next = glow64_rsp_find_block(rsp, &entry, plain ? &block->successor[target != NO_JUMP] : NULL);
    rsp->waits_for_dma = next->polls && next->end_pc == end_pc && rsp->saw_dma_busy;
    return next;
}

// Interprets a block from one of its ops on, and for up to `longest_chain` cycles those that follow. Returns the next.
static inline rsp_block *interpret(glow64_rsp *rsp, const rsp_op *op, unsigned longest_chain) {
    rsp->chain_ends = rsp->now + longest_chain;
    op->run(rsp, op, rsp->accumulator.low, rsp->accumulator.middle, rsp->accumulator.high);
    rsp_block *block = rsp->block;
    rsp->now += block->cycles;

    uint32_t target = rsp->branch_target;
    rsp->branch_target = NO_JUMP;
    bool taken = target != NO_JUMP;
    rsp_block *next = block->successor[taken];
    if (is_successor(rsp, next, target))
        rsp->now += taken;
    else
        next = find_successor(rsp, block, target);
    if (rsp->native.exit) glow64_rsp_link(rsp, taken, next);
    return next;
}

// Runs a block and some that follow, leaves the last of them in rsp->block, and returns the next.
static inline rsp_block *run_blocks(glow64_rsp *rsp, rsp_block *block) {
    enum { LONGEST_CHAIN = 512 }; // cycles; without sibling calls, as in a debug build, each op takes a stack frame
    if (!block->native) return interpret(rsp, block->ops, rsp->native.code ? 0 : LONGEST_CHAIN);
    rsp_exit *exit = glow64_rsp_run_natively(rsp, block);
    if (exit->op) return interpret(rsp, exit->op, 0);
    rsp_entry entry = exit->block->entry;
    rsp->block = NULL;
    rsp->native.exit = NULL;
    return glow64_rsp_find_block(rsp, &entry, NULL);
}

// A loop that leaves every register as it was will do so again until something else happens, which is not before the
// deadline. The turns until then only need counting.
static rsp_block *run_polling_block(glow64_rsp *rsp, rsp_block *block) {
    uint32_t before[DISCARD];
    memcpy(before, rsp->scalars, sizeof before);
    uint64_t start = rsp->now, period = block->cycles + 1;
    rsp_block *next = interpret(rsp, block->ops, 0);
    if (next != block || block->successor[true] != block || memcmp(before, rsp->scalars, sizeof before) != 0)
        return next;
    if (rsp->now < rsp->deadline) {
        rsp->is_waiting = rsp->desc.returns_when_waiting && next_change(rsp) == NEVER;
        if (rsp->is_waiting) rsp->deadline = rsp->now;
        rsp->now += (rsp->deadline - rsp->now) / period * period;
    }
    if (!rsp->dma.busy) rsp->activity.cycles -= rsp->now - start;
    return next;
}

static void run_to_deadline(glow64_rsp *rsp) {
    rsp_block *block = rsp->block;
    if (!is_successor(rsp, block, NO_JUMP)) block = glow64_rsp_find_block(rsp, &rsp->entry, NULL);
    rsp->counted_to = rsp->now;
    rsp->block = block;
    while (rsp->now < rsp->deadline)
        block = block->polls && block == rsp->block ? run_polling_block(rsp, block) : run_blocks(rsp, block);
    rsp->activity.cycles += rsp->now - rsp->counted_to;
    rsp->counted_to = NEVER;
    rsp->block = block;
    rsp->entry = block->entry;
}

bool glow64_rsp_is_working(const glow64_rsp *rsp) {
    return !(glow64_rsp_halted(rsp) || rsp->is_waiting) || next_change(rsp) != NEVER;
}

void glow64_rsp_rest(glow64_rsp *rsp, uint64_t cycles) { rsp->now += cycles; }

uint64_t glow64_rsp_run(glow64_rsp *rsp, uint64_t cycles) {
    // Half the clock's range is for ever, and leaves room to pass the end by a block.
    uint64_t start = rsp->now, end = start + earlier(cycles, (NEVER - start) / 2);
    while (rsp->now < end && glow64_rsp_is_working(rsp)) {
        rsp->deadline = earlier(end, next_change(rsp));
        if (glow64_rsp_halted(rsp))
            rsp->now = rsp->deadline;
        else
            run_to_deadline(rsp);
        if (rsp->dma.row_ends <= rsp->now) glow64_rsp_advance_dma(rsp, rsp->now);
        if (rsp->dp.next_step <= rsp->now) glow64_rsp_advance_dp(rsp, rsp->now);
    }
    if (rsp->marks.used) glow64_rsp_report_marks(rsp);
    return rsp->now - start;
}

bool glow64_rsp_run_to_break(glow64_rsp *rsp, uint32_t pc, uint64_t limit, uint64_t *cycles, glow64_error *error) {
    enum { WATCHED_CYCLES = 100000 }; // the last ones run a block at a time, to see which addresses they visit
    uint64_t start = rsp->now;
    glow64_rsp_set_pc(rsp, pc);
    rsp->status &= ~(STATUS_HALTED | STATUS_BROKE);
    glow64_rsp_run(rsp, limit - earlier(limit / 2, WATCHED_CYCLES));

    uint32_t lowest = rsp->entry.pc, highest = lowest;
    while (glow64_rsp_is_working(rsp) && rsp->now - start < limit) {
        rsp->block = glow64_rsp_find_block(rsp, &rsp->entry, NULL);
        uint32_t first = rsp->entry.pc, last = (rsp->block->end_pc - 4) & PC_MASK;
        lowest = earlier(lowest, first <= last ? first : 0);
        highest = max32(highest, first <= last ? last : PC_MASK);
        glow64_rsp_run(rsp, 1);
    }
    *cycles += rsp->now - start;
    if (!glow64_rsp_is_working(rsp)) return true;
    if (glow64_rsp_halted(rsp))
        return glow64_fail(
            error, "the microcode stopped, but its DMA did not end within the limit of %" PRIu64 " cycles", limit);
    return glow64_fail(error,
                       "the microcode did not reach break within the limit of %" PRIu64
                       " cycles: its PC is 0x%03x, in a loop from 0x%03x to 0x%03x",
                       limit, glow64_rsp_pc(rsp), lowest, highest);
}
