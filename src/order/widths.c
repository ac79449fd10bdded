#include "order/widths.h"

#include "order/byte_order.h"

#include "base/bits.h"
#include "io/text.h"

#include <stdlib.h>

enum { PAGE_SIZE = 1 << GLOW64_PAGE_BITS, TABLE_SIZE = 1 << GLOW64_TABLE_BITS };

bool glow64_following_widths;
uint8_t **glow64_width_tables[COUNT_OF(glow64_width_tables)];

void glow64_widths_reset(void) {
    for (size_t i = 0; glow64_following_widths && i < COUNT_OF(glow64_width_tables); i++) {
        if (!glow64_width_tables[i]) continue;
        for (size_t page = 0; page < TABLE_SIZE; page++) free(glow64_width_tables[i][page]);
        free(glow64_width_tables[i]);
        glow64_width_tables[i] = NULL;
    }
    glow64_following_widths = false;
}

uint8_t *glow64_make_state(const void *byte) {
    uintptr_t page = (uintptr_t)byte >> GLOW64_PAGE_BITS;
    uint8_t ***table = &glow64_width_tables[page / TABLE_SIZE % COUNT_OF(glow64_width_tables)];
    if (!*table) *table = glow64_allocated(calloc(TABLE_SIZE, sizeof **table));
    uint8_t *states = (*table)[page % TABLE_SIZE] = glow64_allocated(calloc(1, PAGE_SIZE));
    glow64_following_widths = true;
    return states + (uintptr_t)byte % PAGE_SIZE;
}

static size_t within_page(const uint8_t *start, size_t size) {
    size_t rest = PAGE_SIZE - (uintptr_t)start % PAGE_SIZE;
    return size < rest ? size : rest;
}

size_t glow64_run_length(const void *start, size_t size) {
    const uint8_t *bytes = start, state = *glow64_state_of(start);
    size_t length = 0;
    while (length < size) {
        const uint8_t *states = glow64_state_of(bytes + length);
        size_t count = within_page(bytes + length, size - length), same = 0;
        if (*states == state && !memcmp(states, states + 1, count - 1)) same = count; // as nearly always
        while (same < count && states[same] == state) same++;
        length += same;
        if (same < count) break;
    }
    return length;
}

void glow64_set_states(const void *start, size_t size, unsigned state) {
    for (size_t done = 0, count; done < size; done += count) {
        const uint8_t *next = (const uint8_t *)start + done;
        memset(glow64_state_of(next), (int)state, count = within_page(next, size - done));
    }
}

static void swap_in_place(uintptr_t start, uintptr_t end, unsigned width, unsigned new_width) {
    if (start >= end) return;
    uint8_t *bytes = (uint8_t *)start; // NOLINT(performance-no-int-to-ptr)
    glow64_words_swap(bytes, bytes, end - start, width);
    glow64_set_states(bytes, end - start, GLOW64_SHARED | new_width);
}

// Numbers of other widths become bytes, each as a whole; then the bytes that make up whole numbers become those.
void glow64_reorder(const void *start, size_t size, unsigned width) {
    if (!glow64_following_widths) return;
    size_t length;
    bool has_bytes = false;
    FOR_EACH_RUN(run, length, start, size) {
        unsigned state = *glow64_state_of(run), old = state & GLOW64_WIDTH_MASK;
        if ((state & ~GLOW64_WIDTH_MASK) != GLOW64_SHARED || old == width) continue;
        if (old > 1) swap_in_place((uintptr_t)run / old * old, ((uintptr_t)run + length + old - 1) / old * old, old, 1);
        has_bytes = true;
    }
    if (width == 1 || !has_bytes) return;
    FOR_EACH_RUN(run, length, start, size) {
        if (*glow64_state_of(run) == (GLOW64_SHARED | 1))
            swap_in_place(((uintptr_t)run + width - 1) / width * width, ((uintptr_t)run + length) / width * width,
                          width, width);
    }
}

void glow64_copy_as_bytes(uint8_t *to, const void *from, size_t size, unsigned width) {
    size_t length;
    FOR_EACH_RUN(run, length, from, size) {
        unsigned state = *glow64_state_of(run);
        unsigned each = state & GLOW64_SHARED || !width ? (unsigned)max32(glow64_number_width(state), 1) : width;
        uint8_t *out = to + (run - (const uint8_t *)from);
        if (((uintptr_t)run | length) % each == 0)
            glow64_words_swap(out, run, length, each);
        else
            for (size_t i = 0; i < length; i++)
                out[i] = *(run + i - (uintptr_t)(run + i) % each + (~(uintptr_t)(run + i) % each));
    }
}
