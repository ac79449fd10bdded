// Runs blocks as native code, which does the usual case of each step. Any other case goes through a stub to a routine,
// and comes back. At a branch that it cannot take by itself, native code leaves, and the interpreter takes the branch.
//
//   in_full.c     every case of each operation
//   stencils.c    the pieces of native code
//   translate.c   joins them into a block
//   native.c      enters and leaves blocks, links them and forgets them
#pragma once

#include "machine/cpu/step.h"
#include "machine/units.h"
#include "native/operands.h"

typedef struct {
    cpu_step *at; // or NULL if the run has ended
    int64_t budget;
} native_stop;

typedef native_stop step_in_full(machine *m, cpu_step *step, int64_t budget);
extern step_in_full *const glow64_cpu_steps_in_full[OPERATION_COUNT];

// What a stub knows of its step.
typedef struct {
    cpu_step *step;
    union {
        struct { // of an operation
            step_in_full *run;
            native_address resume;
            held_operands held; // what the code there expects
        };
        struct { // of a branch
            native_copy branch;
            bool is_linked;
        };
    };
    // Native code takes the cycles up to each branch off the budget, taken or not. This many are off at this step.
    uint16_t charged;
} step_record;

typedef struct {
    native_address code;
    native_address search; // for whichever block is at its address, once this one is forgotten
} native_block;

typedef struct {
    uint64_t pc;
    uint32_t context;
    native_address code;
} recent_native;

enum { RECENT_NATIVE = 1 << 14 };

typedef struct {
    native_code *code; // or NULL
    bool is_full;
    native_address leave, slow_routines[OPERATION_COUNT]; // which stubs go to
    step_record *exit;                                    // where native code last left, or NULL if the run ended
    int64_t budget_at_exit;
    uint64_t plain_page; // see goes_round_cache
    recent_native recent[RECENT_NATIVE];
} native_blocks;

static inline recent_native *recent_native_for(native_blocks *native, uint64_t pc) {
    return &native->recent[pc / 4 % RECENT_NATIVE];
}

enum {
    STENCIL_LINE = FIRST_OWN_STENCIL,
    STENCIL_PLAIN_LINE,
    STENCIL_JUMP_TO_RECENT,
    STENCIL_CONSTANT_TO_S,
    STENCIL_RUN_IN_FULL,
    STENCIL_LEAVE,
    FIRST_UNCACHED_STENCIL,
    FIRST_OPERATION_STENCIL = FIRST_UNCACHED_STENCIL + OPERATION_COUNT,
};
#define STENCIL_OF(operation, form) (FIRST_OPERATION_STENCIL + (operation)*FORM_COUNT + (form))

// Stencils find the machine from the middle of its general registers, which are then all within a byte's reach.
#define STENCIL_PARAMETERS uint64_t *middle, int64_t budget, uint64_t s, uint64_t t, uint64_t result
#define STENCIL_ARGUMENTS middle, budget, s, t, result
enum { MIDDLE_REGISTER = 16 };

extern const char glow64_cpu_stencils[];

// native.c. A block is known by its OP_NATIVE step.
void glow64_cpu_start_native(native_blocks *native);
void glow64_cpu_clear_native(native_blocks *native);
// Returns false if there is no room until the next run.
bool glow64_cpu_make_native(machine *m, cpu_step *block);
native_stop glow64_cpu_run_natively(machine *m, cpu_step *block, int64_t budget);
void glow64_cpu_forget_native(native_blocks *native, cpu_step *block);

// translate.c. Returns NULL if there is no room.
const native_block *glow64_cpu_translate(machine *m, cpu_step *first);
