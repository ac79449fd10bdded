#include "host/memory/sharing.h"

#include "host/context.h"
#include "host/system/libc.h"
#include "order/byte_order.h"
#include "order/widths.h"

#include "base/bits.h"
#include "io/text.h"

#include <stdlib.h>

static struct sharing {
    struct constant_copy {
        const void *original;
        size_t size;
        unsigned width;
        uint8_t *copy;
    } * copies;
    size_t copy_count;
    bool has_unset_pixels;
} memory;

void glow64_sharing_reset(void) {
    free(memory.copies);
    memory = (struct sharing){0};
    glow64_declared_reset();
}

bool glow64_is_on_stack(const void *pointer) {
    return (uintptr_t)pointer >= (uintptr_t)__builtin_frame_address(0) && (uintptr_t)pointer < glow64_host.stack_top;
}

static bool is_unset(const void *address) {
    const uint8_t *word = (const uint8_t *)address - (uintptr_t)address % 4;
    return *glow64_state_of(address) == GLOW64_UNSET && load_be32(word) == GLOW64_UNSET_BYTE * 0x01010101U;
}

void glow64_check_use(const void *address, size_t size, bool writes) {
    const uint8_t *last = (const uint8_t *)address + size - 1;
    if (*glow64_state_of(address) == GLOW64_FREED || *glow64_state_of(last) == GLOW64_FREED)
        glow64_host_refuse("the program uses memory that it has freed, or that lies past the end of its block");
    if (!writes && is_unset(address) && is_unset(last))
        glow64_host_refuse("the program reads memory from malloc that it has not set, where a console has leftovers");
}

static void *copy_of_constant(const void *original, size_t size, unsigned width) {
    for (const struct constant_copy *each = memory.copies; each && each < memory.copies + memory.copy_count; each++)
        if (each->original == original && each->size >= size && each->width == width) return each->copy;
    enum { ALIGNMENT = 64 };
    uint8_t *copy = glow64_memalign(ALIGNMENT, size + ALIGNMENT);
    copy = (uint8_t *)glow64_allocated(copy) + (uintptr_t)original % ALIGNMENT;
    glow64_copy_as_bytes(copy, original, size, 0);
    glow64_set_states(copy, size, GLOW64_SHARED | 1);
    glow64_reorder(copy, size, width);
    memory.copies = glow64_grow(memory.copies, memory.copy_count, sizeof *memory.copies);
    memory.copies[memory.copy_count++] = (struct constant_copy){original, size, width, copy};
    return copy;
}

// The width at which bytes that are not yet shared were written. Where nothing tells, they are zeros or the host's own.
static unsigned written_width(unsigned state, unsigned kind, unsigned otherwise) {
    unsigned width = kind > 1 ? kind : glow64_number_width(state) ? glow64_number_width(state) : kind;
    if (width & GLOW64_KIND_STRUCT || (!width && state == GLOW64_STRUCT))
        REFUSE_ORDER("the program keeps pixels in structs, such as color_t");
    return width && state != GLOW64_UNSET ? width : otherwise;
}

void *glow64_share_pixels(const void *pixels, size_t size, unsigned width) {
    if (!glow64_following_widths || !glow64_in_program || !pixels || !size) return (void *)pixels;
    unsigned kind = glow64_declared_kind(pixels), shared = GLOW64_SHARED | width;
    if (*glow64_state_of(pixels) == shared && *glow64_state_of((const uint8_t *)pixels + size - 1) == shared)
        return (void *)pixels;
    if (glow64_is_on_stack(pixels)) {
        if (glow64_host.desc->checked &&
            written_width(kind ? GLOW64_UNKNOWN : *glow64_state_of(pixels), kind, width) != width)
            REFUSE_ORDER("the program makes an image of a local array that is not of its pixels' size");
        return (void *)pixels;
    }
    bool was_shared = *glow64_state_of(pixels) & GLOW64_SHARED;
    unsigned sharing = glow64_sharing_of(pixels);
    size_t length;
    FOR_EACH_RUN(run, length, pixels, size) {
        unsigned state = *glow64_state_of(run);
        if (state == GLOW64_FREED && was_shared) break; // a view of an image may have a short last row
        if (state == GLOW64_FREED) glow64_host_refuse("an image is larger than its block of memory, or that is freed");
        if (state == GLOW64_UNSET && glow64_has_freed())
            memory.has_unset_pixels = true;
        else if (state == GLOW64_UNSET && is_unset(run))
            memset(run, 0, length);
        if (!(state & GLOW64_SHARED)) glow64_set_states(run, length, sharing | written_width(state, kind, width));
    }
    if (sharing & GLOW64_CONSTANT && glow64_number_width(*glow64_state_of(pixels)) != width)
        return copy_of_constant(pixels, size, width);
    glow64_reorder(pixels, size, width);
    return (void *)pixels;
}

void glow64_leave_unset(void *pixels, size_t size) {
    memset(pixels, GLOW64_UNSET_BYTE, size);
    memory.has_unset_pixels = true;
}

void glow64_require_set(const void *pixels, size_t size) {
    uint8_t mark[32];
    if (memory.has_unset_pixels && memmem(pixels, size, memset(mark, GLOW64_UNSET_BYTE, sizeof mark), sizeof mark))
        glow64_host_refuse("the program draws with pixels that it has not set, where a console has leftovers");
}

// Puts bytes that are in the console's order into the order of their place, whose type is `kind`.
static void settle_bytes(uint8_t *start, size_t size, unsigned kind) {
    unsigned width = glow64_width_of_kind(kind);
    bool is_untyped = !kind || (width && size % width);
    if (*glow64_state_of(start) & GLOW64_SHARED || (is_untyped && !glow64_is_on_stack(start))) {
        glow64_set_states(start, size, GLOW64_SHARED | 1);
    } else if (width && size % width == 0) {
        glow64_words_swap(start, start, size, width);
        glow64_set_states(start, size, width);
    } else if (glow64_host.desc->checked) {
        REFUSE_ORDER("the program puts a file's or an image's bytes in a struct, in part of a number, or in a local "
                     "variable of unknown type");
    }
}

void glow64_split_ends(const uint8_t *start, size_t size) {
    if ((uintptr_t)start % 8) glow64_reorder(start, 1, 1);
    if (((uintptr_t)start + size) % 8) glow64_reorder(start + size - 1, 1, 1);
}

void glow64_store_bytes(void *to, const void *bytes, size_t size) {
    if (!size) return;
    unsigned before = *glow64_state_of(to);
    glow64_check_use(to, size, true);
    glow64_split_ends(to, size);
    memcpy(to, bytes, size);
    settle_bytes(to, size, glow64_declared_kind(to));
    if (before & GLOW64_SHARED) glow64_reorder(to, size, glow64_number_width(before));
}

void glow64_copy_as_numbers(void *to, const void *from, size_t size, unsigned width) {
    unsigned declared = glow64_width_of_kind(glow64_declared_kind(from));
    if (!glow64_host.desc->checked) declared = width;
    if (!declared && !glow64_number_width(*glow64_state_of(from))) declared = width;
    glow64_copy_as_bytes(to, from, size, declared);
    glow64_words_swap(to, to, size, width);
}
