// Makes a block's native code, a task at a time.
#include "rsp/registers.h"

enum { NO_VECTOR = UINT8_MAX };
enum { SITE_STEP = GLOW64_RSP_MEMORY_SIZE + 4 * 37 }; // keeps keys apart, and spreads them over the known jumps

typedef struct {
    rsp_native *native;
    native_code *code;
    rsp_block *block;
    const rsp_task *tasks;
    unsigned count, at;
    uint8_t shortcuts[MOST_TASKS];
    held_operands held;
    uint8_t vs, vt, slots[MOST_VECTOR_SLOTS]; // the vector registers whose values those hold
} translator;

static native_copy add(translator *t, unsigned stencil, hole_values values) {
    return glow64_native_add(t->code, AREA_HOT, stencil, values);
}

static rsp_exit *add_exit(translator *t, const rsp_op *op, native_address *stub) {
    rsp_exit *exit = glow64_native_add_data(t->code, sizeof *exit);
    *exit = (rsp_exit){.block = t->block, .op = op};
    *stub = glow64_native_add_stub(t->code, t->native->leave, exit);
    return exit;
}

static native_address exit_to(translator *t, const rsp_op *op) {
    native_address stub;
    add_exit(t, op, &stub);
    return stub;
}

// A copy of what stencils read from an op. Ops that agree in that share one, which spares the host's cache.
static native_address copy_of(translator *t, const rsp_task *task) {
    uint8_t group = task->instruction.traits & WHOLE_GROUP ? task->op.t : 0, element = task->op.element;
    halves pattern = (halves)task->op.pattern;
    uint64_t hash = (pattern[0] + 3 * pattern[1] + element) * 0x9E3779B97F4A7C15 >> 32;
    rsp_op **known = &t->native->copies[hash * KNOWN_COPIES >> 32], *copy = *known;
    halves difference = copy ? (halves)copy->pattern ^ pattern : (halves){0};
    if (!copy || copy->t != group || copy->element != element || difference[0] | difference[1]) {
        copy = *known = glow64_native_add_data(t->code, sizeof *copy);
        *copy = (rsp_op){.t = group, .element = element, .pattern = task->op.pattern};
    }
    return native_address_of(copy);
}

// Vectors

static void forget_vectors(translator *t) {
    t->vs = t->vt = NO_VECTOR;
    memset(t->slots, NO_VECTOR, sizeof t->slots);
}

static unsigned vs_of(const rsp_task *task) {
    return task->instruction.traits & (READS_VS | WRITES_VS) || writes_one_lane(&task->instruction) ? task->op.s
                                                                                                    : NO_VECTOR;
}

static unsigned vt_of(const rsp_task *task) {
    return task->instruction.traits & (READS_VT | WRITES_VT) ? task->op.t : NO_VECTOR;
}

static unsigned vd_of(const rsp_task *task) {
    const rsp_instruction *instruction = &task->instruction;
    bool is_plain = !(instruction->traits & WHOLE_GROUP) && instruction->slot < UNREAD;
    return instruction->writes.vectors && is_plain ? task->op.d : NO_VECTOR;
}

// The task that next reads a register's present value, or the count of them all.
static unsigned next_use(const translator *t, unsigned vector) {
    for (unsigned i = t->at + 1; vector != NO_VECTOR && i < t->count; i++) {
        if (vs_of(&t->tasks[i]) == vector || vt_of(&t->tasks[i]) == vector) return i;
        if (vd_of(&t->tasks[i]) == vector) break;
    }
    return t->count;
}

static void load_vector(translator *t, uint8_t *held, unsigned vector, unsigned from_slot, unsigned from_memory) {
    if (vector == NO_VECTOR || *held == vector) return;
    const uint8_t *slot = memchr(t->slots, (int)vector, sizeof t->slots);
    add(t, slot ? from_slot + (slot - t->slots) : from_memory, (hole_values){.data = vector * sizeof(lanes)});
    *held = vector;
}

// Reading a vector back from memory takes the host longer than most instructions do. So a result also takes the slot
// that is not needed for longest.
static void store_vector(translator *t, unsigned vector) {
    add(t, STENCIL_STORE_VD, (hole_values){.data = vector * sizeof(lanes)});
    t->vs = vector;
    if (t->vt == vector) t->vt = NO_VECTOR;
    unsigned slot_count = t->native->vector_slots, chosen = slot_count, latest = next_use(t, vector);
    for (unsigned i = 0; i < slot_count; i++) {
        if (t->slots[i] == vector) t->slots[i] = NO_VECTOR;
        unsigned use = next_use(t, t->slots[i]);
        if (use > latest) chosen = i, latest = use;
    }
    if (chosen == slot_count) return;
    add(t, STENCIL_VD_TO_SLOT + chosen, (hole_values){0});
    t->slots[chosen] = vector;
}

// Instructions

static bool is_computation(unsigned slot) { return (slot >= COP2 && slot < VECTOR_LOAD) || slot >= VRESERVED; }

