#include "checks/hooks.h"

#include "host/memory/mirror.h"
#include "host/memory/sharing.h"
#include "host/system/libc.h"
#include "io/conversions.h"
#include "io/text.h"
#include "order/dirty.h"
#include "order/widths.h"

#include <stdlib.h>
#include <string.h>

#define ANOTHER_SIZE "the program looks at numbers through a pointer to another size"

// Loads and stores

static void access_slowly(const void *address, unsigned width, bool writes) {
    if (!glow64_in_program) return;
    if ((uintptr_t)address % width && width <= 4)
        glow64_host_refuse("the program uses a number of %u bytes at an address that is no multiple of that", width);
    glow64_check_use(address, width, writes);
    unsigned state = *glow64_state_of(address);
    if (!(state & GLOW64_SHARED)) {
        if (writes) glow64_set_states(address, width, width);
        if (!writes && state & GLOW64_MISVIEWED && glow64_number_width(state) != width) REFUSE_ORDER(ANOTHER_SIZE);
        return;
    }
    if (state & GLOW64_CONSTANT && glow64_number_width(state) != width)
        REFUSE_ORDER("the program reads a constant array as numbers of another size");
    if ((uintptr_t)address % width) REFUSE_ORDER("the program uses a misaligned number");
    glow64_reorder(address, width, width);
    if (!writes) glow64_mirror_check_read(address);
}

void glow64_access(const void *address, unsigned width, int writes) {
    if ((uintptr_t)address & (width - 1)) return access_slowly(address, width, writes);
    if (writes) glow64_note_store(address, width);
    uint8_t *states = glow64_state_of(address);
    unsigned state = states[0];
    if (state != states[width - 1]) return access_slowly(address, width, writes);
    if (state == width || (!writes && state <= 4)) return;
    if (state != (GLOW64_SHARED | width)) return access_slowly(address, width, writes);
    if (!writes) glow64_mirror_check_read(address);
}

static bool any_shared(const void *start, size_t size) {
    size_t length;
    FOR_EACH_RUN(run, length, start, size) {
        if (*glow64_state_of(run) & GLOW64_SHARED) return true;
    }
    return false;
}

void glow64_access_struct(const void *address, size_t size, int writes) {
    if (!glow64_in_program || !size) return;
    glow64_check_use(address, size, writes);
    if (any_shared(address, size)) REFUSE_ORDER("the program uses a whole struct in an image or in a file's data");
    if (writes) glow64_set_states(address, size, GLOW64_STRUCT);
}

// Casts

static bool can_view(const void *pointer, unsigned from, unsigned to) {
    unsigned state = *glow64_state_of(pointer), written = glow64_number_width(state), width = to & GLOW64_WIDTH_MASK;
    if (state & GLOW64_SHARED) return !(to & GLOW64_KIND_STRUCT) || width > 1 || written == 1;
    if (from == 0) return to != 1 || written == 1 || !(written || glow64_is_on_stack(pointer));
    // An array of bytes may be storage for anything.
    if (from == 1) return width == 1 || !(written == 1 || glow64_is_on_stack(pointer));
    return (from & GLOW64_WIDTH_MASK) == width || (to & GLOW64_KIND_STRUCT && (from & GLOW64_KIND_STRUCT || from == 8));
}

void *glow64_cast(const void *pointer, unsigned from, unsigned to) {
    if (glow64_in_program && to & GLOW64_KIND_NESTED && (to & GLOW64_WIDTH_MASK) > 1 &&
        *glow64_state_of(pointer) & GLOW64_SHARED)
        REFUSE_ORDER("the program takes an image or a file's data for a struct of structs");
    if (glow64_in_program && pointer && to && !can_view(pointer, from, to)) REFUSE_ORDER(ANOTHER_SIZE);
    // The program may be about to write over these numbers, so only a read is refused.
    if (glow64_in_program && pointer && !from && (to == 2 || to == 4)) {
        unsigned other = to == 2 ? 4 : 2;
        if (*glow64_state_of(pointer) == other) glow64_set_states(pointer, other, GLOW64_MISVIEWED | other);
    }
    return glow64_declare((void *)pointer, from);
}

void *glow64_as_number(const void *pointer) {
    if ((uintptr_t)pointer + (UINT64_C(1) << 32) > UINT64_C(2) << 32)
        glow64_host_refuse("the program computes with an address, which is another on a console");
    return (void *)pointer;
}

// The C library's functions on memory

// The bytes that a console would have here. The caller frees them.
static uint8_t *console_bytes(const void *start, size_t size) {
    unsigned kind = glow64_declared_kind(start), width = glow64_width_of_kind(kind), state = *glow64_state_of(start);
    if (!(state & GLOW64_SHARED) && !width && (kind || state == GLOW64_STRUCT))
        REFUSE_ORDER("the program takes a struct for pixels or for numbers of another size");
    if (state & GLOW64_SHARED) glow64_mirror_check_read(start);
    uint8_t *bytes = glow64_allocated(malloc(size));
    glow64_copy_as_bytes(bytes, start, size, kind == 1 && !glow64_is_on_stack(start) ? 0 : width);
    return bytes;
}

