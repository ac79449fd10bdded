// A program's latest stores, which a console would still have in the CPU's cache until they are written back.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { GLOW64_LINE_SIZE = 16, GLOW64_LINES = 512 }; // as on the console

typedef struct {
    uintptr_t line;
    uint32_t bytes; // a bit for each
} glow64_dirty_line;
extern glow64_dirty_line glow64_dirty_lines[GLOW64_LINES];

// The store lies within one line.
static inline void glow64_note_store(const void *address, unsigned size) {
    uintptr_t line = (uintptr_t)address / GLOW64_LINE_SIZE;
    glow64_dirty_line *entry = &glow64_dirty_lines[line % GLOW64_LINES];
    uint32_t bytes = ((1U << size) - 1) << (uintptr_t)address % GLOW64_LINE_SIZE;
    *entry = (glow64_dirty_line){line, entry->line == line ? entry->bytes | bytes : bytes};
}
void glow64_note_stores(const void *start, size_t size);

// Forgets the stores to these bytes, and returns whether there was one.
bool glow64_clean(const void *start, size_t size);
