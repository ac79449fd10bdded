// What the parts of the CPU's way to memory ask of each other.
//
//   access.c ─► tlb.c ─► data_cache.c, code_cache.c ─► RDRAM
//                   └──► the bus                 └──► mistakes.c
#pragma once

#include "base/bits.h"
#include "machine/cpu/encoding.h"
#include "machine/cpu/timing.h"
#include "machine/races/cpu_touches.h"

typedef enum { NO_FAULT, FAULT_FORBIDDEN, FAULT_NO_ENTRY, FAULT_INVALID_ENTRY } address_fault;

typedef struct {
    uint32_t physical;
    uint8_t fault;
    bool mapped, cached, read_only;
} translation;

// The low `size` bytes of `value`, at an address within one doubleword.
typedef struct {
    uint64_t address, value;
    unsigned size;
} bytes_at;

// What `swl` and its kin store: a register's left end from the address onwards, or its right end up to the address.
INLINE bytes_at part_stored(uint64_t address, unsigned size, uint64_t value, bool left) {
    unsigned skew = address % size;
    return left ? (bytes_at){.address = address, .value = value >> 8 * skew, .size = size - skew}
                : (bytes_at){.address = address - skew, .value = value, .size = skew + 1};
}

// A little-endian program finds its bytes at the other end of each doubleword.
INLINE uint64_t in_memory_order(const machine *m, uint64_t address, unsigned size) {
    return m->core.mode & MODE_LITTLE_ENDIAN ? address ^ (8 - size) : address;
}

INLINE uint64_t read_bytes(const uint8_t *memory, uint32_t offset, unsigned size) {
    return load_be64(memory + (offset & ~7U)) << 8 * (offset % 8) >> (64 - 8 * size);
}

// What the doubleword would be after write_bytes.
INLINE uint64_t with_bytes(const uint8_t *memory, uint32_t offset, unsigned size, uint64_t value) {
    unsigned shift = 8 * (8 - size - offset % 8);
    uint64_t mask = UINT64_MAX >> (64 - 8 * size) << shift;
    return (load_be64(memory + (offset & ~7U)) & ~mask) | (value << shift & mask);
}

INLINE void write_bytes(uint8_t *memory, uint32_t offset, unsigned size, uint64_t value) {
    store_be64(memory + (offset & ~7U), with_bytes(memory, offset, size, value));
}

typedef struct {
    uint64_t value;
    bool completed;
} loaded;

// access.c: whatever the interpreter does not find in the data cache.
bool glow64_memory_fetch(machine *m, uint32_t *word);
// `alignment` is the size, or 1 to load the aligned bytes around the address.
loaded glow64_memory_load(machine *m, uint64_t address, unsigned size, unsigned alignment);
bool glow64_memory_store(machine *m, uint64_t address, unsigned size, uint64_t value);
bool glow64_memory_store_part(machine *m, uint64_t address, unsigned size, uint64_t value, bool left);
bool glow64_memory_operate_cache(machine *m, uint64_t address, unsigned which);
bool glow64_memory_clear_way(machine *m, memory_range range);

// Comes before the CPU uses RDRAM itself, within one page: the RSP must have caught up, and drawing there be done.
INLINE bool ready_for_cpu(machine *m, uint32_t start, unsigned size, bool written) {
    return LIKELY(!m->rsp.busy && !m->page_marks[start >> PAGE_BITS]) ||
           glow64_memory_clear_way(m, (memory_range){.start = start, .end = start + size, .written = written});
}

INLINE void wait_to_read(machine *m, unsigned stall) { m->now = later(m->now, m->core.bus_free_at) + stall; }

INLINE unsigned uncached_read_stall(const machine *m, uint32_t physical, unsigned size) {
    enum { BANK_BITS = 20 };
    bool on_screen = m->vi.buffer && (m->vi.buffer ^ physical) >> BANK_BITS == 0;
    return STALL_UNCACHED_READ + (size == 8 ? STALL_SECOND_WORD : 0) + (on_screen ? STALL_BANK_ON_SCREEN : 0);
}

// Whether an access goes through KSEG1 to RDRAM, with nothing in the way but what is known by its address.
INLINE bool is_uncached_rdram(const machine *m, uint64_t address, unsigned size) {
    return !((address - extend_word(UNCACHED_BASE)) & ~(uint64_t)(RDRAM_SIZE - size)) &&
           !((m->core.mode & MODE_NOT_KERNEL) | m->rsp.busy | m->ahead.active | m->mi.intercepts);
}

