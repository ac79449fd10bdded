#include "machine/machine.h"

enum { AREA_SIZE = 8 << 20 };

typedef void native_entry(STENCIL_PARAMETERS);

static const native_block *native_of(const cpu_step *block) { return native_pointer(block->operand); }

void glow64_cpu_start_native(native_blocks *native) {
    native->code = glow64_native_create(IF_NATIVE(glow64_cpu_stencils), AREA_SIZE);
}

void glow64_cpu_clear_native(native_blocks *native) {
    if (!native->code) return;
    glow64_native_clear(native->code);
    native->is_full = false;
    native_address in_full = glow64_native_add(native->code, AREA_HOT, STENCIL_RUN_IN_FULL, (hole_values){0}).hot;
    for (cpu_operation operation = 0; operation < OPERATION_COUNT; operation++) {
        unsigned stencil = FIRST_UNCACHED_STENCIL + operation;
        native->slow_routines[operation] =
            glow64_native_has(native->code, stencil)
                ? glow64_native_add(native->code, AREA_HOT, stencil, (hole_values){.target = in_full}).hot
                : in_full;
    }
    native->leave = glow64_native_add(native->code, AREA_HOT, STENCIL_LEAVE, (hole_values){0}).hot;
}

bool glow64_cpu_make_native(machine *m, cpu_step *block) {
    block->operand = (int32_t)native_address_of(glow64_cpu_translate(m, block - 1));
    m->core.code.native.is_full |= !block->operand;
    return block->operand;
}

// The interpreter finds a branch's target, and native code follows once that has some too.
static void link_branch(decoded_code *code, step_record *exit) {
    cpu_step *branch = exit->step;
    if (exit->is_linked || !leaves_block(branch->operation) || !branch->may_link || branch->operand & UNLINKED) return;
    const cpu_step *target = linked_block(branch) + 1;
    if (target->handler == code->handlers->forgotten) {
        branch->operand = (int32_t)(branch_target_of(branch) | UNLINKED);
    } else if (target->operation == OP_NATIVE && target->operand) {
        glow64_native_retarget(code->native.code, exit->branch, native_of(target)->code);
        exit->is_linked = true;
    }
}

native_stop glow64_cpu_run_natively(machine *m, cpu_step *block, int64_t budget) {
    decoded_code *code = &m->core.code;
    native_blocks *native = &code->native;
    native_address start = native_of(block)->code;
    uint64_t pc = extend_word(block->pc);
    *recent_native_for(native, pc) = (recent_native){.pc = pc, .context = code->context, .code = start};
    native->exit = NULL;
    native->plain_page = NO_KEY;
    ((native_entry *)native_pointer(start))(&m->cpu.gpr[MIDDLE_REGISTER], budget, 0, 0, 0);
    if (!native->exit) return (native_stop){0};
    link_branch(code, native->exit);
    return (native_stop){.at = native->exit->step, .budget = native->budget_at_exit + native->exit->charged};
}

void glow64_cpu_forget_native(native_blocks *native, cpu_step *block) {
    if (!block->operand) return;
    glow64_native_divert(native->code, native_of(block)->code, native_of(block)->search);
    *recent_native_for(native, block->pc) = (recent_native){0};
}
