// The dearest part of an op is the indirect jump to its handler. So these passes leave work out, and bring those with
// the same handler together, which then runs them in a loop.
#include "rsp/streamline.h"

static bool steps_a_register(const rsp_task *task) {
    return (task->instruction.slot == ADDIU || task->instruction.slot == ADDI) && task->op.d == task->op.s;
}

// The scalar registers that a task needs for anything but the base of an address, or replaces.
static uint32_t scalars_needed(const rsp_task *task) {
    const rsp_instruction *instruction = &task->instruction;
    if (!addresses_dmem(instruction)) return instruction->reads.scalars | instruction->writes.scalars;
    return instruction->writes.scalars | (instruction->traits & READS_RT ? 1U << task->op.t : 0);
}

// Holds back each step of a pointer for as long as loads and stores can add it to their offsets instead.
static unsigned merge_pointer_steps(rsp_task *tasks, unsigned count) {
    rsp_task steps[32];
    uint32_t held = 0;
    unsigned kept = 0;
    for (unsigned i = 0; i < count; i++) {
        rsp_task task = tasks[i];
        bool is_held = task.op.s < 32 && held >> task.op.s & 1;
        int sum = is_held ? steps[task.op.s].op.immediate + task.op.immediate : 0;
        if (is_held && steps_a_register(&task) && sum == (int16_t)sum) {
            steps[task.op.s].op.immediate = (int16_t)sum;
            continue;
        }
        for (uint32_t needed = held & scalars_needed(&task); needed; needed &= needed - 1)
            tasks[kept++] = steps[__builtin_ctz(needed)];
        held &= ~scalars_needed(&task);
        if (steps_a_register(&task)) {
            steps[task.op.s] = task;
            held |= 1U << task.op.s;
        } else {
            if (addresses_dmem(&task.instruction) && held >> task.op.s & 1) task.op.immediate = (int16_t)sum;
            tasks[kept++] = task;
        }
    }
    for (; held; held &= held - 1) tasks[kept++] = steps[__builtin_ctz(held)];
    return kept;
}

static bool in_vector_unit(const rsp_task *task) { return task->instruction.traits & IN_VECTOR_UNIT; }

// The vector and control registers, which are all that the two units share.
static uint64_t shared(rsp_register_set set) { return (uint64_t)(set.controls != 0) << 32 | set.vectors; }

// Microcode takes turns between the two units, so that they issue together. This lets each run on, in its own order,
// for as long as it needs nothing of the other.
static rsp_op *separate_units(const rsp_task *tasks, unsigned count, rsp_op *ops) {
    bool done[MOST_TASKS] = {0};
    for (unsigned first = 0; first < count; first++) {
        if (done[first]) continue;
        uint64_t skipped_reads = 0, skipped_writes = 0;
        for (unsigned i = first; i < count; i++) {
            if (done[i]) continue;
            uint64_t reads = shared(tasks[i].instruction.reads), writes = shared(tasks[i].instruction.writes);
            if (in_vector_unit(&tasks[i]) != in_vector_unit(&tasks[first])) {
                skipped_reads |= reads;
                skipped_writes |= writes;
            } else if (skipped_writes & (reads | writes) || skipped_reads & writes) {
                break;
            } else {
                *ops++ = tasks[i].op;
                done[i] = true;
            }
        }
    }
    return ops;
}

static void drop_unread_results(rsp_handler *const *handlers, rsp_task *tasks, unsigned count) {
    uint32_t replaced = 0; // later in the block, before anything reads them
    while (count--) {
        rsp_task *task = &tasks[count];
        const rsp_instruction *instruction = &task->instruction;
        unsigned slot = instruction->slot;
        if (slot >= VMULF && slot <= VMADH && handlers[UNREAD + slot - VECTOR] &&
            instruction->writes.vectors & replaced)
            task->op.run = handlers[UNREAD + slot - VECTOR];
        bool writes_one_lane = slot >= VRCP && slot <= VRSQH;
        if (in_vector_unit(task) && !writes_one_lane) replaced |= instruction->writes.vectors;
        replaced &= ~instruction->reads.vectors;
    }
}

rsp_op *glow64_rsp_streamline(rsp_handler *const *handlers, rsp_task *tasks, unsigned count, rsp_op *ops) {
    drop_unread_results(handlers, tasks, count);
    return separate_units(tasks, merge_pointer_steps(tasks, count), ops);
}
