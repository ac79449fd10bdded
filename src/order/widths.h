// The console keeps a number's high byte first, and the host its low byte. So memory means the same on both only while
// it is read at the width that it was written with. This follows that width for every byte of the program's.
//
// Pixels and a file's bytes are "shared" with the console: whoever uses them at another width first has them reordered
// in place. Other memory is only followed, because a compiler's copy of a small struct looks like one wide access.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A byte's state is the width of the number that it is in (1, 2, 4 or 8) or one of the first four, plus flags.
enum {
    GLOW64_UNKNOWN = 0,
    GLOW64_STRUCT = 3, // written as part of a struct
    GLOW64_UNSET = 5,  // from malloc, and holds GLOW64_UNSET_BYTE unless the C library or the host has written it
    GLOW64_FREED = 6,  // or just past the end of a block
    GLOW64_WIDTH_MASK = 15,
    GLOW64_SHARED = 16,
    GLOW64_CONSTANT = 32,  // shared, but in memory that cannot be written
    GLOW64_MISVIEWED = 64, // not shared, and a `void *` to it has become a pointer to another width
};
enum { GLOW64_UNSET_BYTE = 0xA5 };

// Nothing is followed until a program is checked or reads a file.
extern bool glow64_following_widths;
void glow64_widths_reset(void);

// The states lie in pages, which a table of tables finds by the address.
enum { GLOW64_PAGE_BITS = 16, GLOW64_TABLE_BITS = 14, GLOW64_ADDRESS_BITS = 48 };
extern uint8_t **glow64_width_tables[1 << (GLOW64_ADDRESS_BITS - GLOW64_TABLE_BITS - GLOW64_PAGE_BITS)];
uint8_t *glow64_make_state(const void *byte);

// An aligned number's states follow its first.
static inline uint8_t *glow64_state_of(const void *byte) {
    uintptr_t page = (uintptr_t)byte % (UINT64_C(1) << GLOW64_ADDRESS_BITS) >> GLOW64_PAGE_BITS;
    uint8_t **table = glow64_width_tables[page >> GLOW64_TABLE_BITS];
    uint8_t *states = table ? table[page % (1 << GLOW64_TABLE_BITS)] : NULL;
    return states ? states + (uintptr_t)byte % (1 << GLOW64_PAGE_BITS) : glow64_make_state(byte);
}

// The width in a state, or 0.
static inline unsigned glow64_number_width(unsigned state) {
    state &= GLOW64_WIDTH_MASK;
    return state & (state - 1) ? 0 : state;
}

// How many of these bytes, from the first on, have the same state.
size_t glow64_run_length(const void *start, size_t size);
// NOLINTBEGIN(bugprone-macro-parentheses): `run` is being declared
#define FOR_EACH_RUN(run, length, start, size)                                                                         \
    for (uint8_t *run = (uint8_t *)(start), *run##_end = run + (size);                                                 \
         run < run##_end && ((length) = glow64_run_length(run, run##_end - run)); run += (length))
// NOLINTEND(bugprone-macro-parentheses)

void glow64_set_states(const void *start, size_t size, unsigned state);

// Reorders whatever is shared here, so that it can be used as numbers of this width.
void glow64_reorder(const void *start, size_t size, unsigned width);

// Copies memory in the console's byte order. What is not shared holds numbers of `width`, unless that is 0.
void glow64_copy_as_bytes(uint8_t *to, const void *from, size_t size, unsigned width);
