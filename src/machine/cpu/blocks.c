// Builds blocks, finds them again, and forgets those whose code is overwritten.
//
// A block is kept only while its code is what RDRAM holds, and what the instruction cache would give. Any other code
// passes through the real fetch each time that it runs.
#include "machine/cpu/memory/memory.h"

enum { STEPS_PER_BLOCK_LIMIT = BLOCK_SIZE_LIMIT };

typedef struct {
    machine *m;
    cpu_step *first, *next;
    uint64_t start;
    translation place; // of the start, if the block is to be kept
    bool kept;
    uint32_t size; // so far, in bytes
    uint32_t last_word;
    cpu_operation last_operation;
    unsigned cycles;
} builder;

static uint32_t pc_of(const builder *b) { return b->start + b->size; }

static cpu_step *add_step(builder *b, cpu_action a, uint32_t pc, bool in_delay_slot) {
    const step_handlers *handlers = b->m->core.code.handlers;
    const void *const *pairs = handlers->pairs[b->last_operation];
    if (pairs && pairs[a.operation]) b->next[-1].handler = pairs[a.operation];
    b->last_operation = a.operation;
    *b->next = (cpu_step){.handler = handlers->singles[a.operation],
                          .operand = a.operand,
                          .pc = pc,
                          .cycles = b->cycles,
                          .operation = a.operation,
                          .to = a.to,
                          .s = a.s,
                          .t = a.t,
                          .in_delay_slot = in_delay_slot};
    return b->next++;
}

// Reads the word that is `ahead` bytes past the end of the block.
static bool fetch(builder *b, uint32_t ahead, uint32_t *word) {
    machine *m = b->m;
    uint32_t offset = b->size + ahead;
    if (b->kept) {
        translation place = b->place;
        place.physical += offset;
        if (offset >= BLOCK_SIZE_LIMIT || (place.mapped && b->start % PAGE_SIZE + offset >= PAGE_SIZE)) return false;
        return glow64_code_cache_lasting_word(m, b->start + offset, place, word);
    }
    if (!offset && m->cpu.deferred_branch) {
        *word = m->cpu.deferred_branch;
        m->cpu.deferred_branch = 0;
        return true;
    }
    m->cpu.pc = b->start + offset;
    m->in_delay_slot = offset;
    return glow64_memory_fetch(m, word);
}

// Accounts for an instruction's way into the pipeline.
static void issue(builder *b, uint32_t word) {
    bool through_cache = b->kept && b->place.cached;
    if (!b->size || (through_cache && pc_of(b) % CODE_LINE_SIZE == 0)) {
        uint32_t tag = through_cache ? code_tag_of(b->place.physical + b->size) : 0;
        cpu_step *line = add_step(b, (cpu_action){.operation = OP_LINE, .operand = (int32_t)tag}, pc_of(b), false);
        line->slot = through_cache ? code_slot_of(pc_of(b)) : NO_CODE_SLOT;
    }
    if (!b->size && b->kept && b->start == extend_word(b->start) && b->m->core.code.native.code)
        add_step(b, (cpu_action){.operation = OP_NATIVE}, pc_of(b), false);
    if (b->kept && !through_cache) b->cycles += STALL_UNCACHED_READ;
    b->cycles += glow64_cpu_interlock(b->last_word, word);
}

static void retire(builder *b, uint32_t word) {
    b->cycles += glow64_cpu_cycles(word);
    b->last_word = word;
    b->size += 4;
}

// `lui` and the instruction that supplies the lower half make one constant.
static bool completes_constant(builder *b, cpu_action a) {
    cpu_step *last = b->next - 1;
    if (b->last_operation != OP_OR || last->s || last->t || a.to != last->to || a.s != last->to || a.t) return false;
    if (a.operation == OP_ADDU) last->operand = (int32_t)((uint32_t)last->operand + a.operand);
    if (a.operation == OP_OR) last->operand |= a.operand;
    return a.operation == OP_ADDU || a.operation == OP_OR;
}

static void add_instruction(builder *b, uint32_t word, cpu_instruction in, bool in_delay_slot) {
    issue(b, word);
    if (in.first.operation && !completes_constant(b, in.first)) add_step(b, in.first, pc_of(b), in_delay_slot);
    if (in.second.operation) add_step(b, in.second, pc_of(b), in_delay_slot);
    retire(b, word);
}

