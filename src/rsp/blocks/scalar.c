// The interpreter's handlers of the scalar unit.
//
// A scalar instruction costs less than the jump to its handler. So the common ones have a handler for each pair of
// them, and a branch that ends its block goes straight on to the next. They need no vectors, and are compiled once.
#include "rsp/blocks/scalar.h"

#include "rsp/execute/scalar.h"

#define RUN(name, careful) do_##name(rsp, OPERANDS_OF(op, careful), NULL)

// Returns to run.c, which finishes the block.
static __attribute__((noinline)) void leave(PARAMETERS) {
    rsp->accumulator = (rsp_accumulator){low, middle, high};
    rsp->block = op->branch.block;
}

// Goes on to the block that came next last time, unless run.c has something to look at.
INLINE void go_on(PARAMETERS, bool taken, uint32_t target) {
    const rsp_block *block = op->branch.block, *next = block->successor[taken];
    uint64_t now = rsp->now + block->cycles + taken;
    bool is_plain = is_successor(rsp, next, target) && !(taken && block->polls);
    if (__builtin_expect(is_plain && now < rsp->deadline && now < rsp->chain_ends, true)) {
        rsp->now = now;
        GO(next->ops->run, next->ops);
    } else {
        rsp->branch_target = target;
        GO(leave, op);
    }
}

INLINE void end_with(PARAMETERS, uint32_t target) {
    if (target != NO_JUMP)
        go_on(rsp, op, low, middle, high, true, target);
    else
        go_on(rsp, op, low, middle, high, false, NO_JUMP);
}

static void end_block(PARAMETERS) {
    uint32_t target = rsp->branch_target;
    rsp->branch_target = NO_JUMP;
    end_with(rsp, op, low, middle, high, target);
}

// Every branch links, taken or not. The decoder sends most links to DISCARD, and streamline.c takes the link out of a
// branch that ends its block.
#define DEFINE_BRANCH(name, is_taken, is_indirect, ...)                                                                \
    INLINE uint32_t target_of_##name(glow64_rsp *rsp, const rsp_op *op) {                                              \
        if (!takes_##name(rsp->scalars[op->s], rsp->scalars[op->t])) return NO_JUMP;                                   \
        return ((is_indirect) ? rsp->scalars[op->s] : op->branch.target) & PC_MASK;                                    \
    }                                                                                                                  \
    __attribute__((noinline)) rsp_handler SCALAR_NAME(name);                                                           \
    void SCALAR_NAME(name)(PARAMETERS) {                                                                               \
        rsp->branch_target = target_of_##name(rsp, op);                                                                \
        rsp->scalars[op->d] = op->branch.link;                                                                         \
        GO(op[1].run, op + 1);                                                                                         \
    }                                                                                                                  \
    INLINE void finish_##name(PARAMETERS) { end_with(rsp, op, low, middle, high, target_of_##name(rsp, op)); }         \
    static void rsp_end_##name(PARAMETERS) { GO(finish_##name, op); }
BRANCH_KINDS(DEFINE_BRANCH, )

// X(name, bytes of DMEM that it touches). The list stands twice, since a macro cannot use itself.
// clang-format off
#define FIRSTS(X) \
    X(add, 0) X(sub, 0) X(and, 0) X(or, 0) X(xor, 0) X(slt, 0) X(sll, 0) X(srl, 0) \
    X(lbu, 1) X(lh, 2) X(lhu, 2) X(lw, 4) X(sb, 1) X(sh, 2) X(sw, 4)
#define SECONDS(X, ...) \
    X(add, 0, __VA_ARGS__) X(sub, 0, __VA_ARGS__) X(and, 0, __VA_ARGS__) X(or, 0, __VA_ARGS__) \
    X(xor, 0, __VA_ARGS__) X(slt, 0, __VA_ARGS__) X(sll, 0, __VA_ARGS__) X(srl, 0, __VA_ARGS__) \
    X(lbu, 1, __VA_ARGS__) X(lh, 2, __VA_ARGS__) X(lhu, 2, __VA_ARGS__) X(lw, 4, __VA_ARGS__) \
    X(sb, 1, __VA_ARGS__) X(sh, 2, __VA_ARGS__) X(sw, 4, __VA_ARGS__)
