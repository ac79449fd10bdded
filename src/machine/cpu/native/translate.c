// Makes a block's native code, a step at a time.
#include "machine/cpu/memory/memory.h"

enum { MOST_STENCILS_OF_A_STEP = 8 };

typedef struct {
    native_blocks *native;
    native_code *code;
    held_operands held;
    int charged;
} translator;

static native_copy add(translator *t, unsigned stencil, hole_values values) {
    return glow64_native_add(t->code, AREA_HOT, stencil, values);
}

static step_record *add_record(native_code *code, step_record record) {
    step_record *kept = glow64_native_add_data(code, sizeof record);
    *kept = record;
    return kept;
}

static void add_operation(translator *t, cpu_step *step) {
    cpu_operation operation = step->operation;
    if (!is_slow(operation)) glow64_native_load_operands(t->code, &t->held, step->s, step->t);
    if (writes_one_half(operation)) glow64_native_load_result(t->code, &t->held, step->to);

    unsigned stencil =
        is_slow(operation) ? STENCIL_JUMP : STENCIL_OF(operation, form_of(step->s, step->t, step->operand));
    step_record *slow = NULL;
    native_address stub = 0;
    if (is_slow(operation) || glow64_native_may_exit(t->code, stencil)) {
        slow = add_record(
            t->code, (step_record){.step = step, .run = glow64_cpu_steps_in_full[operation], .charged = t->charged});
        stub = glow64_native_add_stub(t->code, t->native->slow_routines[operation], slow);
    }
    add(t, stencil, (hole_values){.exit = stub, .target = stub, .small = step->operand, .word = step->operand});

    bool has_result = step->to && step->to != REGISTER_SINK && !is_slow(operation);
    if (is_slow(operation) || writes_hi_and_lo(operation)) t->held = (held_operands){0};
    if (step->to && !is_store(operation)) t->held.result = has_result ? step->to : 0;
    if (slow) slow->resume = t->code->next[AREA_HOT], slow->held = t->held;
    if (has_result) glow64_native_store_result(t->code, &t->held, step->to);
}

// Goes to the block at an address that cannot be linked to, if that is recent.
static native_address add_search(translator *t, uint32_t pc, native_address exit) {
    hole_values values = {.word = (int32_t)pc, .exit = exit};
    native_address search = glow64_native_add(t->code, AREA_STUBS, STENCIL_CONSTANT_TO_S, values).hot;
    glow64_native_add(t->code, AREA_STUBS, STENCIL_JUMP_TO_RECENT, values);
    return search;
}

// When time is up, the interpreter finishes the block.
static void add_branch(translator *t, cpu_step *step) {
    step_record *record = add_record(t->code, (step_record){.step = step, .charged = step->cycles});
    native_address exit = glow64_native_add_stub(t->code, t->native->leave, record);
    add(t, STENCIL_CHARGE, (hole_values){.small = step->cycles - t->charged, .exit = exit});
    t->charged = step->cycles;
    if (step->operation != OP_JUMP) glow64_native_load_operands(t->code, &t->held, step->s, step->t);
    if (step->is_indirect) {
        add(t, step->s ? STENCIL_JUMP_TO_RECENT : STENCIL_JUMP, (hole_values){.exit = exit, .target = exit});
        return;
    }
    unsigned stencil =
        step->operation == OP_JUMP ? STENCIL_JUMP : STENCIL_OF(step->operation, form_of(step->s, step->t, 0));
    record->branch =
        add(t, stencil, (hole_values){.target = step->may_link ? exit : add_search(t, branch_target_of(step), exit)});
}

// Misses are hard for the host to predict. Where they take no time and can lose no copy, the tag is just stored.
static void add_line(translator *t, const machine *m, const cpu_step *step) {
    size_t distance = offsetof(machine, core.code_cache.lines) + step->slot * sizeof(code_line) -
                      offsetof(machine, cpu.gpr[MIDDLE_REGISTER]);
    bool is_plain = !code_fill_stall(m) && !m->core.code_cache.page_was_copied[step->operand >> PAGE_BITS];
    add(t, is_plain ? STENCIL_PLAIN_LINE : STENCIL_LINE,
        (hole_values){.data = distance, .word = step->operand, .small = (int32_t)code_fill_stall(m)});
}

const native_block *glow64_cpu_translate(machine *m, cpu_step *first) {
    native_blocks *native = &m->core.code.native;
    cpu_step *last = first;
    while (last->operation < OP_JUMP) last++;
    if (!glow64_native_has_room(native->code, MOST_STENCILS_OF_A_STEP * (last + 1 - first))) return NULL;

    translator t = {.native = native, .code = native->code};
    native_block *block = glow64_native_add_data(t.code, sizeof *block);
    block->code = t.code->next[AREA_HOT];
    step_record *start = add_record(t.code, (step_record){.step = first});
    block->search = add_search(&t, first->pc, glow64_native_add_stub(t.code, native->leave, start));
    for (cpu_step *step = first; step <= last; step++) {
        if (step->operation == OP_LINE)
            add_line(&t, m, step);
        else if (leaves_block(step->operation))
            add_branch(&t, step);
        else if (step->operation != OP_NATIVE)
            add_operation(&t, step);
    }
    return block;
}
