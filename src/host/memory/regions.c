#include "host/memory/regions.h"

#include "host/context.h"

#include "io/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    ALIGNMENT = 64,
    // The RDP reads and writes a little past an image's end, and a palette load may read 256 colours of a short one.
    GAP = 512,
    FIRST_ADDRESS = 0x1000,
    RECENT_BITS = 12,
};

static glow64_host_region *first;
static glow64_host_region *recent[1 << RECENT_BITS]; // by a hash of the pointer that found them

glow64_host_region *glow64_regions(void) { return first; }

void glow64_regions_reset(void) {
    for (glow64_host_region *next; first; first = next) {
        next = first->next;
        free(first);
    }
    memset(recent, 0, sizeof recent);
}

glow64_host_region *glow64_region_create(const void *start, size_t size, unsigned word) {
    glow64_host_region **link = &first;
    size_t address = FIRST_ADDRESS;
    for (;; link = &(*link)->next) {
        address += ((uintptr_t)start - address) % ALIGNMENT;
        if (address + size + GAP <= (*link ? (*link)->address : glow64_host.rdram->size)) break;
        if (!*link)
            glow64_host_fail("the program's images do not fit in the console's 8 MiB: no room for %zu bytes", size);
        address = (size_t)(*link)->address + (*link)->size + GAP;
    }
    glow64_host_region *region = glow64_allocated(malloc(sizeof *region));
    *region =
        (glow64_host_region){.start = (uint8_t *)start, .size = size, .address = address, .word = word, .next = *link};
    return *link = region;
}

void glow64_region_destroy(glow64_host_region *region) {
    glow64_host_region **link = &first;
    while (*link != region) link = &(*link)->next;
    *link = region->next;
    memset(glow64_host.rdram->bytes + region->address, 0, region->size + GAP);
    memset(glow64_host.rdram->hidden + region->address / 2, 0, (region->size + GAP) / 2);
    memset(recent, 0, sizeof recent);
    free(region);
}

static bool serves(const glow64_host_region *region, const void *start, unsigned word) {
    return glow64_region_overlaps(region, start, 1) && (region->known || region->drawn || region->word == word);
}

glow64_host_region *glow64_region_find(const void *start, unsigned word) {
    glow64_host_region **slot = &recent[(uintptr_t)start * UINT64_C(0x9E3779B97F4A7C15) >> (64 - RECENT_BITS)];
    if (*slot && serves(*slot, start, word)) return *slot;
    for (glow64_host_region *region = first; region; region = region->next)
        if (serves(region, start, word)) return *slot = region;
    return NULL;
}
