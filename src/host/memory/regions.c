#include "host/memory/regions.h"

#include "host/context.h"

#include "io/text.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    ALIGNMENT = 64,
    GAP = 8, // a load reads whole words of TMEM, and so a little past an image's end
    FIRST_ADDRESS = 0x1000,
};

static struct regions {
    glow64_host_region *newest; // in the ring of all, which is in the order of `address`
    glow64_host_region *own;
    void *known; // a search tree
} regions;

// Its end is where the first region may start, and its address where the last must end.
static glow64_host_region ends;

glow64_host_region *glow64_own_regions(void) { return regions.own; }

static void keep(void *region __attribute__((unused))) {}

void glow64_regions_reset(void) {
    tdestroy(regions.known, keep);
    for (glow64_host_region *region = ends.after, *next; region && region != &ends; region = next) {
        next = region->after;
        free(region);
    }
    ends = (glow64_host_region){.address = GLOW64_RDRAM_8MIB, .before = &ends, .after = &ends};
    regions = (struct regions){.newest = &ends};
}

// Known regions never overlap each other, so one that overlaps the key is the one sought.
static int by_place(const void *left, const void *right) {
    const glow64_host_region *a = left, *b = right;
    return glow64_region_overlaps(a, b->start, b->size) ? 0 : (uintptr_t)a->start < (uintptr_t)b->start ? -1 : 1;
}

glow64_host_region *glow64_region_create(const void *start, size_t size, unsigned word, bool known) {
    glow64_host_region *before = regions.newest;
    size_t address;
    for (;;) {
        address = before == &ends ? FIRST_ADDRESS : (size_t)before->address + before->size + GAP;
        address += ((uintptr_t)start - address) % ALIGNMENT;
        if (address + size + GAP <= before->after->address) break;
        if ((before = before->after) == regions.newest)
            glow64_host_fail("the program's images do not fit in the console's 8 MiB: no room for %zu bytes", size);
    }
    glow64_host_region *region = glow64_allocated(malloc(sizeof *region));
    *region = (glow64_host_region){.start = (uint8_t *)start,
                                   .size = size,
                                   .address = address,
                                   .word = word,
                                   .known = known,
                                   .before = before,
                                   .after = before->after,
                                   .next = known ? NULL : regions.own};
    if (known) glow64_allocated(tsearch(region, &regions.known, by_place));
    if (!known) regions.own = region;
    return regions.newest = region->after->before = before->after = region;
}

void glow64_region_destroy(glow64_host_region *region) {
    if (region->known) tdelete(region, &regions.known, by_place);
    glow64_host_region **link = &regions.own;
    while (!region->known && *link != region) link = &(*link)->next;
    if (!region->known) *link = region->next;
    region->after->before = regions.newest = region->before;
    region->before->after = region->after;
    memset(glow64_host.rdram->bytes + region->address, 0, region->size + GAP);
    memset(glow64_host.rdram->hidden + region->address / 2, 0, (region->size + GAP) / 2);
    free(region);
}

glow64_host_region *glow64_region_overlapping(const void *start, size_t size, unsigned word) {
    glow64_host_region **known =
        tfind(&(glow64_host_region){.start = (uint8_t *)start, .size = size}, &regions.known, by_place);
    if (known) return *known;
    for (glow64_host_region *region = regions.own; region; region = region->next)
        if (glow64_region_overlaps(region, start, size) && (!word || region->drawn || region->word == word))
            return region;
    return NULL;
}