// The width of the numbers at `start`, if `size` bytes end inside one; or 0. Shared memory is reordered instead.
static unsigned cut_width(const void *start, size_t size) {
    unsigned width = glow64_width_of_kind(glow64_declared_kind(start));
    return width > 1 && (uintptr_t)start % width == 0 && size % width && !any_shared(start, size) ? width : 0;
}

// Stores a console's bytes in such numbers. The last one keeps its low bytes.
static void store_cut(uint8_t *to, const uint8_t *bytes, size_t size, unsigned width) {
    size_t whole = size - size % width + width;
    glow64_check_use(to, whole, true);
    for (size_t i = 0; i < size; i++) to[i ^ (width - 1)] = bytes[i];
    glow64_set_states(to, whole, width);
}

// Whether the two agree on the order of their bytes, or one is only storage for the other.
static bool agree(const void *first, const void *second, size_t size) {
    unsigned a = glow64_declared_kind(first), b = glow64_declared_kind(second);
    if (any_shared(first, size) || any_shared(second, size)) return false;
    bool is_text = b == 1 && glow64_width_of_kind(a) > 1 && *glow64_state_of(second) == GLOW64_UNKNOWN &&
                   glow64_sharing_of(second) & GLOW64_CONSTANT;
    if (is_text) return false;
    // Bytes are storage until they have been written as bytes.
    if (b <= 1 && (b == 1 || !glow64_is_on_stack(second)) && *glow64_state_of(second) == 1)
        b = 1;
    else if (b == 1 && !glow64_is_on_stack(second))
        b = 0;
    if (a == 1 && b & GLOW64_KIND_STRUCT && !glow64_is_on_stack(first)) a = 0;
    return !a || !b || (a & GLOW64_WIDTH_MASK) == (b & GLOW64_WIDTH_MASK) || a & b & GLOW64_KIND_STRUCT;
}

void *glow64_memmove(void *to, const void *from, size_t size) {
    if (!glow64_in_program || !size) return memmove(to, from, size);
    glow64_check_use(from, size, true);
    glow64_note_stores(to, size);
    unsigned cut = cut_width(to, size);
    if (cut || !agree(to, from, size)) {
        uint8_t *bytes = glow64_program_owns(console_bytes(from, size));
        if (cut)
            store_cut(to, bytes, size, cut);
        else
            glow64_store_bytes(to, bytes, size);
        // Bytes that make no whole numbers may well be used as bytes.
        if (cut && !glow64_is_on_stack(to)) glow64_set_states(to, size - size % cut + cut, GLOW64_SHARED | cut);
        glow64_free(bytes);
        return to;
    }
    glow64_check_use(to, size, true);
    unsigned kind = glow64_declared_kind(from), state = *glow64_state_of(from);
    bool uniform = glow64_run_length(from, size) == size;
    glow64_set_states(to, size,
                      kind > 1 && glow64_width_of_kind(kind) ? glow64_width_of_kind(kind)
                      : uniform                              ? state
                                                             : GLOW64_STRUCT);
    return memmove(to, from, size);
}

void *glow64_memset(void *to, int value, size_t size) {
    if (!glow64_in_program || !size) return memset(to, value, size);
    glow64_check_use(to, size, true);
    if (value) glow64_note_stores(to, size);
    unsigned cut = cut_width(to, size);
    if (cut) {
        uint8_t bytes[sizeof(uint64_t)];
        store_cut((uint8_t *)to + size - size % cut, memset(bytes, value, sizeof bytes), size % cut, cut);
        size -= size % cut;
    }
    glow64_split_ends(to, size);
    size_t length;
    FOR_EACH_RUN(run, length, to, size) {
        if (!(*glow64_state_of(run) & GLOW64_SHARED)) glow64_set_states(run, length, GLOW64_UNKNOWN);
    }
    return memset(to, value, size);
}

int glow64_memcmp(const void *first, const void *second, size_t size) {
    if (!glow64_in_program || !size) return memcmp(first, second, size);
    bool has_numbers =
        glow64_width_of_kind(glow64_declared_kind(first)) > 1 && glow64_width_of_kind(glow64_declared_kind(second));
    if (!has_numbers && agree(first, second, size)) return memcmp(first, second, size);
    uint8_t *a = glow64_program_owns(console_bytes(first, size)), *b = console_bytes(second, size);
    int order = memcmp(a, b, size);
    free(b);
    glow64_free(a);
    return order;
}

// Formats

const char *glow64_exact_format(const char *format, int scans) {
    for (const char *at = glow64_next_conversion(format); at; at = glow64_next_conversion(at + 1))
        if (strchr("ztjaAFp", *at) || (scans && at[0] == 'h' && at[1] == 'h'))
            glow64_host_refuse("a console's C library gives another result for the %%%.*s in this format",
                               1 + (*at == 'h'), at);
    return glow64_narrow_format(format);
}
