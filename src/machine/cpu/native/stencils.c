// The CPU's stencils. Native code never runs while looking ahead.
#include "machine/cpu/native/native.h"

#include "native/stencil.h"

#include "machine/cpu/instructions.h"

#define MACHINE ((machine *)((char *)(middle - MIDDLE_REGISTER) - offsetof(machine, cpu.gpr)))
#define SCALAR_REGISTER(number) middle[(number)-MIDDLE_REGISTER]
_Static_assert((int)REGISTER_COUNT <= MOST_REGISTERS, "each register needs its stencils");
COMMON_STENCILS(ALL_REGISTERS)

#define CURSOR(form)                                                                                                   \
    &(cursor) {                                                                                                        \
        .m = MACHINE, .write_keys = MACHINE->core.data_cache.write_keys, .s = form_has_s(form) ? s : 0,                \
        .t = form_has_t(form) ? t : 0, .immediate = immediate_of(form), .result = result                               \
    }

#define OPERATION_STENCIL(form, name)                                                                                  \
    STENCIL(name##_of_##form) {                                                                                        \
        cursor *c = CURSOR(FORM_##form);                                                                               \
        if (run_##name(c) != COMPLETED) {                                                                              \
            GO_TO(EXIT);                                                                                               \
            return;                                                                                                    \
        }                                                                                                              \
        result = c->result;                                                                                            \
        GO_TO(NEXT);                                                                                                   \
    }
#define OPERATION_STENCILS(name, ...) OPERAND_FORMS(OPERATION_STENCIL, name)
QUICK_OPERATIONS(OPERATION_STENCILS)

#define BRANCH_STENCIL(form, name) BRANCH(name##_of_##form, takes_##name(CURSOR(FORM_##form)), TARGET)
#define BRANCH_STENCILS(name) OPERAND_FORMS(BRANCH_STENCIL, name)
CONDITIONAL_BRANCHES(BRANCH_STENCILS)

// DATA is the distance from `middle` to a line of the instruction cache, WORD the tag that it should have, and SMALL
// what a miss takes.
#define CODE_LINE ((code_line *)((char *)middle + (uintptr_t)hole_DATA))
STENCIL(line) {
    if (code_cache_touch(CODE_LINE, (uintptr_t)hole_WORD))
        rarely_NEXT(middle, budget - SMALL_HOLE, s, t, result);
    else
        GO_TO(NEXT);
}
MOVE(plain_line, CODE_LINE->tag, (uintptr_t)hole_WORD)

STENCIL(jump_to_recent) {
    decoded_code *code = &MACHINE->core.code;
    const recent_native *recent = recent_native_for(&code->native, s);
    if (recent->pc == s && recent->context == code->context)
        stencil_at(recent->code)(STENCIL_ARGUMENTS);
    else
        GO_TO(EXIT);
}

MOVE(constant_to_s, s, word_hole())

static void run_in_full(STENCIL_PARAMETERS, void *record) {
    const step_record *slow = record;
    native_stop stop = slow->run(MACHINE, slow->step, budget + slow->charged);
    if (!stop.at) return;
    MACHINE->core.code.native.plain_page = NO_KEY;
    budget = stop.budget - slow->charged;
    s = SCALAR_REGISTER(slow->held.s), t = SCALAR_REGISTER(slow->held.t), result = SCALAR_REGISTER(slow->held.result);
    stencil_at(slow->resume)(STENCIL_ARGUMENTS);
}

// Software that draws does little but go round the cache, so that case has routines without a call. TARGET is
// run_in_full.
#define UNCACHED_OPERATIONS(X) X(LB) X(LBU) X(LH) X(LHU) X(LW) X(LD) X(SB) X(SH) X(SW) X(SD)
#define UNCACHED_ROUTINE(name)                                                                                         \
    static void uncached_##name(STENCIL_PARAMETERS, void *record) {                                                    \
        const step_record *slow = record;                                                                              \
        cpu_step *step = slow->step;                                                                                   \
        cursor c = {.m = MACHINE,                                                                                      \
                    .at = step,                                                                                        \
                    .budget = budget + slow->charged,                                                                  \
                    .reach = UNCACHED_CASE,                                                                            \
                    .s = SCALAR_REGISTER(step->s),                                                                     \
                    .t = SCALAR_REGISTER(step->t),                                                                     \
                    .immediate = step->operand,                                                                        \
                    .result = result};                                                                                 \
        if (run_##name(&c) == COMPLETED)                                                                               \
            stencil_at(slow->resume)(middle, c.budget - slow->charged, s, t, c.result);                                \
        else                                                                                                           \
            routine_TARGET(STENCIL_ARGUMENTS, record);                                                                 \
    }
UNCACHED_OPERATIONS(UNCACHED_ROUTINE)

static void leave(STENCIL_PARAMETERS, void *record) { // NOLINT(readability-non-const-parameter)
    (void)s, (void)t, (void)result;
    MACHINE->core.code.native.exit = record;
    MACHINE->core.code.native.budget_at_exit = budget;
}

// clang-format off
#define FORM_ENTRY(form, name) [STENCIL_OF(OP_##name, FORM_##form)] = name##_of_##form,
#define FORM_ENTRIES(name, ...) OPERAND_FORMS(FORM_ENTRY, name)
#define UNCACHED_ENTRY(name) [FIRST_UNCACHED_STENCIL + OP_##name] = ROUTINE(uncached_##name),
STENCIL_TABLE = {
    COMMON_ENTRIES(ALL_REGISTERS)
    QUICK_OPERATIONS(FORM_ENTRIES)
    CONDITIONAL_BRANCHES(FORM_ENTRIES)
    UNCACHED_OPERATIONS(UNCACHED_ENTRY)
    [STENCIL_LINE] = line,
    [STENCIL_PLAIN_LINE] = plain_line,
    [STENCIL_JUMP_TO_RECENT] = jump_to_recent,
    [STENCIL_CONSTANT_TO_S] = constant_to_s,
    [STENCIL_RUN_IN_FULL] = ROUTINE(run_in_full),
    [STENCIL_LEAVE] = ROUTINE(leave),
};
// clang-format on