static cpu_step *add_exit(builder *b, cpu_action a, uint32_t pc) {
    // The TLB may move any other page.
    uint32_t target = a.operand;
    bool is_fixed = b->place.mapped ? (target ^ (uint32_t)b->start) < PAGE_SIZE : (target ^ pc) >> 29 == 0;
    a.operand |= UNLINKED;
    cpu_step *exit = add_step(b, a, pc, false);
    exit->is_indirect = a.operation == OP_JUMP_REGISTER;
    exit->may_link = b->kept && is_fixed && !exit->is_indirect;
    return exit;
}

static void add_way_on(builder *b) {
    add_exit(b, (cpu_action){.operation = OP_JUMP, .operand = (int32_t)pc_of(b)}, pc_of(b) - 4);
}

static cpu_operation opposite(cpu_operation branch) {
    return branch == OP_BEQ ? OP_BNE : branch == OP_BNE ? OP_BEQ : branch == OP_BLT ? OP_BGE : OP_BLT;
}

// Has a branch look at a copy of any register that is overwritten before it acts.
static void protect(builder *b, cpu_action *branch, cpu_action writer, uint32_t pc) {
    if (!writer.operation || !writer.to || branch->operation == OP_JUMP) return;
    if (branch->s != writer.to && branch->t != writer.to) return;
    add_step(b, (cpu_action){.operation = OP_OR, .to = REGISTER_COMPARED, .s = writer.to}, pc, false);
    if (branch->s == writer.to) branch->s = REGISTER_COMPARED;
    if (branch->t == writer.to) branch->t = REGISTER_COMPARED;
}

// Returns whether the block goes on after it.
static bool add_branch(builder *b, uint32_t word, cpu_instruction in, uint32_t delay_word) {
    uint32_t pc = pc_of(b);
    cpu_action branch = in.first;
    if (branch.operation == OP_JUMP_REGISTER) branch.t = 0;
    cpu_instruction delay = glow64_cpu_decode(delay_word, pc + 4, b->m->core.mode);
    if (leaves_block(delay.first.operation))
        delay = (cpu_instruction){.first = {.operation = OP_DEFER_BRANCH, .operand = (int32_t)delay_word},
                                  .ends_block = true};
    issue(b, word);
    if (branch.to != REGISTER_SINK) {
        bool is_narrow = b->start == extend_word(b->start); // and so the address is a plain constant
        cpu_action link = {.operation = is_narrow ? OP_OR : OP_LINK, .to = branch.to, .operand = (int32_t)(pc + 8)};
        protect(b, &branch, link, pc);
        add_step(b, link, pc, false);
    }
    retire(b, word);
    if (in.likely && branch.operation != OP_JUMP) {
        cpu_action skip = {
            .operation = opposite(branch.operation), .s = branch.s, .t = branch.t, .operand = (int32_t)(pc + 8)};
        add_exit(b, skip, pc)->cycles++; // the skipped slot still takes its cycle
        branch.operation = OP_JUMP;
    }
    protect(b, &branch, delay.first, pc);
    add_instruction(b, delay_word, delay, true);
    add_exit(b, branch, pc);
    if (branch.operation >= OP_JUMP) return false;
    if (delay.ends_block) add_way_on(b);
    return !delay.ends_block;
}

// Returns false if not even one instruction could be fetched.
static bool build(builder *b) {
    b->next = b->first;
    uint32_t word, delay_word;
    while ((b->kept || !b->size) && fetch(b, 0, &word)) {
        cpu_instruction in = glow64_cpu_decode(word, pc_of(b), b->m->core.mode);
        if (!leaves_block(in.first.operation)) {
            add_instruction(b, word, in, false);
            if (in.ends_block) break;
        } else if (!fetch(b, 4, &delay_word)) {
            if (!b->kept) b->m->cpu.gpr[in.first.to] = b->start + 8; // a call links even if its delay slot faults
            break;
        } else if (!add_branch(b, word, in, delay_word)) {
            return true;
        }
    }
    if (b->size) add_way_on(b);
    return b->size;
}