// These two say that nothing else has to know of such an access.
INLINE bool is_plain_page(const machine *m, uint32_t physical) {
    return !(m->page_marks[physical >> PAGE_BITS] | m->core.data_cache.lines_in_page[physical >> PAGE_BITS]);
}

// A heap puts uncached buffers in the same pages as cached data, and as what the RDP uses.
INLINE bool is_plain_line(const machine *m, uint32_t physical) {
    const data_cache *cache = &m->core.data_cache;
    unsigned marks = m->page_marks[physical >> PAGE_BITS];
    if (marks && (marks & ~(PAGE_RDP_READS | PAGE_RDP_WRITES) || !is_known_to_be_free(&m->drawing, physical)))
        return false;
    return !cache->has_aliases && !data_cache_holds(cache, data_slot_of(physical), physical);
}

INLINE void queue_write(machine *m, unsigned bus_cycles) {
    if (m->ahead.active) return;
    ticks start = later(m->now, m->core.bus_free_at), buffered = (ticks)(WRITE_BUFFER_ENTRIES - 1) * bus_cycles;
    m->core.bus_free_at = start + bus_cycles;
    if (start > m->now + buffered) m->now = start - buffered;
}

// tlb.c
#define ENTRY_HI_PAIR UINT64_C(0xC00000FFFFFFE000) // the bits of an address that name a pair of pages
// KSEG0 and KSEG1 are windows onto physical memory, with the caches and without.
INLINE bool is_direct(uint64_t address) {
    return address - extend_word(CACHED_BASE) < 2 * (UNCACHED_BASE - CACHED_BASE);
}
INLINE translation direct_translation(uint64_t address) {
    return (translation){.physical = address & PHYSICAL_MASK, .cached = (uint32_t)address < UNCACHED_BASE};
}
translation glow64_translate(const machine *m, uint64_t address, cpu_mode mode);
void glow64_tlb_read(machine *m);
void glow64_tlb_write(machine *m, unsigned index);
void glow64_tlb_probe(machine *m);
// Drops all that is known by virtual address.
void glow64_tlb_forget_addresses(machine *m);

// data_cache.c
loaded glow64_data_cache_load(machine *m, uint64_t address, uint32_t physical, unsigned size);
bool glow64_data_cache_store(machine *m, uint64_t address, uint32_t physical, unsigned size, uint64_t value);
bool glow64_data_cache_operate(machine *m, cache_operation which, uint64_t address, uint32_t physical);
// Comes before any other use of RDRAM, within one page.
void glow64_data_cache_bypass(machine *m, memory_range range);

// code_cache.c
// On the steady clock, cycles only space out the looks for a wait, so native code need not know whether a line missed.
INLINE unsigned code_fill_stall(const machine *m) { return m->clock.is_steady ? 0 : STALL_CODE_FILL; }
// Reads an instruction without running it. Returns false unless it will be the same until its RDRAM is written.
bool glow64_code_cache_lasting_word(const machine *m, uint64_t address, translation place, uint32_t *word);
bool glow64_code_cache_fetch(machine *m, uint64_t address, uint32_t physical, uint32_t *word);
bool glow64_code_cache_operate(machine *m, cache_operation which, uint64_t address, uint32_t physical);
// Comes before any write to a page that has code.
void glow64_code_cache_bypass(machine *m, memory_range range);

// TagLo: | 27..8 physical page | 7 valid | 6 also set for data |
enum { TAG_LO_VALID = 0x80, TAG_LO_OF_DATA = 0x40 };
static inline uint32_t tag_lo_of(uint32_t tag, uint32_t state) {
    return tag >> PAGE_BITS << 8 | (tag & LINE_VALID ? state : 0);
}
static inline uint32_t tag_from_tag_lo(const machine *m, uint32_t line_in_page) {
    uint32_t tag_lo = m->cpu.cop0[COP0_TAG_LO];
    return tag_lo >> 8 << PAGE_BITS | line_in_page | (tag_lo & TAG_LO_VALID ? LINE_VALID : 0);
}

// mistakes.c. Each check reports what it finds.
void glow64_note_dirtying_stack(machine *m, unsigned slot);
void glow64_check_device_read(machine *m, unsigned slot, memory_range range);
void glow64_check_cached_read(machine *m, unsigned slot, uint32_t physical, unsigned size);
void glow64_check_write_back(machine *m, unsigned slot);
void glow64_report_stale_instruction(machine *m, uint32_t physical);
