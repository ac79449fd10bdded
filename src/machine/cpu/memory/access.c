// The accesses that the interpreter cannot make by itself: those that fault, miss the cache, go round it or to a
// device, or may have to be undone.
#include "machine/cpu/memory/memory.h"
#include "machine/cpu/memory/pages.h"

enum { RDRAM_SPACE = 0x03F00000 }; // memory that is not fitted reads as zero

void glow64_memory_mark(machine *m, uint32_t start, uint32_t end, uint8_t set, uint8_t clear) {
    for (uint32_t page = start >> PAGE_BITS; page < RDRAM_PAGES && page << PAGE_BITS < end; page++)
        m->page_marks[page] = (m->page_marks[page] & ~clear) | set;
}

void glow64_caches_bypass(machine *m, memory_range range) {
    for (uint32_t page = range.start >> PAGE_BITS; page < RDRAM_PAGES && page << PAGE_BITS < range.end; page++) {
        memory_range part = {.start = max32(range.start, page << PAGE_BITS),
                             .end = min32(range.end, (page + 1) << PAGE_BITS),
                             .written = range.written};
        if (m->core.data_cache.lines_in_page[page]) glow64_data_cache_bypass(m, part);
        if (range.written && m->page_marks[page] & PAGE_HAS_CODE) glow64_code_cache_bypass(m, part);
    }
}

void glow64_memory_prepare(machine *m, memory_range range) {
    unsigned marks = marks_in(m, range.start, range.end);
    if (range.written && marks & PAGE_UNTOUCHED) glow64_memory_mark(m, range.start, range.end, 0, PAGE_UNTOUCHED);
    if (marks & marks_of_drawing(range.written)) glow64_drawing_wait(m, range);
    if (marks & marks_of_caches(range.written)) glow64_caches_bypass(m, range);
}

bool glow64_memory_clear_way(machine *m, memory_range range) {
    if (m->rsp.busy && !m->ahead.active) glow64_rcp_run_until(m, m->now);
    uint8_t marks = m->page_marks[range.start >> PAGE_BITS];
    m->page_marks[range.start >> PAGE_BITS] &= ~PAGE_UNTOUCHED;
    if (marks & marks_of_drawing(range.written) && !is_known_to_be_free(&m->drawing, range.start))
        glow64_drawing_wait_for_cpu(m, range);
    if (marks & PAGE_HAS_CODE && range.written) glow64_code_cache_bypass(m, range);
    return !m->stopped;
}

// Looking ahead. The data cache keeps the lines that it has, and anything else is served straight from RDRAM.

static bool is_in_cache(const machine *m, uint64_t address, translation place) {
    return place.cached && data_cache_holds(&m->core.data_cache, data_slot_of(address), place.physical);
}

static const uint8_t *newest_doubleword(const machine *m, uint64_t address, translation place) {
    if (is_in_cache(m, address, place)) return m->core.data_cache.bytes + (address % DATA_CACHE_SIZE & ~7U);
    return m->rdram->bytes + (place.physical & ~7U);
}

static loaded load_ahead(machine *m, uint64_t address, translation place, unsigned size) {
    if (!is_in_cache(m, address, place) && !ready_for_cpu(m, place.physical, size, false)) return (loaded){0};
    return (loaded){.value = read_bytes(newest_doubleword(m, address, place), address % 8, size), .completed = true};
}

static bool store_ahead(machine *m, bytes_at stored, translation place) {
    lookahead *ahead = &m->ahead;
    if (ahead->store_count == LOOKAHEAD_STORES) return !only_looking_ahead(m);
    if (!is_in_cache(m, stored.address, place) && !ready_for_cpu(m, place.physical, stored.size, true)) return false;
    uint8_t *doubleword = (uint8_t *)newest_doubleword(m, stored.address, place);
    ahead->stores[ahead->store_count++] = (undone_store){.doubleword = doubleword, .before = load_be64(doubleword)};
    write_bytes(doubleword, stored.address % 8, stored.size, stored.value);
    return true;
}

bool glow64_memory_unchanged_since(const machine *m, size_t first_store) {
    const undone_store *stores = m->ahead.stores;
    for (size_t i = first_store; i < m->ahead.store_count; i++) {
        size_t oldest = first_store;
        while (stores[oldest].doubleword != stores[i].doubleword) oldest++;
        if (oldest == i && load_be64(stores[i].doubleword) != stores[i].before) return false;
    }
    return true;
}

void glow64_memory_undo_lookahead(machine *m) {
    while (m->ahead.store_count) {
        const undone_store *store = &m->ahead.stores[--m->ahead.store_count];
        store_be64(store->doubleword, store->before);
        uintptr_t physical = (uintptr_t)store->doubleword - (uintptr_t)m->rdram->bytes;
        if (physical < RDRAM_SIZE && m->page_marks[physical >> PAGE_BITS] & PAGE_HAS_CODE)
            glow64_blocks_forget(&m->core.code, physical, physical + 8);
    }
}

