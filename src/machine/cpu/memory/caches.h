// The TLB, and the two caches. Both are direct-mapped: a virtual address picks the slot, and a physical one is its tag.
#pragma once

#include "machine/units.h"

enum { PAGE_SIZE = 1 << PAGE_BITS };

// An entry maps a pair of pages. Its fields are as the COP0 registers of the same names hold them.
typedef struct {
    uint64_t entry_hi;
    uint64_t compared; // the bits of it that an address, with the current address space, must match
    uint32_t entry_lo[2], page_mask;
} tlb_entry;

enum { TLB_ENTRIES = 32, TLB_HINTS = 1024 };
typedef struct {
    tlb_entry entries[TLB_ENTRIES];
    // By the low bits of a pair's number: the entry to try first, and a bit for each that may match.
    uint8_t hints[TLB_HINTS];
    uint32_t candidates[TLB_HINTS];
} cpu_tlb;

// A tag is the line's physical address, with these.
enum {
    LINE_VALID = 1,
    LINE_DIRTY = 2,
    LINE_SUSPECT = 4, // something other than the cache has written to its memory
    LINE_FLAGS = 15,
};

enum { DATA_LINE_SIZE = 16, DATA_SLOTS = 512, DATA_CACHE_SIZE = DATA_LINE_SIZE * DATA_SLOTS };

// A key is the virtual address of a slot's line, if the interpreter may use it with no further thought; or else
// NO_KEY. So one comparison stands for the mode, the TLB, the alignment and the tag.
#define NO_KEY UINT64_MAX

// An instruction, and the call before it in case it is in a function such as memcpy.
typedef struct {
    uint32_t pc, ra;
} code_place;

typedef struct {
    uint64_t read_keys[DATA_SLOTS], write_keys[DATA_SLOTS];
    uint8_t bytes[DATA_CACHE_SIZE];
    uint8_t filled[DATA_CACHE_SIZE]; // as memory had them, which shows who has changed a byte since
    uint32_t tags[DATA_SLOTS];
    code_place dirtied_by[DATA_SLOTS];
    uint32_t dirtied_after[DATA_SLOTS]; // which touch, as races/ numbers them
    const code_place *evicted;          // among those, while that line is written back to make room
    bool has_aliases; // the TLB has put a line in the other half of the cache from its physical address
    uint16_t lines_in_page[RDRAM_PAGES + PAGES_AT_ONCE];
    glow64_call_stack dirtying_stacks[DATA_SLOTS]; // only for a playback that asks for callers
} data_cache;

static inline unsigned data_slot_of(uint64_t address) { return address / DATA_LINE_SIZE % DATA_SLOTS; }

static inline bool data_cache_holds(const data_cache *cache, unsigned slot, uint32_t physical) {
    return (cache->tags[slot] & ~(uint32_t)(LINE_DIRTY | LINE_SUSPECT)) == ((physical & -DATA_LINE_SIZE) | LINE_VALID);
}

enum { CODE_LINE_SIZE = 32, CODE_SLOTS = 512, NO_CODE_SLOT = CODE_SLOTS };

// A line nearly always holds what RDRAM does, so its bytes are copied only when RDRAM is about to change.
typedef struct {
    uint32_t tag;
    uint32_t copied_tag; // the same, if the slot's copy is of this line
} code_line;

typedef struct {
    code_line lines[CODE_SLOTS + 1];
    code_line unused_lines[CODE_SLOTS + 1]; // take their place while looking ahead, which must not warm the cache
    uint8_t copies[CODE_SLOTS][CODE_LINE_SIZE];
    bool page_was_copied[RDRAM_PAGES]; // a line of it, at any time
} code_cache;

static inline unsigned code_slot_of(uint64_t address) { return address / CODE_LINE_SIZE % CODE_SLOTS; }
static inline uint32_t code_tag_of(uint32_t physical) { return (physical & -CODE_LINE_SIZE) | LINE_VALID; }

// Brings a line in, and returns whether it was missing.
static inline bool code_cache_touch(code_line *line, uint32_t tag) {
    if (__builtin_expect(line->tag == tag, 1)) return false;
    *line = (code_line){.tag = tag};
    return true;
}
