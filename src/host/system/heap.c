// malloc and its kin. The host counts what a program takes of the console's 8 MiB, and takes back what it leaves.
#include "host/context.h"
#include "host/memory/mirror.h"
#include "host/system/libc.h"
#include "order/widths.h"

#include "io/text.h"

#include <n64sys.h>

#include <malloc.h>
#include <search.h>
#include <string.h>

enum {
    OVERHEAD = 8,         // of each block, on a console
    RESERVED = 768 << 10, // at most, by libdragon's code, queues and stack
    GUARD = 16,           // bytes after each block, in which any access is a mistake
};

typedef struct {
    void *start;
    size_t size, cost;
    bool uncached;
} block;

static void *blocks; // a search tree
static size_t used;
static bool has_freed;

static void release(void *entry) {
    free(((block *)entry)->start);
    free(entry);
}

void glow64_heap_reset(void) {
    tdestroy(blocks, release);
    blocks = NULL;
    used = 0;
    has_freed = false;
}

bool glow64_has_freed(void) { return has_freed; }

// A key of no size finds the block that it lies in.
static int by_address(const void *left, const void *right) {
    const block *a = left, *b = right;
    uintptr_t first = (uintptr_t)a->start, second = (uintptr_t)b->start;
    return first - second < b->size ? 0 : (first > second) - (first < second);
}

static void *own(block taken) {
    block *entry = glow64_allocated(malloc(sizeof *entry));
    *entry = taken;
    glow64_allocated(tsearch(entry, &blocks, by_address));
    used += taken.cost;
    return taken.start;
}

void *glow64_program_owns(void *start) { return start && glow64_in_program ? own((block){.start = start}) : start; }

static void *allocate(size_t alignment, size_t size, unsigned state) {
    if (!glow64_in_program) return size ? memset(glow64_allocated(memalign(alignment, size)), 0, size) : NULL;
    size_t taken = used + glow64_host.desc->static_size,
           cost = (size + OVERHEAD + alignment - 1) / alignment * alignment;
    if (size > GLOW64_RDRAM_8MIB || taken + cost > GLOW64_RDRAM_8MIB) return NULL;
    if (taken + cost > GLOW64_RDRAM_8MIB - RESERVED && glow64_host.desc->checked)
        glow64_host_refuse("the program nearly fills the console's 8 MiB, and the host cannot tell whether %zu more "
                           "bytes fit",
                           size);
    if (!glow64_host.desc->checked) state = GLOW64_UNKNOWN;
    uint8_t *start = glow64_allocated(memalign(alignment, size + GUARD));
    memset(start, state == GLOW64_UNSET ? GLOW64_UNSET_BYTE : 0, size + GUARD);
    if (glow64_following_widths) glow64_set_states(start, size, state);
    if (glow64_host.desc->checked) glow64_set_states(start + size, GUARD, GLOW64_FREED);
    if (glow64_host.desc->checked) data_cache_hit_writeback(start, size); // of its last owner
    return own((block){.start = start, .size = size, .cost = cost});
}

void *glow64_malloc(size_t size) { return allocate(8, size, GLOW64_UNSET); }
void *glow64_memalign(size_t alignment, size_t size) {
    return allocate(alignment < 8 ? 8 : alignment, size, GLOW64_UNSET);
}
void *glow64_zeroed(size_t alignment, size_t size) { return allocate(alignment, size, GLOW64_UNKNOWN); }

void *glow64_calloc(size_t count, size_t size) {
    return __builtin_mul_overflow(count, size, &size) ? NULL : glow64_zeroed(8, size);
}

static block *find(const void *start) {
    block **entry = tfind(&(block){.start = (void *)start}, &blocks, by_address);
    return entry ? *entry : NULL;
}

void glow64_free(void *start) {
    block *entry = start && glow64_in_program ? find(start) : NULL;
    if (!entry && start && glow64_in_program && glow64_host.desc->checked && *glow64_state_of(start) == GLOW64_FREED)
        glow64_host_refuse("the program frees a block twice");
    if (!entry) return free(start);
    glow64_mirror_forget(start, entry->size);
    if (glow64_following_widths)
        glow64_set_states(start, entry->size, glow64_host.desc->checked ? GLOW64_FREED : GLOW64_UNKNOWN);
    used -= entry->cost;
    has_freed |= entry->size > 0;
    tdelete(entry, &blocks, by_address);
    release(entry);
}

// Always moves, as it may on a console.
void *glow64_realloc(void *old, size_t size) {
    const block *entry = old && glow64_in_program ? find(old) : NULL;
    if (!glow64_in_program || (old && !entry)) return realloc(old, size);
    uint8_t *start = glow64_malloc(size);
    if (!start || !old) return start;
    size_t kept = entry->size < size ? entry->size : size, length;
    memcpy(start, old, kept);
    FOR_EACH_RUN(run, length, old, glow64_following_widths ? kept : 0) {
        glow64_set_states(start + (run - (uint8_t *)old), length, *glow64_state_of(run));
    }
    glow64_free(old);
    return start;
}

char *glow64_strndup(const char *text, size_t most) {
    size_t length = strnlen(text, most);
    char *copy = glow64_zeroed(8, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *glow64_strdup(const char *text) { return glow64_strndup(text, strlen(text)); }

void *glow64_uncached(void *start) {
    if (start && glow64_in_program) find(start)->uncached = true;
    return start;
}

bool glow64_is_uncached(const void *pointer) { return find(pointer) && find(pointer)->uncached; }

void *malloc_uncached_aligned(int alignment, size_t size) {
    return glow64_uncached(glow64_memalign(alignment < 16 ? 16 : alignment, size));
}
void *malloc_uncached(size_t size) { return malloc_uncached_aligned(16, size); }
void free_uncached(void *buffer) { glow64_free(buffer); }