bool glow64_memory_peek(const machine *m, uint64_t address, void *to, size_t size) {
    bool found = true;
    if (address <= UINT32_MAX) address = extend_word(address);
    for (uint8_t *next = to; size;) {
        size_t count = size < 8 - address % 8 ? size : 8 - address % 8;
        translation place = glow64_translate(m, address, MODE_WIDE_ADDRESSES);
        if (!place.fault && place.physical < RDRAM_SIZE) {
            memcpy(next, newest_doubleword(m, address, place) + address % 8, count);
        } else {
            memset(next, 0, count);
            found = false;
        }
        next += count, address += count, size -= count;
    }
    return found;
}

// Backtraces read millions of words, nearly all at direct addresses.
uint32_t glow64_peek_word(const machine *m, uint32_t address) {
    uint64_t wide = extend_word(address);
    translation place = is_direct(wide) ? direct_translation(wide) : glow64_translate(m, wide, MODE_WIDE_ADDRESSES);
    if (address % 4 || place.fault || place.physical >= RDRAM_SIZE) return 0;
    return load_be32(newest_doubleword(m, wide, place) + address % 8);
}

// Loads and stores

static void raise_fault(machine *m, uint64_t address, address_fault fault, bool written) {
    cpu_exception exception = fault == NO_FAULT ? EXCEPTION_READ_ONLY
                              : fault == FAULT_FORBIDDEN
                                  ? (written ? EXCEPTION_MISALIGNED_STORE : EXCEPTION_MISALIGNED_LOAD)
                                  : (written ? EXCEPTION_UNMAPPED_STORE : EXCEPTION_UNMAPPED_LOAD);
    glow64_cop0_raise_for_address(m, exception, address, fault == FAULT_NO_ENTRY);
}

INLINE bool locate(machine *m, uint64_t address, unsigned alignment, bool written, translation *place) {
    if (address & (alignment - 1)) {
        *place = (translation){.fault = FAULT_FORBIDDEN};
    } else if (LIKELY(is_direct(address) && !(m->core.mode & MODE_NOT_KERNEL))) {
        *place = direct_translation(address);
    } else {
        *place = glow64_translate(m, address, m->core.mode);
        m->core.remembers_mappings |= place->mapped;
    }
    if (LIKELY(!place->fault && !(written && place->read_only))) return true;
    raise_fault(m, address, place->fault, written);
    return false;
}

INLINE uint32_t in_page_of(translation place, uint64_t address) {
    return (place.physical & -PAGE_SIZE) | address % PAGE_SIZE;
}

// Only RDRAM can supply a whole line.
INLINE bool freezes(machine *m, translation place) {
    if (LIKELY(place.physical < SP_MEMORY_BASE || !place.cached)) return false;
    glow64_machine_fail(m, "the ROM crashed at 0x%08x: a cached access to the device at 0x%08x freezes a console",
                        m->cpu.pc, place.physical);
    return true;
}

static loaded load_from_device(machine *m, uint32_t physical, unsigned size) {
    uint32_t word = 0;
    if (size == 8)
        return (loaded){.completed = glow64_machine_fail(
                            m, "the ROM crashed at 0x%08x: a 64-bit load from the device at 0x%08x freezes a console",
                            m->cpu.pc, physical | UNCACHED_BASE)};
    wait_to_read(m, STALL_DEVICE_READ);
    glow64_machine_catch_up(m);
    bool completed = glow64_bus_read(m, physical, &word);
    return (loaded){.value = word << 8 * (physical % 4) >> (32 - 8 * size), .completed = completed};
}

static loaded load_uncached(machine *m, uint32_t physical, unsigned size) {
    if (physical >= RDRAM_SPACE) return load_from_device(m, physical, size);
    wait_to_read(m, uncached_read_stall(m, physical, size));
    if (physical >= RDRAM_SIZE) return (loaded){.completed = true};
    if (!ready_for_cpu(m, physical, size, false)) return (loaded){0};
    if (!m->ahead.active) note_cpu_touch(m, physical, CPU_READS);
    uint64_t value;
    if (m->mi.intercepts && glow64_mi_load(m, physical, size, &value))
        return (loaded){.value = value, .completed = true};
    return (loaded){.value = read_bytes(m->rdram->bytes, physical, size), .completed = true};
}

// Most accesses that come here are to RDRAM through KSEG0, and have only missed the cache.
INLINE bool is_plain_cached(const machine *m, uint64_t address, unsigned size) {
    return !((address - extend_word(CACHED_BASE)) & ~(uint64_t)(RDRAM_SIZE - size)) &&
           !(m->core.mode & (MODE_NOT_KERNEL | MODE_LITTLE_ENDIAN));
}

__attribute__((noinline)) static loaded load_anywhere(machine *m, uint64_t address, unsigned size, unsigned alignment) {
    translation place;
    if (!locate(m, address, alignment, false, &place)) return (loaded){0};
    address = in_memory_order(m, address & -(uint64_t)size, size);
    place.physical = in_page_of(place, address);
    if (freezes(m, place)) return (loaded){0};
    if (!place.cached || place.physical >= RDRAM_SIZE) return load_uncached(m, place.physical, size);
    if (m->ahead.active) return load_ahead(m, address, place, size);
    return glow64_data_cache_load(m, address, place.physical, size);
}

