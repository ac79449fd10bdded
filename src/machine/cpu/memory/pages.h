// What a range of RDRAM must look out for, to the nearest page. Most of a device's accesses need nothing more.
#pragma once

#include "base/bits.h"
#include "machine/machine.h"

// Stands for the data cache's count of lines, and is never among a page's own marks.
enum { PAGE_IS_CACHED = 0x100 };

// Takes four pages at a time, so that the host need not guess how many a small range has.
static inline unsigned marks_in(const machine *m, uint32_t start, uint32_t end) {
    uint32_t all_marks = 0;
    uint64_t all_lines = 0;
    const int32_t end_page = min32((end + PAGE_SIZE - 1) >> PAGE_BITS, RDRAM_PAGES);
    for (int32_t page = start >> PAGE_BITS; page < end_page; page += PAGES_AT_ONCE) {
        uint32_t marks;
        uint64_t lines;
        memcpy(&marks, m->page_marks + page, sizeof marks);
        memcpy(&lines, m->core.data_cache.lines_in_page + page, sizeof lines);
        const int32_t unwanted = max32(page + PAGES_AT_ONCE - end_page, 0);
        all_marks |= marks << 8 * unwanted;
        all_lines |= lines << 16 * unwanted;
    }
    all_marks |= all_marks >> 16;
    return (uint8_t)(all_marks | all_marks >> 8) | (all_lines ? PAGE_IS_CACHED : 0);
}

// The marks that give glow64_caches_bypass something to do, and those that give glow64_drawing_wait something.
static inline unsigned marks_of_caches(bool written) { return PAGE_IS_CACHED | (written ? PAGE_HAS_CODE : 0); }
static inline unsigned marks_of_drawing(bool written) { return PAGE_RDP_WRITES | (written ? PAGE_RDP_READS : 0); }
