// The stencils of the scalar unit, those that are no instruction's, and the table of them all.
#include "rsp/execute/scalar.h"
#include "rsp/registers.h"

#define SCALAR_REGISTER(number) rsp->scalars[number]
#define RSP_REGISTERS(X) THIRTY_TWO_REGISTERS(X) X(4, 1)
_Static_assert(COMPARED == 8 * 4 + 1, "each register that is read needs its stencils");
COMMON_STENCILS(RSP_REGISTERS)

// clang-format off
#define PLAIN_SCALARS(X) \
    X(add, 0) X(sub, 0) X(and, 0) X(or, 0) X(xor, 0) X(nor, 0) X(slt, 0) X(sltu, 0) X(sll, 0) X(srl, 0) X(sra, 0) \
    X(reserved, 0) X(lb, 1) X(lbu, 1) X(lh, 2) X(lhu, 2) X(lw, 4) X(sb, 1) X(sh, 2) X(sw, 4)
// clang-format on
#define SCALAR_STENCILS(name, size) OPERAND_FORMS(STENCIL_OF_FORM, name, size)
PLAIN_SCALARS(SCALAR_STENCILS)

// These may read the time and move the deadline. Only the accumulator and the result outlast their call.
#define OUTSIDE_STENCIL(form, name)                                                                                    \
    STENCIL(STENCIL_NAME(name, form)) {                                                                                \
        rsp->now = rsp->deadline - budget;                                                                             \
        { do_##name(rsp, &OPERANDS_IN(FORM_##form), NULL); }                                                           \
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
        if (is_indirect) {                                                                                             \
            uint32_t key = word_hole() + (form_has_s(FORM_##form) ? s & PC_MASK : 0);                                  \
            const known_jump *known = known_jump_for(&rsp->native, key);                                               \
            if (known->key == key)                                                                                     \
                ((stencil_function *)native_pointer(known->code))(STENCIL_ARGUMENTS);                                  \
            else                                                                                                       \
                GO_TO(EXIT);                                                                                           \
        } else if (takes_##name(&OPERANDS_IN(FORM_##form))) {                                                          \
            GO_TO(TARGET);                                                                                             \
        } else {                                                                                                       \
            GO_TO(NEXT);                                                                                               \
        }                                                                                                              \
    }
#define BRANCH_STENCILS(name, is_taken, is_indirect, ...) OPERAND_FORMS(BRANCH_STENCIL, name, is_indirect)
BRANCH_KINDS(BRANCH_STENCILS, )

#define AS_VARIABLE(type, name) type passed_##name;
static void enter(glow64_rsp *rsp, void *block) {
    int64_t budget = (int64_t)(rsp->deadline - rsp->now);
    uint32_t s = 0, t = 0, result = 0;
    lanes vs = {0}, vt = {0};
    accumulator acc = of_slices(rsp->accumulator.low, rsp->accumulator.middle, rsp->accumulator.high);
    rsp_flags flags = rsp->flags;
    PASSED_SLICES(AS_VARIABLE)
    PASSED_SLICES(PASS_SLICE)
    PASSED_FLAGS(AS_VARIABLE) PASSED_FLAGS(PASS_FLAG)((stencil_function *)block)(STENCIL_ARGUMENTS);
}

static void leave(STENCIL_PARAMETERS, void *record) {
    rsp_exit *exit = rsp->native.exit = record;
    accumulator acc = PASSED_ACCUMULATOR;
    rsp->accumulator = (rsp_accumulator){.low = acc.low, .middle = acc.middle, .high = acc.high};
    rsp->flags = PRESENT_FLAGS;
    rsp->now = rsp->deadline - budget - exit->charged;
    __builtin_ia32_vzeroupper(); // or Intel's processors would be slow at the SSE that follows
}

#define CHECK(name, holds)                                                                                             \
    STENCIL(name) {                                                                                                    \
        if (holds)                                                                                                     \
            GO_TO(NEXT);                                                                                               \
        else                                                                                                           \
            GO_TO(EXIT);                                                                                               \
    }

// DATA is the distance to a block, or to a vector register.
#define AT_DATA(type, base) ((type *)((char *)(base) + (uintptr_t)hole_DATA))
CHECK(check_contents, AT_DATA(rsp_block, rsp->blocks.memory)->found_in & rsp->blocks.contents)
CHECK(charge, (budget -= SMALL_HOLE) > 0)

#define MOVE(name, to, from)                                                                                           \
    STENCIL(name) {                                                                                                    \
        (void)(to), (to) = (from);                                                                                     \
        GO_TO(NEXT);                                                                                                   \
    }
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
    [STENCIL_CHARGE] = charge,
    [STENCIL_REFUND] = refund,
    [STENCIL_SELECT] = select_lanes,
    [STENCIL_LOAD_VS] = load_vs,
    [STENCIL_LOAD_VT] = load_vt,
    [STENCIL_STORE_VD] = store_vd,
};
// clang-format on
