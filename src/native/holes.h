// A stencil is a small C function that the build compiles but never links. The symbols that it leaves undefined are its
// holes, which are filled in each copy of its machine code.
#pragma once

#include <stdbool.h>

// clang-format off
#define NAMED_HOLES(X) \
    X(NEXT)   /* the stencil that follows */ \
    X(EXIT)   /* where to go if it cannot do its work */ \
    X(TARGET) /* where a branch goes */ \
    X(SMALL)  /* a number, between -SMALL_BIAS and 2^30, that the compiler may fold into an instruction */ \
    X(WORD)   /* any 32 bits */ \
    X(DATA)   /* the address of a constant or a record */
// clang-format on

#define HOLE_NUMBER(name) HOLE_##name,
typedef enum {
    NAMED_HOLES(HOLE_NUMBER)
    // The compiler makes these.
    HOLE_HOT,
    HOLE_COLD,
    HOLE_CONSTANTS,
    HOLE_COUNT,
} native_hole;

// The compiler takes a symbol's address to be positive.
enum { SMALL_BIAS = 1 << 20 };

// Every table of stencils starts with those that move operands. There is one of each for every register, which gives
// the shortest instructions.
enum { MOST_REGISTERS = 72 };
enum {
    STENCIL_LOAD_S = 0,
    STENCIL_LOAD_T = MOST_REGISTERS,
    STENCIL_LOAD_RESULT = 2 * MOST_REGISTERS,
    STENCIL_STORE_RESULT = 3 * MOST_REGISTERS,
    STENCIL_RESULT_TO_S = 4 * MOST_REGISTERS,
    STENCIL_RESULT_TO_T,
    STENCIL_CHARGE, // takes SMALL off the budget, and exits if nothing is left
    STENCIL_JUMP,   // to TARGET
    STENCIL_STUB,   // the same, with DATA as one more argument
    FIRST_OWN_STENCIL,
};

// A scalar instruction has a stencil for each of these, by which of its operands are not zero.
#define OPERAND_FORMS(X, ...)                                                                                          \
    X(S_T, __VA_ARGS__) X(S_I, __VA_ARGS__) X(T_I, __VA_ARGS__) X(S_T_I, __VA_ARGS__) X(CONSTANT, __VA_ARGS__)
#define FORM_NUMBER(name, ...) FORM_##name,
typedef enum { OPERAND_FORMS(FORM_NUMBER, ) FORM_COUNT } operand_form;

static inline bool form_has_s(operand_form form) { return form != FORM_T_I && form != FORM_CONSTANT; }
static inline bool form_has_t(operand_form form) { return form != FORM_S_I && form != FORM_CONSTANT; }
