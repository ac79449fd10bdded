// Makes stencils of instructions, for AVX2 or for AVX-512. Only instruction.h includes this.
#pragma once

// The host passes eight vectors in registers. Besides the operands, they are the accumulator and the flags that fit.
#ifdef __AVX512BW__
#define PASSED_SLICES(X) X(whole_lanes, whole)
#define PASSED_ACCUMULATOR of_whole(passed_whole)
#define PASSED_FLAGS(X) X(lanes, carry) X(lanes, not_equal) X(lanes, compare) X(lanes, clip) X(lanes, extension)
#define STORED_FLAGS(X)
#else
#define PASSED_SLICES(X) X(lanes, low) X(lanes, middle) X(lanes, high)
#define PASSED_ACCUMULATOR of_slices(passed_low, passed_middle, passed_high)
#define PASSED_FLAGS(X) X(lanes, carry) X(lanes, not_equal) X(lanes, compare)
#define STORED_FLAGS(X) X(lanes, clip) X(lanes, extension)
#endif

#define AS_PARAMETER(type, name) , type passed_##name
#define AS_ARGUMENT(type, name) , passed_##name
// `budget` is the cycles from the block's start to the deadline. An instruction leaves vd in `vs`.
#define STENCIL_PARAMETERS                                                                                             \
    glow64_rsp *rsp, int64_t budget, uint32_t s, uint32_t t, uint32_t result, lanes vs,                                \
        lanes vt PASSED_SLICES(AS_PARAMETER) PASSED_FLAGS(AS_PARAMETER)
#define STENCIL_ARGUMENTS rsp, budget, s, t, result, vs, vt PASSED_SLICES(AS_ARGUMENT) PASSED_FLAGS(AS_ARGUMENT)
#include "native/stencil.h"

// Results that are soon needed again wait in these registers, which only GCC can set aside. X(slot, register)
// clang-format off
#if defined(__clang__)
#define VECTOR_SLOTS(X)
#elif defined(__AVX512BW__)
#define VECTOR_SLOTS(X) \
    X(0, 16) X(1, 17) X(2, 18) X(3, 19) X(4, 20) X(5, 21) X(6, 22) X(7, 23) \
    X(8, 24) X(9, 25) X(10, 26) X(11, 27) X(12, 28) X(13, 29) X(14, 30) X(15, 31)
#else
#define VECTOR_SLOTS(X) X(0, 13) X(1, 14) X(2, 15)
#endif
// clang-format on
#define SET_ASIDE(slot, number) register lanes slot_##slot __asm__("xmm" #number);
VECTOR_SLOTS(SET_ASIDE)

// Between the parameters and the variables `acc` and `flags`.
#define PASS_SLICE(type, name) passed_##name = acc.name;
#define PASS_FLAG(type, name) passed_##name = flags.name;
#define STORE_FLAG(type, name) rsp->flags.name = flags.name;
#define PASSED_FLAG(type, name) .name = passed_##name,
#define STORED_FLAG(type, name) .name = rsp->flags.name,
#define PRESENT_FLAGS ((rsp_flags){PASSED_FLAGS(PASSED_FLAG) STORED_FLAGS(STORED_FLAG)})

// DATA points to a copy of the op. Where the address of a load or store is constant, it is SMALL.
#define OP_COPY ((const rsp_op *)hole_DATA)

INLINE size_t address_in(operand_form form, uint32_t s) {
    return form_has_s(form) ? (s + immediate_of(form)) & ADDRESS_MASK : (size_t)SMALL_HOLE;
}

#define OPERANDS_IN(form)                                                                                              \
    (rsp_operands) {                                                                                                   \
        .d = &result, .s = form_has_s(form) ? s : 0, .t = form_has_t(form) ? t : 0, .vd = &vs, .vs = vs, .vt = vt,     \
        .selected_vt = vt, .address = address_in(form, s), .immediate = immediate_of(form),                            \
        .element = OP_COPY->element, .t_number = OP_COPY->t, .pattern = OP_COPY->pattern                               \
    }

#define STENCIL_NAME(name, variant) glow64_rsp_##name##_of_##variant

// `size` is the bytes of DMEM that it may touch.
#define DEFINE_STENCIL(function, name, form, size, shortcuts)                                                          \
    stencil_function function;                                                                                         \
    void function(STENCIL_PARAMETERS) {                                                                                \
        if ((size) && rsp->marks.needs_care[address_in(form, s)]) {                                                    \
            GO_TO(EXIT);                                                                                               \
            return;                                                                                                    \
        }                                                                                                              \
        {                                                                                                              \
            rsp_operands op = OPERANDS_IN(form);                                                                       \
            accumulator acc = PASSED_ACCUMULATOR;                                                                      \
            rsp_flags flags = PRESENT_FLAGS;                                                                           \
            op.flags = &flags;                                                                                         \
            op.has_no_carry = (shortcuts)&VCO_IS_CLEAR;                                                                \
            if (op.has_no_carry) flags.carry = flags.not_equal = (lanes){0};                                           \
            do_##name(rsp, &op, &acc);                                                                                 \
            PASSED_FLAGS(PASS_FLAG) STORED_FLAGS(STORE_FLAG) if (!((shortcuts)&ACCUMULATOR_IS_UNREAD)) {               \
                PASSED_SLICES(PASS_SLICE)                                                                              \
            }                                                                                                          \
        }                                                                                                              \
        GO_TO(NEXT);                                                                                                   \
    }
#define STENCIL_OF_FORM(form, name, size) DEFINE_STENCIL(STENCIL_NAME(name, form), name, FORM_##form, size, 0)
#define STENCIL_WITH_SHORTCUTS(shortcuts, name)                                                                        \
    DEFINE_STENCIL(STENCIL_NAME(name, shortcuts), name, FORM_S_T_I, 0, shortcuts)

#define SHORTCUT_SETS(X, ...) X(0, __VA_ARGS__) X(1, __VA_ARGS__) X(2, __VA_ARGS__) X(3, __VA_ARGS__)

#define DEFINE_INSTRUCTION(name) SHORTCUT_SETS(STENCIL_WITH_SHORTCUTS, name)
#define DEFINE_TRANSFER(name) STENCIL_OF_FORM(S_I, name, sizeof(lanes)) STENCIL_OF_FORM(CONSTANT, name, sizeof(lanes))
