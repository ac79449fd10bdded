// The stencils of the scalar unit, those that are no instruction's, and the table of them all.
#include "rsp/execute/scalar.h"
#include "rsp/registers.h"

#define SCALAR_REGISTER(number) rsp->scalars[number]
#define RSP_REGISTERS(X) THIRTY_TWO_REGISTERS(X) X(4, 1)
_Static_assert(COMPARED == 8 * 4 + 1, "each register that is read needs its stencils");
COMMON_STENCILS(RSP_REGISTERS)

// clang-format off
#define COMPUTATIONS(X) \
    X(add) X(sub) X(and) X(or) X(xor) X(nor) X(slt) X(sltu) X(sll) X(srl) X(sra) X(reserved)
#define ACCESSES(X) X(lb) X(lbu) X(lh) X(lhu) X(lw) X(sb) X(sh) X(sw)
// clang-format on
#define COMPUTATION_STENCILS(name) OPERAND_FORMS(STENCIL_OF_FORM, name, false)
#define ACCESS_STENCILS(name) OPERAND_FORMS(STENCIL_OF_FORM, name, true)
COMPUTATIONS(COMPUTATION_STENCILS)
ACCESSES(ACCESS_STENCILS)

// These may read the time and move the deadline. No operand or slot outlasts their call.
#define OUTSIDE_STENCIL(form, name)                                                                                    \
    STENCIL(STENCIL_NAME(name, form)) {                                                                                \
        rsp->now = rsp->deadline - budget;                                                                             \
        {                                                                                                              \
            rsp_operands op = operands_in(FORM_##form, &(passed_state){.t = t}, 0);                                    \
            do_##name(rsp, &op, NULL);                                                                                 \
            result = *op.d;                                                                                            \
        }                                                                                                              \
        budget = (int64_t)(rsp->deadline - rsp->now);                                                                  \
        s = t = 0, vs = vt = (lanes){0};                                                                               \
        GO_TO(NEXT);                                                                                                   \
    }
OPERAND_FORMS(OUTSIDE_STENCIL, break)
OPERAND_FORMS(OUTSIDE_STENCIL, mfc0)
OPERAND_FORMS(OUTSIDE_STENCIL, mtc0)

// If a row is due, the block is the last before the deadline, and loses little by being interpreted.
#define DMA_REGISTERS(X) X(MEM_ADDR) X(DRAM_ADDR) X(STATUS) X(DMA_FULL) X(DMA_BUSY)
#define DMA_REGISTER_STENCIL(name)                                                                                     \
    STENCIL(move_##name) {                                                                                             \
        if (rsp->dma.row_ends <= rsp->deadline - budget + SMALL_HOLE) {                                                \
            GO_TO(EXIT);                                                                                               \
            return;                                                                                                    \
        }                                                                                                              \
        if (is_dma_address(GLOW64_SP_##name))                                                                          \
            write_dma_address(rsp, GLOW64_SP_##name, t);                                                               \
        else                                                                                                           \
            result = read_dma_state(rsp, GLOW64_SP_##name);                                                            \
        GO_TO(NEXT);                                                                                                   \
    }
DMA_REGISTERS(DMA_REGISTER_STENCIL)

// WORD is the site of a jump to a register's address.
#define BRANCH_STENCIL(form, name, is_indirect)                                                                        \
    STENCIL(STENCIL_NAME(name, form)) {                                                                                \
        uint32_t rs = form_has_s(FORM_##form) ? s : 0, key = word_hole() + (rs & PC_MASK);                             \
        const known_jump *known = known_jump_for(&rsp->native, key, rsp->blocks.contents);                             \
        if ((is_indirect) && known->key == key)                                                                        \
            stencil_at(known->code)(STENCIL_ARGUMENTS);                                                                \
        else if (takes_##name(rs, form_has_t(FORM_##form) ? t : 0))                                                    \
            GO_TO(TARGET);                                                                                             \
        else                                                                                                           \
            GO_TO(NEXT);                                                                                               \
    }
#define BRANCH_STENCILS(name, is_taken, is_indirect, ...) OPERAND_FORMS(BRANCH_STENCIL, name, is_indirect)
BRANCH_KINDS(BRANCH_STENCILS, )

static void enter(glow64_rsp *rsp, void *block) {
    accumulator acc = of_slices(rsp->accumulator.low, rsp->accumulator.middle, rsp->accumulator.high);
    pass_on(block, rsp, (int64_t)(rsp->deadline - rsp->now), (passed_state){.acc = acc, .flags = rsp->flags});
}

static void leave(STENCIL_PARAMETERS, void *record) {
    passed_state state = PASSED_STATE;
    rsp->native.exit = record;
    rsp->accumulator = (rsp_accumulator){.low = state.acc.low, .middle = state.acc.middle, .high = state.acc.high};
    rsp->flags = state.flags;
    rsp->now = rsp->deadline - budget - rsp->native.exit->charged;
    __builtin_ia32_vzeroupper(); // or Intel's processors would be slow at the SSE that follows
}

// DATA is the distance to a block, or to a vector register.
#define AT_DATA(type, base) ((type *)((char *)(base) + (uintptr_t)hole_DATA))
BRANCH(check_contents, !(AT_DATA(rsp_block, rsp->blocks.memory)->found_in & rsp->blocks.contents), EXIT)
MOVE(refund, budget, budget + 1)
MOVE(select_lanes, vt, (lanes)pick_bytes((bytes)vt, OP_COPY->pattern))
MOVE(load_vs, vs, *AT_DATA(lanes, rsp->vectors))
MOVE(load_vt, vt, *AT_DATA(lanes, rsp->vectors))
MOVE(store_vd, *AT_DATA(lanes, rsp->vectors), vs)

// clang-format off
#define SLOT_MOVES(n, ...) MOVE(vs_from_##n, vs, slot_##n) MOVE(vt_from_##n, vt, slot_##n) MOVE(vd_to_##n, slot_##n, vs)
VECTOR_SLOTS(SLOT_MOVES)

#define DECLARE(variant, handler) stencil_function STENCIL_NAME(handler, variant);
#define DECLARE_VECTOR(slot, name, handler, ...) SHORTCUT_SETS(DECLARE, handler)
#define DECLARE_UNREAD(slot, handler) SHORTCUT_SETS(DECLARE, handler##_unread)
#define DECLARE_TRANSFER(slot, name, handler, ...) DECLARE(S_I, handler) DECLARE(CONSTANT, handler)
RSP_VECTOR_OPCODES(DECLARE_VECTOR) // NOLINT(readability-redundant-declaration): opcodes share stencils
RSP_TRANSFER_OPCODES(DECLARE_TRANSFER) // NOLINT(readability-redundant-declaration)
MULTIPLICATIONS(DECLARE_UNREAD)

#define FORM_ENTRY(form, slot, handler) [STENCIL_OF(slot, FORM_##form)] = STENCIL_NAME(handler, form),
#define ENTRY(shortcuts, slot, handler) [STENCIL_OF(slot, shortcuts)] = STENCIL_NAME(handler, shortcuts),
#define SCALAR_ENTRIES(slot, name, handler, ...) OPERAND_FORMS(FORM_ENTRY, slot, handler)
#define VECTOR_ENTRIES(slot, name, handler, ...) SHORTCUT_SETS(ENTRY, slot, handler)
#define UNREAD_ENTRIES(slot, handler) SHORTCUT_SETS(ENTRY, UNREAD + (slot) - VECTOR, handler##_unread)
#define TRANSFER_ENTRIES(slot, name, handler, ...) FORM_ENTRY(S_I, slot, handler) FORM_ENTRY(CONSTANT, slot, handler)
#define SLOT_ENTRIES(n, ...) \
    [STENCIL_SLOT_TO_VS + (n)] = vs_from_##n, [STENCIL_SLOT_TO_VT + (n)] = vt_from_##n, [STENCIL_VD_TO_SLOT + (n)] = vd_to_##n,
#define DMA_REGISTER_ENTRY(name) [STENCIL_DMA_REGISTER + GLOW64_SP_##name] = move_##name,
STENCIL_TABLE = {
    COMMON_ENTRIES(RSP_REGISTERS)
    RSP_SCALAR_OPCODES(SCALAR_ENTRIES)
    RSP_VECTOR_OPCODES(VECTOR_ENTRIES)
    RSP_TRANSFER_OPCODES(TRANSFER_ENTRIES)
    MULTIPLICATIONS(UNREAD_ENTRIES)
    VECTOR_SLOTS(SLOT_ENTRIES)
    DMA_REGISTERS(DMA_REGISTER_ENTRY)
    [STENCIL_ENTER] = ROUTINE(enter),
    [STENCIL_LEAVE] = ROUTINE(leave),
    [STENCIL_CHECK_CONTENTS] = check_contents,
    [STENCIL_REFUND] = refund,
    [STENCIL_SELECT] = select_lanes,
    [STENCIL_LOAD_VS] = load_vs,
    [STENCIL_LOAD_VT] = load_vt,
    [STENCIL_STORE_VD] = store_vd,
};
// clang-format on
