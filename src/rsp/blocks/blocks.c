#include "rsp/blocks/scalar.h"
#include "rsp/blocks/streamline.h"
#include "rsp/state.h"

enum {
    // A pair, a delay slot and streamlining can pass this limit.
    MOST_INSTRUCTIONS = MOST_TASKS - 6,
    LARGEST_BLOCK = sizeof(rsp_block) + MOST_TASKS * (2 * sizeof(rsp_op) + 4), // with an observer
    MOST_SIBLINGS = 64, // or microcode that keeps rewriting itself would slow every search
};

typedef struct {
    glow64_rsp *rsp;
    rsp_block *block;
    unsigned count;
    rsp_task tasks[MOST_TASKS];
    rsp_timing timings[MOST_TASKS];
} builder;

static uint32_t pc_of(const builder *b, unsigned index) { return (b->block->entry.pc + 4 * index) & PC_MASK; }

static rsp_instruction look_ahead(builder *b, unsigned distance) {
    unsigned index = b->count + distance;
    if (b->block->word_count <= index) b->block->word_count = index + 1;
    return glow64_rsp_decode(load_be32(b->rsp->imem + pc_of(b, index)));
}

static bool may_halt(const rsp_instruction *instruction) {
    return instruction->slot == BREAK ||
           (instruction->slot == MTC0 && field_cop0(instruction->word) == GLOW64_SP_STATUS);
}

static bool changes_only_scalars(const rsp_instruction *instruction) {
    if (instruction->slot == MFC0) {
        glow64_rsp_register index = field_cop0(instruction->word);
        return index != GLOW64_SP_SEMAPHORE && index != GLOW64_DP_CLOCK;
    }
    return !(instruction->traits & (STORES | IN_VECTOR_UNIT | BREAKS)) && !instruction->writes.vectors;
}

static bool does_nothing(const rsp_instruction *instruction) {
    if (instruction->slot == VNOP || instruction->slot == VNULL) return true;
    return changes_only_scalars(instruction) && !instruction->writes.scalars && !(instruction->traits & BRANCHES);
}

// Whether a loop of these could be waiting for something outside the processor, or for ever.
static bool could_be_idle(const builder *b) {
    bool reads_status = false, computes = false;
    for (unsigned i = 0; i < b->count; i++) {
        const rsp_instruction *instruction = &b->tasks[i].instruction;
        if (!changes_only_scalars(instruction)) return false;
        reads_status |= instruction->slot == MFC0;
        computes |= instruction->writes.scalars != 0;
    }
    return reads_status || !computes;
}

static void append(builder *b, const rsp_instruction *instruction, rsp_timing timing) {
    timing.word = instruction->word;
    timing.pc = pc_of(b, b->count);
    rsp_op op = glow64_rsp_operands(instruction, timing.pc);
    op.run = b->rsp->handlers[instruction->slot];
    if (reaches_outside(instruction)) op.immediate = b->block->cycles;
    b->timings[b->count] = timing;
    b->tasks[b->count++] = (rsp_task){*instruction, op};
}

// Appends what issues in the next cycle, and returns the scalar unit's part of it, if there is one.
static const rsp_task *append_group(builder *b) {
    rsp_block *block = b->block;
    rsp_instruction group[2] = {look_ahead(b, 0), look_ahead(b, 1)};
    bool pair = !block->entry.in_delay_slot && glow64_rsp_pairs(&block->exit, &group[0], &group[1]);

    // A pair waits together. The second is blamed for whatever the first would not have waited alone.
    rsp_pipeline if_alone = block->exit;
    int stalls = glow64_rsp_issue(&block->exit, group, 1 + pair);
    int first_stalls = pair ? min32(glow64_rsp_issue(&if_alone, group, 1), stalls) : stalls;
    uint16_t cycle = block->cycles + stalls;
    const rsp_task *first = &b->tasks[b->count];
    append(b, &group[0], (rsp_timing){.cycle = cycle, .stalls = first_stalls});
    if (pair) append(b, &group[1], (rsp_timing){.cycle = cycle, .stalls = stalls - first_stalls, .paired = true});
    block->cycles = cycle + 1;
    return first + (pair && group[0].traits & IN_VECTOR_UNIT);
}

static void append_instructions(builder *b) {
    rsp_block *block = b->block;
    const rsp_task *last;
    do {
        last = append_group(b);
        if (block->entry.in_delay_slot || may_halt(&last->instruction)) return;
    } while (!(last->instruction.traits & BRANCHES) && b->count < MOST_INSTRUCTIONS);
    if (!(last->instruction.traits & BRANCHES) || look_ahead(b, 0).traits & BRANCHES) return;

    append_group(b);
    block->has_delay_slot = true;
    block->polls = last->op.branch.target == block->entry.pc && could_be_idle(b);
}

static bool is_observed(const builder *b, unsigned index) {
    const glow64_rsp_desc *desc = &b->rsp->desc;
    return desc->step && (!desc->watches || desc->watches(b->timings[index].word, b->timings[index].pc));
}

// Each of these two returns the last op that it wrote.
static rsp_op *write_observed_ops(builder *b, rsp_op *ops) {
    b->timings[b->count - 1].last = true;
    for (unsigned i = 0; i < b->count; i++) {
        if (!does_nothing(&b->tasks[i].instruction)) *ops++ = b->tasks[i].op;
        if (is_observed(b, i)) *ops++ = (rsp_op){.run = b->rsp->handlers[OBSERVE], .timing = b->timings[i]};
    }
    *ops = glow64_rsp_last_op(b->block, NULL);
    return ops;
}

