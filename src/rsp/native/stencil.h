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

// The parameters, as instructions want them.
typedef struct {
    uint32_t s, t, result;
    lanes vs, vt;
    accumulator acc;
    rsp_flags flags;
} passed_state;

#define PASSED_FLAG(type, name) .name = passed_##name,
#define STORED_FLAG(type, name) .name = rsp->flags.name,
#define PASSED_STATE                                                                                                   \
    ((passed_state){.s = s,                                                                                            \
                    .t = t,                                                                                            \
                    .result = result,                                                                                  \
                    .vs = vs,                                                                                          \
                    .vt = vt,                                                                                          \
                    .acc = PASSED_ACCUMULATOR,                                                                         \
                    .flags = {PASSED_FLAGS(PASSED_FLAG) STORED_FLAGS(STORED_FLAG)}})

#define SLICE_OF_STATE(type, name) , state.acc.name
#define FLAG_OF_STATE(type, name) , state.flags.name
#define STORE_FLAG(type, name) rsp->flags.name = state.flags.name;
INLINE void pass_on(stencil_function *next, glow64_rsp *rsp, int64_t budget, passed_state state) {
    STORED_FLAGS(STORE_FLAG);
    next(rsp, budget, state.s, state.t, state.result, state.vs,
         state.vt PASSED_SLICES(SLICE_OF_STATE) PASSED_FLAGS(FLAG_OF_STATE));
}

// DATA points to a copy of the op. Where the address of a load or store is constant, it is SMALL.
#define OP_COPY ((const rsp_op *)hole_DATA)

INLINE size_t address_in(operand_form form, uint32_t s) {
    return form_has_s(form) ? (s + immediate_of(form)) & ADDRESS_MASK : (size_t)SMALL_HOLE;
}

INLINE rsp_operands operands_in(operand_form form, passed_state *state, unsigned shortcuts) {
    if (shortcuts & VCO_IS_CLEAR) state->flags.carry = state->flags.not_equal = (lanes){0};
    return (rsp_operands){
        .d = &state->result,
        .s = form_has_s(form) ? state->s : 0,
        .t = form_has_t(form) ? state->t : 0,
        .vd = &state->vs,
        .vs = state->vs,
        .vt = state->vt,
        .selected_vt = state->vt,
        .address = address_in(form, state->s),
        .immediate = immediate_of(form),
        .element = OP_COPY->element,
        .t_number = OP_COPY->t,
        .pattern = OP_COPY->pattern,
        .flags = &state->flags,
        .has_no_carry = shortcuts & VCO_IS_CLEAR,
    };
}

#define STENCIL_NAME(name, variant) glow64_rsp_##name##_of_##variant

#define DEFINE_STENCIL(function, name, form, touches_dmem, shortcuts)                                                  \
    INLINE passed_state after_##name##_##form##_##shortcuts(glow64_rsp *rsp, passed_state state) {                     \
        rsp_operands op = operands_in(form, &state, shortcuts);                                                        \
        accumulator unread = state.acc;                                                                                \
        do_##name(rsp, &op, (shortcuts)&ACCUMULATOR_IS_UNREAD ? &unread : &state.acc);                                 \
        return state;                                                                                                  \
    }                                                                                                                  \
    stencil_function function;                                                                                         \
    void function(STENCIL_PARAMETERS) {                                                                                \
        if ((touches_dmem) && rsp->marks.needs_care[address_in(form, s)])                                              \
            GO_TO(EXIT);                                                                                               \
        else                                                                                                           \
            pass_on(hole_NEXT, rsp, budget, after_##name##_##form##_##shortcuts(rsp, PASSED_STATE));                   \
    }
#define STENCIL_OF_FORM(form, name, touches_dmem)                                                                      \
    DEFINE_STENCIL(STENCIL_NAME(name, form), name, FORM_##form, touches_dmem, 0)
#define STENCIL_WITH_SHORTCUTS(shortcuts, name)                                                                        \
    DEFINE_STENCIL(STENCIL_NAME(name, shortcuts), name, FORM_S_T_I, false, shortcuts)

#define SHORTCUT_SETS(X, ...) X(0, __VA_ARGS__) X(1, __VA_ARGS__) X(2, __VA_ARGS__) X(3, __VA_ARGS__)

#define DEFINE_INSTRUCTION(name) SHORTCUT_SETS(STENCIL_WITH_SHORTCUTS, name)
#define DEFINE_TRANSFER(name) STENCIL_OF_FORM(S_I, name, true) STENCIL_OF_FORM(CONSTANT, name, true)
