// Which part of RDRAM stands for which part of the program's memory.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct glow64_host_region {
    uint8_t *start;
    uint32_t size;
    uint32_t address; // has the alignment of `start`, up to 64
    uint8_t word;     // the program sees this memory as native integers of 1, 2 or 4 bytes
    // A surface or a sprite from libdragon, whose extent and format are known. Any other memory is the program's own:
    // its region is as large as its uses have been, and uses as different words get a region each, until it is drawn
    // on.
    bool known;
    bool drawn;
    struct glow64_host_region *before, *after; // in RDRAM
    struct glow64_host_region *next;           // of the program's own
} glow64_host_region;

// Its RDRAM starts as zeros.
glow64_host_region *glow64_region_create(const void *start, size_t size, unsigned word, bool known);
void glow64_region_destroy(glow64_host_region *region);
void glow64_regions_reset(void);
glow64_host_region *glow64_own_regions(void);

// A region that serves a use of `word`-sized words in this memory, or NULL. A `word` of 0 finds any.
glow64_host_region *glow64_region_overlapping(const void *start, size_t size, unsigned word);
static inline glow64_host_region *glow64_region_find(const void *start, unsigned word) {
    return glow64_region_overlapping(start, 1, word);
}

static inline bool glow64_region_overlaps(const glow64_host_region *region, const void *start, size_t size) {
    return (uintptr_t)start < (uintptr_t)region->start + region->size &&
           (uintptr_t)region->start < (uintptr_t)start + size;
}

static inline uint32_t glow64_region_offset(const glow64_host_region *region, const void *pointer) {
    return (uint32_t)((uintptr_t)pointer - (uintptr_t)region->start);
}
