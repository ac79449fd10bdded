#include "order/dirty.h"

glow64_dirty_line glow64_dirty_lines[GLOW64_LINES];

void glow64_note_stores(const void *start, size_t size) {
    const uint8_t *end = (const uint8_t *)start + size;
    for (const uint8_t *at = end - (size < GLOW64_LINE_SIZE ? size : GLOW64_LINE_SIZE); at < end; at++)
        glow64_note_store(at, 1);
}

bool glow64_clean(const void *start, size_t size) {
    bool was_dirty = false;
    uintptr_t first = (uintptr_t)start / GLOW64_LINE_SIZE, last = ((uintptr_t)start + size - 1) / GLOW64_LINE_SIZE;
    for (uintptr_t line = first; size && line <= last && line < first + GLOW64_LINES; line++) {
        glow64_dirty_line *entry = &glow64_dirty_lines[line % GLOW64_LINES];
        if (entry->line < first || entry->line > last) continue;
        for (uintptr_t i = 0; i < GLOW64_LINE_SIZE; i++)
            was_dirty |= entry->bytes >> i & 1 && entry->line * GLOW64_LINE_SIZE + i - (uintptr_t)start < size;
        *entry = (glow64_dirty_line){0};
    }
    return was_dirty;
}
