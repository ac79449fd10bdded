// The accesses that the interpreter cannot make by itself: those that fault, go to a device, overwrite decoded code,
// meet drawing that is still queued, or may have to be undone.
#include "base/bits.h"
#include "machine/machine.h"

enum { RDRAM_SPACE = 0x03F00000 }; // memory that is not fitted reads as zero

void glow64_memory_mark(machine *m, uint32_t start, uint32_t end, uint8_t set, uint8_t clear) {
    for (uint32_t page = start >> PAGE_BITS; page < RDRAM_PAGES && page << PAGE_BITS < end; page++) {
        uint8_t marks = m->page_marks[page] = (m->page_marks[page] & ~clear) | set;
        uint8_t rights = PAGE_IN_RDRAM | (marks & PAGE_RDP_WRITES ? 0 : PAGE_READABLE) | (marks ? 0 : PAGE_WRITABLE);
        m->page_rights[(CACHED_BASE >> PAGE_BITS) + page] = rights;
        m->page_rights[(UNCACHED_BASE >> PAGE_BITS) + page] = rights;
    }
}

void glow64_memory_keep_code(machine *m, uint32_t index, instruction decoded) {
    decoded_rdram(m)[index] = decoded;
    if (!m->page_instructions[index * 4 >> PAGE_BITS]++)
        glow64_memory_mark(m, index * 4, index * 4 + 4, PAGE_HAS_CODE, 0);
}

// A page whose code has all been overwritten is fast again: libdragon's stack lies where its loader ran.
static void forget_code(machine *m, uint32_t start, uint32_t end) {
    for (uint32_t address = start & ~3U; address < end && address < RDRAM_SIZE;) {
        uint32_t page = address >> PAGE_BITS;
        if (!m->page_instructions[page]) {
            address = (page + 1) << PAGE_BITS;
            continue;
        }
        instruction *decoded = &decoded_rdram(m)[address / 4];
        if (decoded->operation != OP_UNDECODED && !--m->page_instructions[page])
            glow64_memory_mark(m, address, address + 4, 0, PAGE_HAS_CODE);
        decoded->operation = OP_UNDECODED;
        address += 4;
    }
}

void glow64_memory_prepare(machine *m, memory_range range) {
    if (glow64_rdp_queue_conflicts(&m->queue, range)) glow64_rdp_queue_flush(m);
    if (range.written) forget_code(m, range.start, range.end);
}

static bool prepare_for_cpu(machine *m, memory_range range) {
    if (!m->page_marks[range.start >> PAGE_BITS]) return true;
    if (glow64_rdp_queue_conflicts(&m->queue, range) && only_looking_ahead(m)) return false;
    glow64_memory_prepare(m, range);
    return !m->stopped;
}

static bool write_rdram(machine *m, uint32_t address, unsigned size, uint64_t value) {
    if (address >= RDRAM_SIZE) return true;
    if (!prepare_for_cpu(m, (memory_range){address, address + size, .written = true})) return false;
    uint8_t *doubleword = m->rdram->bytes + (address & ~7U);
    uint64_t before = load_be64(doubleword);
    lookahead *ahead = &m->ahead;
    if (ahead->active) {
        if (ahead->store_count == LOOKAHEAD_STORES) return !only_looking_ahead(m);
        ahead->stores[ahead->store_count].address = address & ~7U;
        ahead->stores[ahead->store_count++].before = before;
    }
    unsigned shift = 8 * (8 - size - address % 8);
    uint64_t mask = UINT64_MAX >> (64 - 8 * size) << shift;
    store_be64(doubleword, (before & ~mask) | (value << shift & mask));
    if (!ahead->active) glow64_rdram_reset_hidden(m->rdram, address, size);
    return true;
}

void glow64_memory_undo_lookahead(machine *m) {
    while (m->ahead.store_count) {
        uint32_t address = m->ahead.stores[--m->ahead.store_count].address;
        store_be64(m->rdram->bytes + address, m->ahead.stores[m->ahead.store_count].before);
        forget_code(m, address, address + 8);
    }
}

