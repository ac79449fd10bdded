// The MIPS interface gathers the devices' interrupts into one line, and has two special ways to reach RDRAM.
//
// In repeat mode, the next uncached store fills up to 128 bytes. It exists to set up RDRAM's chips, and later versions
// of libdragon clear memory with it. In hidden-bit mode, the low four bits of each word are its ninth bits.
#include "base/bits.h"
#include "machine/machine.h"

enum { MI_MODE, MI_VERSION, MI_INTERRUPTS, MI_MASK };
enum { RETAIL_VERSION = 0x02020102, INTERRUPT_LINES = 6, RDRAM_ROW = 0x800 };
enum { MODE_REPEAT_LENGTH = 0x7F, MODE_REPEAT = 1 << 7, MODE_HIDDEN_BITS = 1 << 8, MODE_RDRAM_REGISTERS = 1 << 9 };
enum { CLEAR_REPEAT_BIT = 7, CLEAR_HIDDEN_BITS_BIT = 9, CLEAR_DP = 1 << 11, CLEAR_RDRAM_REGISTERS_BIT = 12 };

void glow64_mi_set(machine *m, mi_interrupt line, bool raised) {
    m->mi_raised = raised ? m->mi_raised | line : m->mi_raised & ~line;
    m->cpu.cop0[COP0_CAUSE] &= ~(uint64_t)LINE_RCP;
    if (m->mi_raised & m->mi_mask) m->cpu.cop0[COP0_CAUSE] |= LINE_RCP;
    if (interrupt_pending(&m->cpu)) m->deadline = earlier(m->deadline, m->now);
}

static void set_mode(machine *m, uint32_t mode) {
    m->mi.mode = mode;
    m->mi.intercepts = mode & (MODE_REPEAT | MODE_HIDDEN_BITS) || m->diagnosis.origins;
}

void glow64_mi_reset(machine *m) { set_mode(m, 0); }

uint32_t glow64_mi_read(const machine *m, unsigned index) {
    const uint32_t registers[] = {
        [MI_MODE] = m->mi.mode, [MI_VERSION] = RETAIL_VERSION, [MI_INTERRUPTS] = m->mi_raised, [MI_MASK] = m->mi_mask};
    return registers[index];
}

// A write has one bit that clears a flag, and above it one that sets it.
static uint32_t switched(uint32_t flags, uint32_t flag, uint32_t written, unsigned clear_bit) {
    return bit_field(written, clear_bit + 1, 1) ? flags | flag
           : bit_field(written, clear_bit, 1)   ? flags & ~flag
                                                : flags;
}

void glow64_mi_write(machine *m, unsigned index, uint32_t value) {
    if (index == MI_MODE) {
        uint32_t mode = (m->mi.mode & ~MODE_REPEAT_LENGTH) | (value & MODE_REPEAT_LENGTH);
        mode = switched(mode, MODE_REPEAT, value, CLEAR_REPEAT_BIT);
        mode = switched(mode, MODE_HIDDEN_BITS, value, CLEAR_HIDDEN_BITS_BIT);
        set_mode(m, switched(mode, MODE_RDRAM_REGISTERS, value, CLEAR_RDRAM_REGISTERS_BIT));
    }
    for (unsigned line = 0; index == MI_MASK && line < INTERRUPT_LINES; line++)
        m->mi_mask = switched(m->mi_mask, 1U << line, value, 2 * line);
    glow64_mi_set(m, index == MI_MODE && value & CLEAR_DP ? MI_DP : 0, false);
}

bool glow64_mi_load(machine *m, uint32_t address, unsigned size, uint64_t *value) {
    if (!(m->mi.mode & MODE_HIDDEN_BITS) || address >= RDRAM_SIZE || only_looking_ahead(m)) return false;
    uint32_t start = address & ~7U;
    glow64_memory_prepare(m, (memory_range){.start = start, .end = start + 8});
    const uint8_t *pairs = m->rdram->hidden + start / 2;
    uint64_t words = (uint64_t)(pairs[0] << 2 | pairs[1]) << 32 | (pairs[2] << 2 | pairs[3]);
    *value = words << 8 * (address % 8) >> (64 - 8 * size);
    return true;
}

// The eight bytes that a store puts on the bus. The register is shifted into place but not cut to size, and a word
// stands in both halves.
static uint64_t on_bus(uint32_t address, unsigned size, uint64_t value) {
    if (address % 4 + size > 4) return value << 8 * (8 - address % 8 - size);
    return (uint32_t)(value << 8 * (4 - address % 4 - size)) * UINT64_C(0x100000001);
}

// The length counts from the doubleword's start, and the address wraps within its row.
static void repeat(machine *m, uint32_t address, uint64_t bus) {
    uint8_t pattern[MODE_REPEAT_LENGTH + 1];
    for (size_t i = 0; i < sizeof pattern; i += 8) store_be64(pattern + i, bus);
    int32_t length = (m->mi.mode & MODE_REPEAT_LENGTH) + 1;
    for (int32_t done = address % 8, size; done < length; done += size, address = address + size - RDRAM_ROW) {
        size = min32(length - done, RDRAM_ROW - address % RDRAM_ROW);
        glow64_memory_prepare(m, (memory_range){.start = address, .end = address + size, .written = true});
        glow64_rdram_write(m->rdram, address, pattern + done, size);
    }
}

static void store_with_hidden_bits(machine *m, uint32_t address, unsigned size, uint64_t bus) {
    glow64_memory_prepare(m, (memory_range){.start = address, .end = address + size, .written = true});
    for (uint32_t at = address; at < address + size && at < RDRAM_SIZE; at++) {
        unsigned bit = bit_field(bus, (at & 4 ? 0 : 32) + 3 - at % 4, 1), place = 1 - at % 2;
        m->rdram->bytes[at] = bus >> (56 - 8 * (at % 8));
        m->rdram->hidden[at / 2] = (m->rdram->hidden[at / 2] & ~(1U << place)) | bit << place;
    }
}

bool glow64_mi_store(machine *m, uint32_t address, unsigned size, uint64_t value) {
    if (!(m->mi.mode & (MODE_REPEAT | MODE_HIDDEN_BITS)) || only_looking_ahead(m)) return false;
    if (m->mi.mode & MODE_REPEAT)
        repeat(m, address, on_bus(address, size, value));
    else
        store_with_hidden_bits(m, address, size, on_bus(address, size, value));
    set_mode(m, m->mi.mode & ~MODE_REPEAT);
    return true;
}
