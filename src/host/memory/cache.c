// The RDP cannot see what the CPU has written only to its cache, so the host refuses an image that holds such a store.
#include "host/memory/sharing.h"
#include "host/system/libc.h"
#include "order/dirty.h"

#include <n64sys.h>

#include <string.h>

static bool bypassed; // the program has its own way round the cache, which the host cannot follow

void glow64_cache_reset(void) {
    data_cache_writeback_invalidate_all();
    bypassed = false;
}

void data_cache_hit_writeback(const volatile void *start, uint32_t size) { glow64_clean((const void *)start, size); }
void data_cache_writeback_invalidate_all(void) { memset(glow64_dirty_lines, 0, sizeof glow64_dirty_lines); }

void *UncachedAddr(const volatile void *pointer) {
    bypassed |= !glow64_is_uncached((const void *)pointer);
    return (void *)pointer;
}

void glow64_require_written_back(const void *start, size_t size) {
    if (glow64_host.desc->checked && !bypassed && !glow64_is_uncached(start) && glow64_clean(start, size))
        glow64_host_refuse("the RDP reads an image that a console may still have in the CPU's cache: call "
                           "data_cache_hit_writeback after writing it");
}