// Only the windows onto physical memory lead anywhere: KSEG0, KSEG1 and, for 64-bit addresses, XKPHYS.
static bool translate(machine *m, uint64_t address, unsigned alignment, bool written, uint32_t *physical) {
    bool in_xkphys = address >> 62 == 2 && (uint32_t)address <= PHYSICAL_MASK;
    bool aligned = !(address & (alignment - 1));
    *physical = address & PHYSICAL_MASK;
    if (aligned && ((uint32_t)address >> 30 == 2 || in_xkphys)) return true;
    glow64_cop0_note_bad_address(&m->cpu, address);
    if (!aligned) return glow64_cop0_raise(m, written ? EXCEPTION_MISALIGNED_STORE : EXCEPTION_MISALIGNED_LOAD);
    return glow64_cop0_raise(m, written ? EXCEPTION_UNMAPPED_STORE : EXCEPTION_UNMAPPED_LOAD);
}

bool glow64_memory_load(machine *m, uint64_t address, unsigned size, uint64_t *value) {
    uint32_t physical, word;
    *value = 0;
    if (!translate(m, address, size, false, &physical)) return false;
    if (physical < RDRAM_SIZE) {
        if (!prepare_for_cpu(m, (memory_range){physical, physical + size, .written = false})) return false;
        *value = load_be64(m->rdram->bytes + (physical & ~7U)) << 8 * (physical % 8) >> (64 - 8 * size);
    } else if (physical >= RDRAM_SPACE) {
        if (size == 8)
            return glow64_machine_fail(
                m, "the ROM crashed at 0x%08x: a 64-bit load from the device at 0x%08x freezes a console", m->cpu.pc,
                (uint32_t)address);
        if (!glow64_bus_read(m, physical, &word)) return false;
        *value = word << 8 * (physical % 4) >> (32 - 8 * size);
    }
    return true;
}

// A device takes a whole word, whatever the size of the store: the register, shifted into place.
static bool store(machine *m, uint64_t address, unsigned size, unsigned alignment, uint64_t value) {
    uint32_t physical;
    if (!translate(m, address, alignment, true, &physical)) return false;
    if (physical < RDRAM_SPACE) return write_rdram(m, physical, size, value);
    unsigned end = physical % 4 + size;
    return glow64_bus_write(m, physical & ~3U, end <= 4 ? value << 8 * (4 - end) : value >> 8 * (end - 4));
}

bool glow64_memory_store(machine *m, uint64_t address, unsigned size, uint64_t value) {
    return store(m, address, size, size, value);
}

bool glow64_memory_store_part(machine *m, uint64_t address, unsigned size, uint64_t value) {
    return store(m, address, size, 1, value);
}

bool glow64_memory_fetch(machine *m, uint32_t *word) {
    uint32_t pc = m->cpu.pc, physical;
    if (!translate(m, extend_word(pc), 4, false, &physical)) return false;
    if (physical >= RDRAM_SIZE && physical - SP_MEMORY_BASE >= 2 * GLOW64_RSP_MEMORY_SIZE &&
        physical - ROM_BASE >= m->pi.size)
        return glow64_machine_fail(m, "the ROM crashed: it ran on to 0x%08x, where there is no code (ra is 0x%08x)", pc,
                                   (uint32_t)m->cpu.gpr[GPR_RA]);
    uint64_t value;
    bool completed = glow64_memory_load(m, extend_word(pc), 4, &value);
    *word = value;
    return completed;
}

bool glow64_memory_peek(const machine *m, uint64_t address, void *to, size_t size) {
    glow64_rdram_read(m->rdram, address & PHYSICAL_MASK, to, size);
    return (uint32_t)address >> 30 == 2 && (address & PHYSICAL_MASK) + size <= RDRAM_SIZE;
}