static bool is_full(const decoded_code *code) {
    return code->native.is_full || code->block_count == BLOCK_LIMIT ||
           code->step_count + STEPS_PER_BLOCK_LIMIT > STEP_LIMIT;
}

static const code_block *kept_block(machine *m, uint64_t pc) {
    decoded_code *code = &m->core.code;
    cpu_mode mode = m->core.mode;
    translation place = glow64_translate(m, pc, mode);
    if (place.fault || place.physical >= RDRAM_SIZE || pc % 4 || mode & MODE_LITTLE_ENDIAN) return NULL;
    m->core.remembers_mappings |= place.mapped;
    uint32_t *first = &code->first_in_region[place.physical / BLOCK_SIZE_LIMIT];
    for (uint32_t i = *first; i; i = code->blocks[i].next) {
        const code_block *found = &code->blocks[i];
        if (found->pc == pc && found->physical == place.physical && found->mode == mode &&
            found->cached == place.cached)
            return found;
    }
    builder b = {.m = m, .first = &code->steps[code->step_count], .start = pc, .place = place, .kept = true};
    if (is_full(code) || !build(&b)) return NULL;
    code->blocks[code->block_count] = (code_block){.pc = pc,
                                                   .physical = place.physical,
                                                   .size = b.size,
                                                   .mode = mode,
                                                   .cached = place.cached,
                                                   .first_step = code->step_count,
                                                   .next = *first};
    *first = code->block_count++;
    code->step_count += b.next - b.first;
    glow64_memory_mark(m, place.physical, place.physical + b.size, PAGE_HAS_CODE, 0);
    return &code->blocks[*first];
}

cpu_step *glow64_blocks_find(machine *m) {
    decoded_code *code = &m->core.code;
    uint64_t pc = wide_address(&m->cpu, m->cpu.pc);
    const code_block *found = m->cpu.deferred_branch ? NULL : kept_block(m, pc);
    if (found) {
        *recent_block_for(code, pc) =
            (recent_block){.pc = pc, .context = code->context, .first_step = found->first_step};
        return &code->steps[found->first_step];
    }
    builder b = {.m = m, .first = code->steps, .start = m->cpu.deferred_branch ? pc - 4 : pc};
    return build(&b) ? b.first : NULL;
}

void glow64_blocks_forget_addresses(decoded_code *code) {
    code->context += CONTEXT_GENERATION;
    if (code->context >= CONTEXT_GENERATION) return;
    memset(code->recent, 0, sizeof code->recent); // the count has wrapped round
    memset(code->native.recent, 0, sizeof code->native.recent);
    code->context += CONTEXT_GENERATION;
}

void glow64_blocks_forget(decoded_code *code, uint32_t start, uint32_t end) {
    uint32_t first_region = start < BLOCK_SIZE_LIMIT ? 0 : start / BLOCK_SIZE_LIMIT - 1;
    for (uint32_t region = first_region; region * BLOCK_SIZE_LIMIT < end; region++) {
        for (uint32_t *link = &code->first_in_region[region]; *link;) {
            code_block *found = &code->blocks[*link];
            if (found->physical >= end || found->physical + found->size <= start) {
                link = &found->next;
                continue;
            }
            // Branches stay linked to it, and are sent on from there.
            cpu_step *second = &code->steps[found->first_step + 1];
            if (second->operation == OP_NATIVE) glow64_cpu_forget_native(&code->native, second);
            second->handler = code->handlers->forgotten;
            *link = found->next;
            *recent_block_for(code, found->pc) = (recent_block){0};
        }
    }
}

void glow64_blocks_begin(machine *m, const step_handlers *handlers) {
    decoded_code *code = &m->core.code;
    code->context = (code->context & ~(uint32_t)CONTEXT_MODE) | m->core.mode;
    if (code->handlers && !is_full(code)) return;
    if (code->handlers) memset(code->first_in_region, 0, sizeof code->first_in_region);
    glow64_cpu_clear_native(&code->native);
    code->handlers = handlers;
    code->block_count = 1;
    code->step_count = PASSING_STEPS;
    glow64_blocks_forget_addresses(code);
}