#define RARE(X) X(nor) X(sltu) X(sra) X(reserved) X(lb) X(break) X(mfc0) X(mtc0)
// clang-format on

#define DEFINE_SINGLE(name, ...)                                                                                       \
    __attribute__((noinline)) rsp_handler SCALAR_NAME(name);                                                           \
    void SCALAR_NAME(name)(PARAMETERS) {                                                                               \
        RUN(name, true);                                                                                               \
        GO(op[1].run, op + 1);                                                                                         \
    }
FIRSTS(DEFINE_SINGLE)
RARE(DEFINE_SINGLE)

// Runs `op`, or leaves it and what follows to its own handler.
#define STEP(name, size)                                                                                               \
    if ((size) && needs_care(rsp, op)) {                                                                               \
        GO(SCALAR_NAME(name), op);                                                                                     \
        return;                                                                                                        \
    }                                                                                                                  \
    RUN(name, false);                                                                                                  \
    op++;

#define DEFINE_PAIR(second, second_size, first, first_size)                                                            \
    static void rsp_pair_##first##_##second(PARAMETERS) {                                                              \
        STEP(first, first_size)                                                                                        \
        STEP(second, second_size)                                                                                      \
        GO(op->run, op);                                                                                               \
    }
#define DEFINE_LAST_PAIR(branch, is_taken, is_indirect, first, first_size)                                             \
    static void rsp_pair_##first##_##branch(PARAMETERS) {                                                              \
        STEP(first, first_size)                                                                                        \
        GO(finish_##branch, op);                                                                                       \
    }
#define DEFINE_PAIRS(first, size) SECONDS(DEFINE_PAIR, first, size) BRANCH_KINDS(DEFINE_LAST_PAIR, first, size)
FIRSTS(DEFINE_PAIRS)

#define LIST_SINGLE(name, ...) SCALAR_NAME(name),
#define LIST_END(name, ...) rsp_end_##name,
#define LIST_PAIR(second, size, first) rsp_pair_##first##_##second,
#define LIST_LAST_PAIR(branch, is_taken, is_indirect, first) rsp_pair_##first##_##branch,
#define LIST_PAIRS(first, size) {SECONDS(LIST_PAIR, first) BRANCH_KINDS(LIST_LAST_PAIR, first)},

static rsp_handler *const branches[] = {BRANCH_KINDS(LIST_SINGLE, )};
static rsp_handler *const ends[] = {BRANCH_KINDS(LIST_END, )};
static rsp_handler *const firsts[] = {FIRSTS(LIST_SINGLE)};
static rsp_handler *const seconds[] = {SECONDS(LIST_SINGLE, ) BRANCH_KINDS(LIST_END, )};
static rsp_handler *const pairs[][COUNT_OF(seconds)] = {FIRSTS(LIST_PAIRS)};

static size_t index_in(rsp_handler *const *list, size_t count, rsp_handler *wanted) {
    size_t index = 0;
    while (index < count && list[index] != wanted) index++;
    return index;
}

rsp_op glow64_rsp_last_op(rsp_block *block, const rsp_op *branch) {
    rsp_op op = branch ? *branch : (rsp_op){0};
    op.run = branch ? ends[index_in(branches, COUNT_OF(branches), branch->run)] : end_block;
    op.branch.block = block;
    return op;
}

bool glow64_rsp_can_pair(const rsp_op *op) { return index_in(firsts, COUNT_OF(firsts), op->run) < COUNT_OF(firsts); }

// The second of a pair keeps its own handler, for when the first has to run alone.
void glow64_rsp_pair_ops(rsp_op *ops, const rsp_op *last) {
    for (rsp_op *op = ops; op < last; op++) {
        size_t first = index_in(firsts, COUNT_OF(firsts), op->run);
        size_t second = index_in(seconds, COUNT_OF(seconds), op[1].run);
        if (first < COUNT_OF(firsts) && second < COUNT_OF(seconds)) op++->run = pairs[first][second];
    }
}
