// A block is a run of instructions up to a branch and its delay slot, decoded and timed once.
//
// Blocks outlive changes to IMEM. Each of its recent contents has a bit, and a block knows in which of them its words
// stand, so when an overlay comes back, its blocks are ready and still joined up.
#pragma once

#include "native/code.h"
#include "rsp/blocks/pipeline.h"

// All that a block's contents and time depend on, besides IMEM. Compared as bytes, so it has no padding.
typedef struct {
    rsp_pipeline pipeline;
    uint16_t pc;
    uint16_t in_delay_slot; // of a taken branch in an earlier block; then the block is this one instruction
} rsp_entry;

struct rsp_block {
    rsp_block *successor[2];          // the last one seen, by whether the branch was taken
    uint64_t found_in, looked_for_in; // sets of IMEM's contents
    uint16_t cycles;                  // without a taken branch's
    uint16_t end_pc;
    bool has_delay_slot; // false without a branch, and for a branch in whose delay slot is another
    bool polls;          // it branches to its own start, and changes nothing but scalar registers
    uint16_t word_count;
    native_address native; // or 0
    rsp_entry entry;
    rsp_pipeline exit;
    rsp_block *sibling; // another block at the same PC
    const uint8_t *words;
    rsp_op ops[];
};

enum {
    BLOCK_CACHE_SIZE = 2 << 20, // many times a game's overlays; pages cost nothing until they are touched
    KNOWN_CONTENTS = 64,
};

typedef struct {
    rsp_block *by_pc[GLOW64_RSP_MEMORY_SIZE / 4];
    size_t used;
    uint64_t contents; // the bit of what IMEM holds, or 0 if it has been written since that was looked up
    unsigned known_count;
    uint64_t known_sums[KNOWN_CONTENTS];
    uint8_t known[KNOWN_CONTENTS][GLOW64_RSP_MEMORY_SIZE];
    _Alignas(rsp_block) uint8_t memory[BLOCK_CACHE_SIZE];
} rsp_block_cache;

// The block that starts at `entry` with today's IMEM. If `link` is not NULL, it is a field of another block, and is
// set to the result. The call may drop every other block.
rsp_block *glow64_rsp_find_block(glow64_rsp *rsp, const rsp_entry *entry, rsp_block **link);