static rsp_op *write_fast_ops(builder *b) {
    unsigned count = 0;
    for (unsigned i = 0; i < b->count; i++)
        if (!does_nothing(&b->tasks[i].instruction)) b->tasks[count++] = b->tasks[i];
    rsp_block *block = b->block;
    count = glow64_rsp_streamline(b->rsp->handlers, b->tasks, count, block);
    for (unsigned i = 0; i < count; i++) block->ops[i] = b->tasks[i].op;
    rsp_op *last = block->ops + count - 1;
    if (b->rsp->native.code) {
        glow64_rsp_translate(b->rsp, block, b->tasks, count);
    } else {
        glow64_rsp_gather_scalar_ops(b->tasks, count - 1, block->ops);
        glow64_rsp_pair_ops(block->ops, last);
    }
    return last;
}

static size_t offset_after(const rsp_block_cache *cache, const rsp_block *block) {
    size_t end = block->words + 4 * block->word_count - cache->memory;
    return (end + _Alignof(rsp_block) - 1) & -_Alignof(rsp_block);
}

static rsp_block *build(glow64_rsp *rsp, const rsp_entry *entry) {
    rsp_block *block = (rsp_block *)(rsp->blocks.memory + rsp->blocks.used);
    *block = (rsp_block){.entry = *entry, .exit = entry->pipeline};
    builder b; // too large to clear
    b.rsp = rsp;
    b.block = block;
    b.count = 0;
    append_instructions(&b);
    block->end_pc = pc_of(&b, b.count);
    bool observed = false;
    for (unsigned i = 0; i < b.count; i++) observed |= is_observed(&b, i);
    rsp_op *last_op = observed ? write_observed_ops(&b, block->ops) : write_fast_ops(&b);

    uint8_t *words = (uint8_t *)(last_op + 1);
    for (unsigned i = 0; i < block->word_count; i++) memcpy(words + 4 * i, rsp->imem + pc_of(&b, i), 4);
    block->words = words;
    block->found_in = block->looked_for_in = rsp->blocks.contents;
    rsp->blocks.used = offset_after(&rsp->blocks, block);
    return block;
}

static void forget_contents(rsp_block_cache *cache) {
    for (size_t at = 0; at < cache->used;) {
        rsp_block *block = (rsp_block *)(cache->memory + at);
        block->found_in = block->looked_for_in = 0;
        at = offset_after(cache, block);
    }
    cache->known_count = 0;
}

static uint64_t bit_of_contents(rsp_block_cache *cache, const uint8_t *imem) {
    uint64_t sum = 0, word;
    for (size_t at = 0; at < GLOW64_RSP_MEMORY_SIZE; at += sizeof word) {
        memcpy(&word, imem + at, sizeof word);
        sum += word;
    }
    for (unsigned i = 0; i < cache->known_count; i++)
        if (cache->known_sums[i] == sum && memcmp(cache->known[i], imem, GLOW64_RSP_MEMORY_SIZE) == 0)
            return UINT64_C(1) << i;
    if (cache->known_count == KNOWN_CONTENTS) forget_contents(cache);
    cache->known_sums[cache->known_count] = sum;
    memcpy(cache->known[cache->known_count], imem, GLOW64_RSP_MEMORY_SIZE);
    return UINT64_C(1) << cache->known_count++;
}

static bool is_in_imem(const glow64_rsp *rsp, rsp_block *block) {
    uint64_t contents = rsp->blocks.contents;
    if (block->looked_for_in & contents) return block->found_in & contents;
    block->looked_for_in |= contents;
    size_t size = 4 * block->word_count, before_wrap = min32(size, GLOW64_RSP_MEMORY_SIZE - block->entry.pc);
    if (memcmp(block->words, rsp->imem + block->entry.pc, before_wrap) == 0 &&
        memcmp(block->words + before_wrap, rsp->imem, size - before_wrap) == 0)
        block->found_in |= contents;
    return block->found_in & contents;
}

// Takes the block for `entry` out of a list of siblings, if it is there. A list that has grown too long is cut.
static rsp_block *unlink_match(const glow64_rsp *rsp, rsp_block **place, const rsp_entry *entry) {
    for (int i = 0; *place && i < MOST_SIBLINGS; i++, place = &(*place)->sibling) {
        rsp_block *block = *place;
        if (memcmp(&block->entry, entry, sizeof *entry) == 0 && is_in_imem(rsp, block)) {
            *place = block->sibling;
            return block;
        }
    }
    *place = NULL;
    return NULL;
}

rsp_block *glow64_rsp_find_block(glow64_rsp *rsp, const rsp_entry *entry, rsp_block **link) {
    rsp_block_cache *cache = &rsp->blocks;
    if (!cache->contents) cache->contents = bit_of_contents(cache, rsp->imem);
    rsp_block **first = &cache->by_pc[entry->pc / 4], *block = unlink_match(rsp, first, entry);
    if (!block) {
        if (cache->used + LARGEST_BLOCK > BLOCK_CACHE_SIZE || !glow64_rsp_native_has_room(&rsp->native)) {
            glow64_rsp_clear_native(&rsp->native);
            memset(cache->by_pc, 0, sizeof cache->by_pc);
            cache->used = 0;
            link = NULL;
        }
        block = build(rsp, entry);
    }
    block->sibling = *first;
    *first = block;
    if (link) *link = block;
    return block;
}