static bool moves_dma_register(const rsp_instruction *instruction) {
    glow64_rsp_register index = field_cop0(instruction->word);
    return instruction->slot == MFC0 ? tells_of_dma(index) : instruction->slot == MTC0 && is_dma_address(index);
}

static operand_form form_for(const rsp_task *task, unsigned s, unsigned t) {
    unsigned slot = task->instruction.slot;
    if (slot >= VECTOR_LOAD && slot < UNASSIGNED) return s ? FORM_S_I : FORM_CONSTANT;
    if (is_computation(slot) || moves_dma_register(&task->instruction)) return FORM_S_T_I;
    return form_of(s, t, task->op.immediate);
}

static operand_form load_operands(translator *t, const rsp_task *task) {
    unsigned s = task->instruction.traits & READS_RS ? task->op.s : 0;
    unsigned rt = task->instruction.traits & READS_RT ? task->op.t : 0;
    glow64_native_load_operands(t->code, &t->held, s, rt);
    operand_form form = form_for(task, s, rt);
    if (task->instruction.traits & READS_RT && !rt && form_has_t(form)) { // a move of zero out of the unit
        add(t, STENCIL_LOAD_T, (hole_values){0});
        t->held.t = 0;
    }
    load_vector(t, &t->vs, vs_of(task), STENCIL_SLOT_TO_VS, STENCIL_LOAD_VS);
    load_vector(t, &t->vt, vt_of(task), STENCIL_SLOT_TO_VT, STENCIL_LOAD_VT);
    if (task->instruction.traits & IN_VECTOR_UNIT && vt_of(task) != NO_VECTOR && task->op.element > 1) {
        add(t, STENCIL_SELECT, (hole_values){.data = copy_of(t, task)});
        t->vt = NO_VECTOR;
    }
    return form;
}

static void add_instruction(translator *t, const rsp_task *task, const rsp_op *op) {
    const rsp_instruction *instruction = &task->instruction;
    operand_form form = load_operands(t, task);
    unsigned stencil = STENCIL_OF(instruction->slot, is_computation(instruction->slot) ? t->shortcuts[t->at] : form);
    if (moves_dma_register(instruction)) stencil = STENCIL_DMA_REGISTER + field_cop0(instruction->word);
    hole_values values = {.small = op->immediate, .word = op->immediate, .data = copy_of(t, task)};
    if (addresses_dmem(instruction) && !form_has_s(form)) values.small &= ADDRESS_MASK;
    if (glow64_native_may_exit(t->code, stencil)) values.exit = exit_to(t, op);
    add(t, stencil, values);

    bool calls = reaches_outside(instruction) && !moves_dma_register(instruction);
    if (calls) t->held = (held_operands){0};
    if (calls || (instruction->writes.vectors && instruction->traits & WHOLE_GROUP)) forget_vectors(t);
    if (vd_of(task) != NO_VECTOR)
        store_vector(t, op->d);
    else if (!instruction->writes.vectors && op->d != DISCARD)
        glow64_native_store_result(t->code, &t->held, op->d);
    else if (instruction->traits & (WRITES_RD | WRITES_RT))
        t->held.result = 0;
}

// The block is charged as if its branch were taken, which costs a cycle more.
static void add_end(translator *t, const rsp_task *task, const rsp_op *op) {
    native_address stub;
    rsp_exit *exit = add_exit(t, op, &stub);
    exit->charged = t->block->cycles + 1;
    exit->taken = true;
    add(t, STENCIL_CHARGE, (hole_values){.small = exit->charged, .exit = stub});
    unsigned slot = task->instruction.slot;
    if (t->block->has_delay_slot) {
        if (slot == JR || slot == JALR) exit->site = t->native->last_site += SITE_STEP;
        unsigned stencil = STENCIL_OF(slot, load_operands(t, task));
        native_copy branch = add(t, stencil, (hole_values){.target = stub, .word = (int32_t)exit->site});
        if (!t->block->polls) exit->jump = branch;
        if (exit->site || slot == J || slot == JAL) return;
    }
    exit = add_exit(t, op, &stub);
    exit->charged = t->block->cycles;
    add(t, STENCIL_REFUND, (hole_values){0});
    exit->jump = add(t, STENCIL_JUMP, (hole_values){.target = stub});
}

void glow64_rsp_translate(glow64_rsp *rsp, rsp_block *block, const rsp_task *tasks, unsigned count) {
    if (block->entry.in_delay_slot) return;
    for (unsigned i = 0; i + 1 < count; i++)
        if (tasks[i].instruction.traits & BRANCHES) return; // another is in its delay slot

    translator t = {.native = &rsp->native, .code = rsp->native.code, .block = block, .tasks = tasks, .count = count};
    forget_vectors(&t);
    glow64_rsp_find_shortcuts(tasks, count, t.shortcuts);
    hole_values values = {.data = (uint8_t *)block - rsp->blocks.memory, .exit = exit_to(&t, NULL)};
    block->native = add(&t, STENCIL_CHECK_CONTENTS, values).hot;
    for (; t.at + 1 < count; t.at++) add_instruction(&t, &tasks[t.at], &block->ops[t.at]);
    add_end(&t, &tasks[t.at], &block->ops[t.at]);
}