loaded glow64_memory_load(machine *m, uint64_t address, unsigned size, unsigned alignment) {
    if (!is_plain_cached(m, address, size) || m->ahead.active) return load_anywhere(m, address, size, alignment);
    return glow64_data_cache_load(m, address, address % RDRAM_SIZE, size);
}

// A device takes a whole word, whatever the size of the store: the register, shifted into place.
static bool store_to_device(machine *m, bytes_at stored, uint32_t physical) {
    unsigned end = physical % 4 + stored.size;
    if (m->ahead.rehearsing) return glow64_rehearse_write(m, physical, stored.value);
    queue_write(m, BUS_DEVICE_WRITE);
    return glow64_bus_write(m, physical & ~3U,
                            end <= 4 ? stored.value << 8 * (4 - end) : stored.value >> 8 * (end - 4));
}

INLINE bool store(machine *m, bytes_at stored, translation place) {
    uint32_t physical = place.physical = in_page_of(place, stored.address);
    if (freezes(m, place)) return false;
    if (physical >= RDRAM_SIZE) return physical < RDRAM_SPACE || store_to_device(m, stored, physical);
    if (m->ahead.active) return store_ahead(m, stored, place);
    if (place.cached) return glow64_data_cache_store(m, stored.address, physical, stored.size, stored.value);
    queue_write(m, BUS_UNCACHED_WRITE);
    if (!ready_for_cpu(m, physical, stored.size, true)) return false;
    if (m->diagnosis.origins) glow64_origins_note_store(m, physical, stored.size);
    if (m->mi.intercepts && glow64_mi_store(m, physical, stored.size, stored.value)) return true;
    if (m->core.data_cache.lines_in_page[physical >> PAGE_BITS])
        glow64_data_cache_bypass(m, (memory_range){.start = physical, .end = physical + stored.size, .written = true});
    note_cpu_write(m, physical, with_bytes(m->rdram->bytes, physical, stored.size, stored.value));
    write_bytes(m->rdram->bytes, physical, stored.size, stored.value);
    glow64_rdram_reset_hidden(m->rdram, physical, stored.size);
    return true;
}

__attribute__((noinline)) static bool store_anywhere(machine *m, uint64_t address, unsigned size, uint64_t value) {
    translation place;
    return locate(m, address, size, true, &place) &&
           store(m, (bytes_at){.address = in_memory_order(m, address, size), .value = value, .size = size}, place);
}

bool glow64_memory_store(machine *m, uint64_t address, unsigned size, uint64_t value) {
    if (!is_plain_cached(m, address, size)) return store_anywhere(m, address, size, value);
    if (!m->ahead.active) return glow64_data_cache_store(m, address, address % RDRAM_SIZE, size, value);
    return store_ahead(m, (bytes_at){.address = address, .value = value, .size = size}, direct_translation(address));
}

bool glow64_memory_store_part(machine *m, uint64_t address, unsigned size, uint64_t value, bool left) {
    translation place;
    return locate(m, address, 1, true, &place) &&
           store(m, part_stored(in_memory_order(m, address, 1), size, value, left), place);
}

bool glow64_memory_fetch(machine *m, uint32_t *word) {
    uint64_t address = wide_address(&m->cpu, m->cpu.pc);
    translation place;
    if (!locate(m, address, 4, false, &place)) return false;
    if (freezes(m, place)) return false;
    uint32_t physical = in_memory_order(m, place.physical, 4);
    if (physical < RDRAM_SIZE && place.cached) return glow64_code_cache_fetch(m, address, physical, word);
    if (physical >= RDRAM_SIZE && physical - SP_MEMORY_BASE >= 2 * GLOW64_RSP_MEMORY_SIZE &&
        physical - ROM_BASE >= m->pi.rom.size)
        return glow64_machine_fail(m, "the ROM crashed: it ran on to 0x%08x, where there is no code (ra is 0x%08x)",
                                   m->cpu.pc, (uint32_t)m->cpu.gpr[GPR_RA]);
    loaded fetched = load_uncached(m, physical, 4);
    *word = fetched.value;
    return fetched.completed;
}

bool glow64_memory_operate_cache(machine *m, uint64_t address, unsigned which) {
    translation place;
    if (m->core.mode & MODE_NOT_KERNEL && !(m->cpu.cop0[COP0_STATUS] & STATUS_COP0_USABLE))
        return glow64_cop0_raise(m, EXCEPTION_FPU_UNUSABLE);
    if (!locate(m, address, 1, false, &place)) return false;
    // A loop that invalidates a line to poll its memory waits for a device only if that line is not stale.
    if (m->ahead.active)
        return m->ahead.rehearsing || !(m->core.data_cache.tags[data_slot_of(address)] & (LINE_DIRTY | LINE_SUSPECT)) ||
               !only_looking_ahead(m);
    return (which & CACHE_OF_DATA ? glow64_data_cache_operate : glow64_code_cache_operate)(m, which & ~3U, address,
                                                                                           place.physical);
}
