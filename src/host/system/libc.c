#include "host/system/libc.h"

#include "host/context.h"
#include "host/memory/mirror.h"

#include "io/text.h"

#include <n64sys.h>

#include <malloc.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

static uint64_t random_state = 1;
static void *blocks; // a search tree of the program's allocations

void glow64_libc_reset(void) {
    random_state = 1;
    tdestroy(blocks, free);
    blocks = NULL;
}

// newlib's generator: Knuth's 64-bit multiplier, and 31 bits of the upper half.
int glow64_rand(void) {
    random_state = random_state * UINT64_C(6364136223846793005) + 1;
    return (int)(random_state >> 32 & INT32_MAX);
}

void glow64_srand(unsigned seed) { random_state = seed; }

void glow64_exit(int status) {
    if (glow64_in_program) glow64_host_end(status);
    exit(status);
}

static int compare_addresses(const void *a, const void *b) {
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

void *glow64_program_owns(void *block) {
    if (block && glow64_in_program) glow64_allocated(tsearch(block, &blocks, compare_addresses));
    return block;
}

bool glow64_fills_block(void *start, size_t size) {
    if (!tfind(start, &blocks, compare_addresses)) return false;
    return size > malloc_usable_size(start) / 2;
}

// Memory starts as zeros, so that a program which forgets to fill it draws the same on every run.
void *glow64_calloc(size_t count, size_t size) { return glow64_program_owns(calloc(count, size)); }
void *glow64_malloc(size_t size) { return glow64_calloc(1, size); }

void *glow64_memalign(size_t alignment, size_t size) {
    void *block = memalign(alignment, size);
    return block ? glow64_program_owns(memset(block, 0, size)) : NULL;
}

void glow64_free(void *block) {
    if (block && glow64_in_program) {
        glow64_mirror_forget(block, malloc_usable_size(block));
        tdelete(block, &blocks, compare_addresses);
    }
    free(block);
}

// Always moves, as it may on a console.
void *glow64_realloc(void *old, size_t size) {
    if (!glow64_in_program) return realloc(old, size);
    void *block = glow64_malloc(size);
    if (block && old) {
        size_t old_size = malloc_usable_size(old);
        memcpy(block, old, old_size < size ? old_size : size);
        glow64_free(old);
    }
    return block;
}

void *malloc_uncached_aligned(int alignment, size_t size) {
    return glow64_memalign(alignment < 16 ? 16 : (size_t)alignment, size);
}
void *malloc_uncached(size_t size) { return malloc_uncached_aligned(16, size); }
void free_uncached(void *buffer) { glow64_free(buffer); }
