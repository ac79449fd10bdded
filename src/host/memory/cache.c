#include "host/memory/cache.h"

#include "host/context.h"
#include "host/system/libc.h"

#include <n64sys.h>

#include <string.h>

glow64_dirty_line glow64_dirty_lines[GLOW64_LINES];
static bool bypassed; // the program has its own way round the cache, which the host cannot follow

void glow64_cache_reset(void) {
    memset(glow64_dirty_lines, 0, sizeof glow64_dirty_lines);
    bypassed = false;
}

void glow64_note_stores(const void *start, size_t size) {
    const uint8_t *end = (const uint8_t *)start + size;
    for (const uint8_t *at = end - (size < GLOW64_LINE_SIZE ? size : GLOW64_LINE_SIZE); at < end; at++)
        glow64_note_store(at, 1);
}

// Returns whether any of these bytes was dirty.
static bool clean(const void *start, size_t size) {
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

void data_cache_hit_writeback(const volatile void *start, uint32_t size) { clean((const void *)start, size); }
void data_cache_writeback_invalidate_all(void) { memset(glow64_dirty_lines, 0, sizeof glow64_dirty_lines); }

void *UncachedAddr(const volatile void *pointer) {
    bypassed |= !glow64_is_uncached((const void *)pointer);
    return (void *)pointer;
}

void glow64_require_written_back(const void *start, size_t size) {
    if (glow64_host.desc->checked && !bypassed && !glow64_is_uncached(start) && clean(start, size))
        glow64_host_refuse("the RDP reads an image that a console may still have in the CPU's cache: call "
                           "data_cache_hit_writeback after writing it");
}
