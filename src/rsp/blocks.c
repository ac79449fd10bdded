#include "rsp/state.h"

enum {
    // Without sibling calls, as in a debug build, each op takes a stack frame until its block ends.
    MOST_INSTRUCTIONS = 128,
    // A pair and a delay slot can pass the limit, and one more word is looked at. Each may have an observer's op.
    LARGEST_BLOCK = sizeof(rsp_block) + (MOST_INSTRUCTIONS + 4) * (2 * sizeof(rsp_op) + 4),
};

typedef struct {
    const glow64_rsp *rsp;
    rsp_block *block;
    rsp_op *next_op;
    unsigned instruction_count;
    bool acts;   // on anything but scalar registers
    bool counts; // it computes, and so is no idle loop unless it also reads a status
    bool reads_status;
} builder;

static uint32_t pc_of(const builder *b, unsigned index) { return (b->block->entry.pc + 4 * index) & PC_MASK; }

static rsp_instruction look_ahead(builder *b, unsigned distance) {
    unsigned index = b->instruction_count + distance;
    if (b->block->word_count <= index) b->block->word_count = index + 1;
    return glow64_rsp_decode(load_be32(b->rsp->imem + pc_of(b, index)));
}

static bool is_mfc0(const rsp_instruction *instruction) { return instruction->slot == COP0; }
static bool is_mtc0(const rsp_instruction *instruction) { return instruction->slot == COP0 + 4; }

static bool may_halt(const rsp_instruction *instruction) {
    return instruction->traits & BREAKS || (is_mtc0(instruction) && field_cop0(instruction->word) == GLOW64_SP_STATUS);
}

static bool changes_only_scalars(const rsp_instruction *instruction) {
    if (is_mfc0(instruction)) {
        glow64_rsp_register index = field_cop0(instruction->word);
        return index != GLOW64_SP_SEMAPHORE && index != GLOW64_DP_CLOCK;
    }
    return !(instruction->traits & (STORES | IN_VECTOR_UNIT | BREAKS)) && !instruction->writes.vectors;
}

static void append(builder *b, const rsp_instruction *instruction, unsigned stalls, bool paired) {
    uint32_t pc = pc_of(b, b->instruction_count++);
    bool inert = changes_only_scalars(instruction);
    b->acts |= !inert;
    b->counts |= instruction->writes.scalars != 0;
    b->reads_status |= is_mfc0(instruction);

    if (!inert || instruction->writes.scalars || instruction->traits & BRANCHES) {
        rsp_op op = glow64_rsp_operands(instruction, pc);
        op.run = b->rsp->handlers[instruction->slot];
        if (is_mfc0(instruction) || is_mtc0(instruction)) op.timing.cycle = b->block->cycles;
        *b->next_op++ = op;
    }
    if (b->rsp->desc.step) {
        *b->next_op++ = (rsp_op){
            .run = b->rsp->handlers[OBSERVE],
            .timing = {.word = instruction->word, .pc = pc, .stalls = stalls, .paired = paired},
        };
    }
}

// Appends what issues in the next cycle, and returns the scalar unit's part of it, if there is one.
static rsp_instruction append_group(builder *b) {
    rsp_block *block = b->block;
    rsp_instruction group[2] = {look_ahead(b, 0), look_ahead(b, 1)};
    bool pair = !block->entry.in_delay_slot && glow64_rsp_pairs(&block->exit, &group[0], &group[1]);

    // A pair waits together. The second is blamed for whatever the first would not have waited alone.
    rsp_pipeline if_alone = block->exit;
    unsigned stalls = glow64_rsp_issue(&block->exit, group, 1 + pair);
    unsigned first_stalls = pair ? (unsigned)min32(glow64_rsp_issue(&if_alone, group, 1), stalls) : stalls;
    rsp_op *first_op = b->next_op;
    append(b, &group[0], first_stalls, false);
    if (pair) append(b, &group[1], stalls - first_stalls, true);
    for (rsp_op *op = first_op; op < b->next_op; op++)
        if (op->run == b->rsp->handlers[OBSERVE]) op->timing.cycle = block->cycles + stalls;
    block->cycles += stalls + 1;
    return group[pair && group[0].traits & IN_VECTOR_UNIT];
}

static void append_instructions(builder *b) {
    rsp_block *block = b->block;
    rsp_instruction last;
    do {
        last = append_group(b);
        if (block->entry.in_delay_slot || may_halt(&last)) return;
    } while (!(last.traits & BRANCHES) && b->instruction_count < MOST_INSTRUCTIONS);
    if (!(last.traits & BRANCHES) || look_ahead(b, 0).traits & BRANCHES) return;

    bool loops = glow64_rsp_branch_target(&last, pc_of(b, b->instruction_count - 1)) == block->entry.pc;
    append_group(b);
    block->has_delay_slot = true;
    block->polls = loops && !b->acts && (b->reads_status || !b->counts);
}

static rsp_block *build(glow64_rsp *rsp, const rsp_entry *entry) {
    rsp_block *block = (rsp_block *)(rsp->blocks.memory + rsp->blocks.used);
    *block = (rsp_block){.entry = *entry, .exit = entry->pipeline};
    builder b = {.rsp = rsp, .block = block, .next_op = block->ops};
    append_instructions(&b);
    if (rsp->desc.step) b.next_op[-1].timing.last = true;
    *b.next_op++ = (rsp_op){.run = rsp->handlers[END_OF_BLOCK]};
    block->end_pc = pc_of(&b, b.instruction_count);

    uint8_t *words = (uint8_t *)b.next_op;
    for (unsigned i = 0; i < block->word_count; i++) memcpy(words + 4 * i, rsp->imem + pc_of(&b, i), 4);
    block->words = words;
    size_t end = words + 4 * block->word_count - rsp->blocks.memory;
    rsp->blocks.used = (end + _Alignof(rsp_block) - 1) & -_Alignof(rsp_block);
    return block;
}

static bool is_in_imem(const glow64_rsp *rsp, const rsp_block *block) {
    if (block->imem_version == rsp->imem_version) return true;
    size_t size = 4 * block->word_count, before_wrap = min32(size, GLOW64_RSP_MEMORY_SIZE - block->entry.pc);
    return memcmp(block->words, rsp->imem + block->entry.pc, before_wrap) == 0 &&
           memcmp(block->words + before_wrap, rsp->imem, size - before_wrap) == 0;
}

rsp_block *glow64_rsp_find_block(glow64_rsp *rsp, const rsp_entry *entry, rsp_block **link) {
    rsp_block_cache *cache = &rsp->blocks;
    rsp_block **first = &cache->by_pc[entry->pc / 4], **place = first;
    while (*place && (memcmp(&(*place)->entry, entry, sizeof *entry) != 0 || !is_in_imem(rsp, *place)))
        place = &(*place)->sibling;

    rsp_block *block = *place;
    if (block) {
        *place = block->sibling;
    } else {
        if (cache->used + LARGEST_BLOCK > BLOCK_CACHE_SIZE) {
            *cache = (rsp_block_cache){.memory = cache->memory};
            link = NULL;
        }
        block = build(rsp, entry);
    }
    block->sibling = *first;
    *first = block;
    block->imem_version = rsp->imem_version;
    if (link) *link = block;
    return block;
}
