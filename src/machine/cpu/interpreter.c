// Runs blocks. The loop walks their steps by pointer, keeps its state in host registers, and counts time only when it
// leaves a block.
//
// Jumping from one step to the next costs the host more than most steps do. So each pair of common operations has a
// handler too, which the compiler makes of the two.
#include "machine/cpu/instructions.h"

// Between two blocks, the budget is exact.
INLINE void publish_target(const cursor *c, uint64_t target) {
    set_pc(&c->m->cpu, target);
    c->m->in_delay_slot = false;
    c->m->now = c->m->deadline - c->budget;
}

INLINE uint64_t target_of(const cursor *c) {
    if (c->at->is_indirect) return S;
    return wide_address(&c->m->cpu, branch_target_of(c->at));
}

// Moves to the block at an address that it was at not long ago.
INLINE bool enter_recent(cursor *c, uint64_t target) {
    decoded_code *code = &c->m->core.code;
    const recent_block *recent = recent_block_for(code, target);
    if (!LIKELY(recent->pc == target && recent->context == code->context)) return false;
    set_pc(&c->m->cpu, target);
    c->at = &code->steps[recent->first_step];
    return true;
}

INLINE bool enter(cursor *c, uint64_t target) {
    if (!c->m->cpu.deferred_branch && enter_recent(c, target)) return true;
    publish_target(c, target);
    c->at = glow64_blocks_find(c->m);
    return c->at && resume(c, true);
}

INLINE outcome run_LINE(cursor *c) {
    if (code_cache_touch(&c->code_lines[c->at->slot], WORD_OF_STEP)) c->budget -= code_fill_stall(c->m);
    return COMPLETED;
}

// Native code runs until it meets a branch that it cannot take by itself.
INLINE outcome run_NATIVE(cursor *c) {
    if (c->m->ahead.active || !(c->at->operand || glow64_cpu_make_native(c->m, c->at))) return COMPLETED;
    native_stop stop = glow64_cpu_run_natively(c->m, c->at, c->budget);
    c->at = stop.at;
    c->budget = stop.budget;
    return stop.at ? MOVED : NOT_COMPLETED;
}

INLINE bool has_time_left(cursor *c) {
    c->budget -= c->at->cycles;
    return LIKELY(c->budget > 0);
}

INLINE outcome run_JUMP(cursor *c) {
    if (!has_time_left(c)) return TIME_IS_UP;
    if (!LIKELY(!(c->at->operand & UNLINKED))) return TARGET_UNKNOWN;
    c->at = linked_block(c->at);
    return ENTERED;
}

INLINE outcome run_JUMP_REGISTER(cursor *c) {
    if (!has_time_left(c)) return TIME_IS_UP;
    return enter_recent(c, S) ? ENTERED : TARGET_UNKNOWN;
}

#define CONDITIONAL_BRANCH(name)                                                                                       \
    INLINE outcome run_##name(cursor *c) { return takes_##name(c) ? run_JUMP(c) : COMPLETED; }
CONDITIONAL_BRANCHES(CONDITIONAL_BRANCH)

// clang-format off
#ifdef CPU_FEW_PAIRS
#define FIRSTS(X) X(LW)
#else
#define FIRSTS(X) \
    X(LINE) X(ADDU) X(OR) X(AND) X(SLT) X(SLTU) X(SLL) X(SRL) X(SRA) X(ADD) \
    X(LW) X(SW) X(LD) X(SD) X(LBU) X(LHU) X(LWC1) X(MUL_S) X(BEQ) X(BNE)
#endif
#define SECONDS(X, first) \
    X(first, LINE) X(first, ADDU) X(first, OR) X(first, AND) X(first, SLT) X(first, SLTU) X(first, SLL) X(first, SRL) \
    X(first, SRA) X(first, ADD) X(first, LW) X(first, SW) X(first, LD) X(first, SD) X(first, LBU) X(first, LHU) \
    X(first, LWC1) X(first, MUL_S) X(first, BEQ) X(first, BNE) X(first, BGE) X(first, JUMP) X(first, JUMP_REGISTER)

// NOLINTBEGIN(bugprone-macro-parentheses): statements and labels cannot have them
// Each handler has its own jump to the next, which the host predicts better than one shared `switch`.
#define NEXT_STEP() goto *(++c->at)->handler
#define RUN(name, otherwise) \
    switch (run_##name(c)) { \
    case COMPLETED: break; \
    case NOT_COMPLETED: goto otherwise; \
    case ENTERED: run_LINE(c); NEXT_STEP(); \
    case MOVED: goto *c->at->handler; \
    case TIME_IS_UP: goto time_is_up; \
    case TARGET_UNKNOWN: goto target_unknown; \
    }
#define SINGLE_HANDLER(name, ...) name: c->reach = EVERY_CASE; RUN(name, stop) NEXT_STEP();
#define PAIR_HANDLER(first, second) first##_##second: c->reach = USUAL_CASE; RUN(first, first) c->at++; RUN(second, second) NEXT_STEP();
#define PAIR_HANDLERS(first) SECONDS(PAIR_HANDLER, first)
#define SINGLE_ENTRY(name, ...) .singles[OP_##name] = &&name,
#define PAIR_ENTRY(first, second) [OP_##second] = &&first##_##second,
#define PAIR_ENTRIES(first) static const void *const after_##first[OPERATION_COUNT] = {SECONDS(PAIR_ENTRY, first)};
#define PAIR_ROW(first) .pairs[OP_##first] = after_##first,
// NOLINTEND(bugprone-macro-parentheses)

void glow64_cpu_run(machine *m) {
    FIRSTS(PAIR_ENTRIES)
    static const step_handlers handlers = {OPERATIONS(SINGLE_ENTRY) FIRSTS(PAIR_ROW) .forgotten = &&forgotten};
    static const uint64_t no_keys[DATA_SLOTS] = {[0 ... DATA_SLOTS - 1] = NO_KEY};
    glow64_cop0_begin(m);
    glow64_blocks_begin(m, &handlers);
    cursor state = {.m = m,
                    .budget = (int64_t)(m->deadline - m->now),
                    .write_keys = m->ahead.active ? no_keys : m->core.data_cache.write_keys,
                    .code_lines = m->ahead.active ? m->core.code_cache.unused_lines : m->core.code_cache.lines};
    cursor *c = &state;
    if (!enter(c, wide_address(CPU, CPU->pc))) return;
    goto LINE;

    OPERATIONS(SINGLE_HANDLER)
    FIRSTS(PAIR_HANDLERS)

    forgotten:
        if (!enter(c, wide_address(CPU, c->at[-1].pc))) return;
        goto LINE;
    target_unknown: {
        cpu_step *branch = c->at;
        if (!enter(c, target_of(c))) return;
        if (c->at != m->core.code.steps && branch->may_link) branch->operand = (int32_t)((char *)c->at - (char *)branch);
        goto LINE;
    }
    time_is_up:
        m->core.last_branch = c->at->pc;
        publish_target(c, target_of(c));
    stop:
        return;
}
// clang-format on
