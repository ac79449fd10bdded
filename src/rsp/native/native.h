// Runs blocks as native code. At a load or store that needs care, or a branch that it cannot take by itself, it
// leaves, and the interpreter finishes the block from that op.
//
//   stencils.c    the pieces of native code, with those that execute/ makes by stencil.h
//   shortcuts.c   finds the work that nothing needs
//   translate.c   joins them into a block
//   native.c      enters and leaves blocks, and links them
#pragma once

#include "native/operands.h"
#include "rsp/blocks/streamline.h"

// Where native code leaves.
typedef struct {
    rsp_block *block;
    const rsp_op *op; // or NULL, if IMEM no longer holds the block that it was about to run
    uint16_t charged; // the cycles of this block that are off the budget there
    // At the end of a block, one of these may wait for a link.
    bool taken;
    native_copy jump;
    uint32_t site; // of a jump to a register's address
} rsp_exit;

// Where such a jump has gone before. The key is its site plus the target.
typedef struct {
    uint32_t key;
    native_address code;
} known_jump;

enum { KNOWN_JUMPS = 4096, KNOWN_COPIES = 256 };

typedef struct {
    native_code *code;           // or NULL
    native_address enter, leave; // routines
    rsp_exit *exit;              // of the last run, until its block has been finished
    unsigned vector_slots;
    uint32_t last_site;
    known_jump jumps[KNOWN_JUMPS];
    rsp_op *copies[KNOWN_COPIES]; // by their hash
} rsp_native;

// Each overlay has its own, as they have different blocks at one address.
static inline known_jump *known_jump_for(rsp_native *native, uint32_t key, uint64_t contents) {
    return &native->jumps[(key / 4 + (contents * 0x9E3779B97F4A7C15 >> 52)) % KNOWN_JUMPS];
}

// What a vector instruction need not do. It has a stencil for each set of these.
enum { ACCUMULATOR_IS_UNREAD = 1, VCO_IS_CLEAR = 2 };

enum { MOST_VECTOR_SLOTS = 16 };

enum {
    STENCIL_ENTER = FIRST_OWN_STENCIL,
    STENCIL_LEAVE,
    STENCIL_CHECK_CONTENTS,
    STENCIL_REFUND,
    STENCIL_SELECT,
    STENCIL_LOAD_VS,
    STENCIL_LOAD_VT,
    STENCIL_STORE_VD,
    STENCIL_DMA_REGISTER, // plus its number
    STENCIL_SLOT_TO_VS = STENCIL_DMA_REGISTER + GLOW64_SP_DMA_BUSY + 1,
    STENCIL_SLOT_TO_VT = STENCIL_SLOT_TO_VS + MOST_VECTOR_SLOTS,
    STENCIL_VD_TO_SLOT = STENCIL_SLOT_TO_VT + MOST_VECTOR_SLOTS,
    FIRST_INSTRUCTION_STENCIL = STENCIL_VD_TO_SLOT + MOST_VECTOR_SLOTS,
};
// The variant is an operand_form, or else a set of shortcuts.
#define STENCIL_OF(slot, variant) (FIRST_INSTRUCTION_STENCIL + (slot)*FORM_COUNT + (variant))

extern const char glow64_rsp_stencils_avx2[], glow64_rsp_stencils_avx512[];

// native.c. The first comes before any block is built.
void glow64_rsp_start_native(rsp_native *native, const char *stencils);
void glow64_rsp_clear_native(rsp_native *native);
bool glow64_rsp_native_has_room(const rsp_native *native); // for a block
rsp_exit *glow64_rsp_run_natively(glow64_rsp *rsp, const rsp_block *block);
// Tells native code where the block that it left has gone on to.
void glow64_rsp_link(glow64_rsp *rsp, bool taken, const rsp_block *next);

// shortcuts.c. Finds each task's.
void glow64_rsp_find_shortcuts(const rsp_task *tasks, unsigned count, uint8_t *shortcuts);

// translate.c. Sets block->native, unless the block is of a rare kind.
void glow64_rsp_translate(glow64_rsp *rsp, rsp_block *block, const rsp_task *tasks, unsigned count);
