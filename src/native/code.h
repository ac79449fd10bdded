// Native code: copies of stencils, laid end to end with their holes filled.
//
//   instructions in C ─► the compiler ─► stencils (object.c) ─► copies (code.c, operands.c) ─► the host runs them
//
// So an instruction is written once, for this and for the interpreter, and nothing here encodes one of the host's.
#pragma once

#include "native/object.h"

#include <stddef.h>

// All native code and its data lie in the first 2 GiB, where an address fits in any hole.
typedef uint32_t native_address;
static inline void *native_pointer(native_address address) {
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}
static inline native_address native_address_of(const void *pointer) { return (native_address)(uintptr_t)pointer; }

// Code that seldom runs is kept apart, so that it takes no room in the host's caches.
typedef enum { AREA_HOT, AREA_STUBS, AREA_COLD, AREA_DATA, AREA_COUNT } native_area;

typedef struct {
    native_address exit, target, data;
    int32_t small, word;
} hole_values;

// Where a copy of a stencil is.
typedef struct {
    native_address hot, cold;
    uint16_t stencil;
} native_copy;

typedef struct {
    native_address start, area_size;
    native_address next[AREA_COUNT];
    stencil_set set;
} native_code;

// For an object file of stencils, which only some builds have.
#ifdef GLOW64_HAS_NATIVE
#define IF_NATIVE(object) (object)
#else
#define IF_NATIVE(object) NULL
#endif

// Returns NULL if the processor or the system does not allow native code. The caller then interprets.
native_code *glow64_native_create(const char *object, uint32_t area_size);
void glow64_native_destroy(native_code *code);
void glow64_native_clear(native_code *code);
// Whether this many more stencils, each with a record or a constant, are sure to fit. Nothing else checks.
bool glow64_native_has_room(const native_code *code, unsigned stencils);

static inline bool glow64_native_has(const native_code *code, unsigned stencil) {
    return code->set.stencils[stencil].hot.code;
}
bool glow64_native_may_exit(const native_code *code, unsigned stencil);
native_copy glow64_native_add(native_code *code, native_area area, unsigned stencil, hole_values values);
void *glow64_native_add_data(native_code *code, size_t size);
// Adds a stub that passes `record` to a routine, and returns its address.
native_address glow64_native_add_stub(native_code *code, native_address routine, const void *record);
// Gives a copy's TARGET another value.
void glow64_native_retarget(native_code *code, native_copy copy, native_address target);
// Writes a jump over the code at an address.
void glow64_native_divert(native_code *code, native_address from, native_address to);
