// These passes leave work out. The slowest part of an interpreted op is the jump to its handler, so one more brings
// together the ops that can share a handler.
#include "rsp/blocks/streamline.h"

#include "rsp/blocks/scalar.h"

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
            steps[task.op.s].op.immediate = sum;
            continue;
        }
        for (uint32_t needed = held & scalars_needed(&task); needed; needed &= needed - 1)
            tasks[kept++] = steps[__builtin_ctz(needed)];
        held &= ~scalars_needed(&task);
        if (steps_a_register(&task)) {
            steps[task.op.s] = task;
            held |= 1U << task.op.s;
        } else {
            if (addresses_dmem(&task.instruction) && held >> task.op.s & 1) task.op.immediate = sum;
            tasks[kept++] = task;
        }
    }
    for (; held; held &= held - 1) tasks[kept++] = steps[__builtin_ctz(held)];
    return kept;
}

static bool in_vector_unit(const rsp_task *task) { return task->instruction.traits & IN_VECTOR_UNIT; }

// The control registers count as one, since two numbers name VCE.
static bool overlap(rsp_register_set a, rsp_register_set b) {
    return a.scalars & b.scalars || a.vectors & b.vectors || (a.controls && b.controls);
}

static bool writes_dmem(const rsp_instruction *instruction) {
    return reaches_outside(instruction) || (instruction->traits & MOVES) == STORES;
}

// The vector unit keeps its own order, for the accumulator's sake.
static bool must_follow(const rsp_task *later, const rsp_task *earlier) {
    const rsp_instruction *a = &earlier->instruction, *b = &later->instruction;
    return overlap(a->writes, b->reads) || overlap(a->writes, b->writes) || overlap(a->reads, b->writes) ||
           (in_vector_unit(earlier) && in_vector_unit(later)) ||
           (writes_dmem(a) && (writes_dmem(b) || addresses_dmem(b))) || (addresses_dmem(a) && writes_dmem(b));
}

// Microcode takes turns between the two units, so that they issue together. This lets the scalar ops that can pair run
// on for as long as they need nothing of the others, and then the others likewise.
void glow64_rsp_gather_scalar_ops(const rsp_task *tasks, unsigned count, rsp_op *ops) {
    enum { PLACED = UINT8_MAX };
    uint8_t waits_for[MOST_TASKS] = {0};
    bool can_pair[MOST_TASKS];
    for (unsigned i = 0; i < count; i++) {
        can_pair[i] = glow64_rsp_can_pair(&tasks[i].op);
        for (unsigned before = 0; before < i; before++) waits_for[i] += must_follow(&tasks[i], &tasks[before]);
    }
    for (bool pairing = false, placed_all = false; !placed_all; pairing = !pairing) {
        placed_all = true;
        for (unsigned i = 0; i < count; i++) {
            if (!waits_for[i] && can_pair[i] == pairing) {
                *ops++ = tasks[i].op;
                waits_for[i] = PLACED;
                for (unsigned after = i + 1; after < count; after++)
                    waits_for[after] -= must_follow(&tasks[after], &tasks[i]);
            }
            placed_all &= waits_for[i] == PLACED;
        }
    }
}

// A copy of a register, or a constant.
static rsp_task move_task(rsp_handler *const *handlers, unsigned to, unsigned from, int32_t constant) {
    enum { ORI_WORD = (ORI - PRIMARY) << 26 };
    rsp_task task = {.instruction = glow64_rsp_decode(ORI_WORD | from << 21 | to % 32 << 16),
                     .op = {.run = handlers[ORI], .d = to, .s = from, .immediate = constant}};
    if (to == COMPARED) task.instruction.writes.scalars = 0;
    return task;
}

// Takes the branch out, to act after its delay slot. In its place go its link, and a copy of any register of its own
// that is overwritten until then.
static rsp_task hold_branch_back(rsp_handler *const *handlers, rsp_task *tasks, unsigned *count) {
    unsigned at = 0, replacing = 0;
    while (!(tasks[at].instruction.traits & BRANCHES)) at++;
    rsp_task branch = tasks[at], replacements[2];
    uint32_t overwritten = 0;
    for (unsigned i = at; i < *count; i++) overwritten |= tasks[i].instruction.writes.scalars;
    overwritten &= branch.instruction.reads.scalars;
    if (overwritten) {
        unsigned number = __builtin_ctz(overwritten);
        replacements[replacing++] = move_task(handlers, COMPARED, number, 0);
        if (branch.op.s == number) branch.op.s = COMPARED;
        if (branch.op.t == number) branch.op.t = COMPARED;
    }
    if (branch.op.d != DISCARD) replacements[replacing++] = move_task(handlers, branch.op.d, 0, branch.op.branch.link);
    memmove(tasks + at + replacing, tasks + at + 1, (*count - at - 1) * sizeof *tasks);
    memcpy(tasks + at, replacements, replacing * sizeof *tasks);
    *count += replacing - 1;
    return branch;
}

static void drop_unread_results(rsp_handler *const *handlers, rsp_task *tasks, unsigned count) {
    uint32_t replaced = 0; // later in the block, before anything reads them
    while (count--) {
        rsp_task *task = &tasks[count];
        const rsp_instruction *instruction = &task->instruction;
        unsigned slot = instruction->slot;
        if (slot >= VMULF && slot <= VMADH && handlers[UNREAD + slot - VECTOR] &&
            instruction->writes.vectors & replaced)
            task->op.run = handlers[task->instruction.slot = UNREAD + slot - VECTOR];
        if (in_vector_unit(task) && !writes_one_lane(instruction)) replaced |= instruction->writes.vectors;
        replaced &= ~instruction->reads.vectors;
    }
}

unsigned glow64_rsp_streamline(rsp_handler *const *handlers, rsp_task *tasks, unsigned count, rsp_block *block) {
    rsp_task last = {0};
    if (block->has_delay_slot) last = hold_branch_back(handlers, tasks, &count);
    last.op = glow64_rsp_last_op(block, block->has_delay_slot ? &last.op : NULL);
    drop_unread_results(handlers, tasks, count);
    count = merge_pointer_steps(tasks, count);
    tasks[count] = last;
    return count + 1;
}
