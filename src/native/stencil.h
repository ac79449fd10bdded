// How stencils are written. The includer first defines STENCIL_PARAMETERS and STENCIL_ARGUMENTS: what all of its
// stencils hand on to each other, and so keep in the host's registers. Among them are the scalars `s`, `t` and
// `result`, and `budget`: the cycles that are left.
#pragma once

#include "native/code.h"

typedef void stencil_function(STENCIL_PARAMETERS);
typedef void stub_routine(STENCIL_PARAMETERS, void *record);

// GCC moves a path that ends in a cold function out of line, and object.c then makes its jump the branch itself.
stencil_function hole_NEXT;
__attribute__((cold)) stencil_function hole_EXIT, hole_TARGET, rarely_NEXT __asm__("hole_NEXT");
stub_routine routine_TARGET __asm__("hole_TARGET");
extern char hole_SMALL[], hole_WORD[], hole_DATA[];

static inline stencil_function *stencil_at(native_address address) { return native_pointer(address); }

#define STENCIL(name) static void name(STENCIL_PARAMETERS)
#define GO_TO(hole) hole_##hole(STENCIL_ARGUMENTS)
#define MOVE(name, to, from)                                                                                           \
    STENCIL(name) {                                                                                                    \
        (to) = (from);                                                                                                 \
        GO_TO(NEXT);                                                                                                   \
    }
#define BRANCH(name, condition, hole)                                                                                  \
    STENCIL(name) {                                                                                                    \
        if (condition)                                                                                                 \
            GO_TO(hole);                                                                                               \
        else                                                                                                           \
            GO_TO(NEXT);                                                                                               \
    }

#define SMALL_HOLE ((int64_t)((uintptr_t)hole_SMALL - SMALL_BIAS))

static inline __attribute__((always_inline)) int64_t word_hole(void) {
    int64_t word; // the compiler may assume nothing about it
    __asm__("movq $hole_WORD, %0" : "=r"(word));
    return word;
}

// The table that object.c reads. Its index is the number of a stencil.
#define STENCIL_TABLE __attribute__((used, section("stencil_table"))) static stencil_function *const stencils[]

// For an entry of another type.
#define ROUTINE(name) ((stencil_function *)(void (*)(void))(name))

static inline int64_t immediate_of(operand_form form) {
    return form == FORM_S_T ? 0 : form == FORM_CONSTANT ? word_hole() : SMALL_HOLE;
}

// X(eights, ones) for each of eight, 32 or all registers.
// clang-format off
#define EIGHT_REGISTERS(X, n) X(n, 0) X(n, 1) X(n, 2) X(n, 3) X(n, 4) X(n, 5) X(n, 6) X(n, 7)
#define THIRTY_TWO_REGISTERS(X) EIGHT_REGISTERS(X, 0) EIGHT_REGISTERS(X, 1) EIGHT_REGISTERS(X, 2) EIGHT_REGISTERS(X, 3)
#define ALL_REGISTERS(X) \
    THIRTY_TWO_REGISTERS(X) EIGHT_REGISTERS(X, 4) EIGHT_REGISTERS(X, 5) EIGHT_REGISTERS(X, 6) EIGHT_REGISTERS(X, 7) \
    EIGHT_REGISTERS(X, 8)

// The stencils of holes.h, for the includer's SCALAR_REGISTER(number). REGISTERS is a list like those above.
#define COMMON_STENCILS(REGISTERS) \
    REGISTERS(MOVES_OF_REGISTER) \
    MOVE(result_to_s, s, result) \
    MOVE(result_to_t, t, result) \
    BRANCH(charge, (budget -= SMALL_HOLE) <= 0, EXIT) \
    STENCIL(jump) { GO_TO(TARGET); } \
    STENCIL(stub) { routine_TARGET(STENCIL_ARGUMENTS, hole_DATA); }
#define MOVES_OF_REGISTER(n, m) \
    MOVE(load_s_##n##m, s, SCALAR_REGISTER(8 * (n) + (m))) \
    MOVE(load_t_##n##m, t, SCALAR_REGISTER(8 * (n) + (m))) \
    MOVE(load_result_##n##m, result, SCALAR_REGISTER(8 * (n) + (m))) \
    MOVE(store_result_##n##m, SCALAR_REGISTER(8 * (n) + (m)), result)

#define COMMON_ENTRIES(REGISTERS) \
    REGISTERS(ENTRIES_OF_REGISTER) \
    [STENCIL_RESULT_TO_S] = result_to_s, [STENCIL_RESULT_TO_T] = result_to_t, [STENCIL_JUMP] = jump, \
    [STENCIL_CHARGE] = charge, [STENCIL_STUB] = stub,
#define ENTRIES_OF_REGISTER(n, m) \
    [STENCIL_LOAD_S + 8 * (n) + (m)] = load_s_##n##m, \
    [STENCIL_LOAD_T + 8 * (n) + (m)] = load_t_##n##m, \
    [STENCIL_LOAD_RESULT + 8 * (n) + (m)] = load_result_##n##m, \
    [STENCIL_STORE_RESULT + 8 * (n) + (m)] = store_result_##n##m,
// clang-format on
