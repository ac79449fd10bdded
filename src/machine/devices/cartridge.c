// The peripheral interface and what is plugged into it: the ROM, and an ISViewer to print through. There is no save
// chip and no flash cartridge's USB.
#include "base/bits.h"
#include "machine/machine.h"

enum { PI_DRAM_ADDRESS, PI_CARTRIDGE_ADDRESS, PI_READ_LENGTH, PI_WRITE_LENGTH, PI_STATUS };
enum { STATUS_DMA_BUSY = 1, STATUS_INTERRUPT = 8, COMMAND_RESET = 1, COMMAND_CLEAR_INTERRUPT = 2 };
enum { ISVIEWER_BASE = 0x13FF0000, ISVIEWER_READ = 0x04, ISVIEWER_WRITE = 0x14, ISVIEWER_TEXT = 0x20 };
enum { SECTOR_SIZE = 512 };
enum { TICKS_PER_BYTE = 18 }; // about 5 MB/s

static uint8_t byte_at(const cartridge *pi, uint32_t address) {
    if (address - ISVIEWER_BASE < ISVIEWER_SIZE) return pi->isviewer[address - ISVIEWER_BASE];
    size_t offset = (address - ROM_BASE) ^ pi->byte_swap;
    return offset < pi->size ? pi->rom[offset] : 0;
}

void glow64_cartridge_copy(const cartridge *pi, uint32_t address, uint8_t *to, size_t size) {
    size_t offset = address - ROM_BASE;
    if (!pi->byte_swap && offset + size <= pi->size && address + size <= ISVIEWER_BASE) {
        memcpy(to, pi->rom + offset, size);
        return;
    }
    for (size_t i = 0; i < size; i++) to[i] = byte_at(pi, address + i);
}

// Notes a read that the file is too short for, and returns whether this is one.
static bool overruns(cartridge *pi, uint32_t address, uint32_t size) {
    bool past_end = address >= ROM_BASE && address < ISVIEWER_BASE && (size_t)address - ROM_BASE + size > pi->size;
    pi->overrun |= past_end;
    return past_end;
}

// The bus is 16 bits wide, so a word can start at any even address. Where nothing answers, the address lingers on it.
uint32_t glow64_cartridge_read(cartridge *pi, uint32_t address) {
    address &= ~1U;
    overruns(pi, address, 4);
    if (address - ROM_BASE >= pi->size && address - ISVIEWER_BASE >= ISVIEWER_SIZE) return (address & 0xFFFF) * 0x10001;
    uint8_t word[4];
    glow64_cartridge_copy(pi, address, word, sizeof word);
    return load_be32(word);
}

// Moving the ISViewer's write pointer prints the text up to it, and both pointers return to the start.
void glow64_cartridge_write(machine *m, uint32_t address, uint32_t value) {
    uint8_t *isviewer = m->pi.isviewer;
    uint32_t offset = address - ISVIEWER_BASE;
    if (offset > ISVIEWER_SIZE - 4) return;
    if (offset != ISVIEWER_WRITE) {
        store_be32(isviewer + offset, value);
        return;
    }
    uint32_t start = load_be32(isviewer + ISVIEWER_READ), end = min32(value & 0xFFFF, ISVIEWER_SIZE - ISVIEWER_TEXT);
    store_be32(isviewer + ISVIEWER_READ, 0);
    if (start < end) glow64_rom_prints(m, (const char *)isviewer + ISVIEWER_TEXT + start, end - start);
}

static uint32_t round_up(uint32_t value, uint32_t step) { return (value + step - 1) / step * step; }

// Moves `size` bytes, of which `kept` arrive, and leaves the address registers after them.
static void move_to_rdram(machine *m, uint32_t size, int32_t kept) {
    uint32_t *registers = m->pi.registers, address = registers[PI_DRAM_ADDRESS];
    int32_t inside = min32(kept, RDRAM_SIZE - (int32_t)address);
    if (inside > 0) {
        glow64_memory_prepare(m, (memory_range){address, address + inside, .written = true});
        glow64_cartridge_copy(&m->pi, registers[PI_CARTRIDGE_ADDRESS], m->rdram->bytes + address, inside);
        glow64_rdram_reset_hidden(m->rdram, address, inside);
    }
    registers[PI_DRAM_ADDRESS] = bit_field(round_up(address + max32(kept, 0), 8), 0, 24);
    registers[PI_CARTRIDGE_ADDRESS] += round_up(size, 2);
}

// The first block, of up to 128 bytes, is special: it loses as many bytes as its address is misaligned by, and only
// it can have an odd length.
static void copy_to_rdram(machine *m, uint32_t size) {
    // Loaders read ahead, but libdragon pads a ROM to whole sectors for flash cartridges.
    if (overruns(&m->pi, m->pi.registers[PI_CARTRIDGE_ADDRESS], size) && m->is_libdragon && m->pi.size % SECTOR_SIZE)
        glow64_machine_fail(m, "the ROM is cut short: it loads data from beyond its %zu bytes", m->pi.size);
    int32_t address = m->pi.registers[PI_DRAM_ADDRESS], skew = address % 8;
    int32_t first = min32(size, min32(128 - skew, 0x800 - address % 0x800));
    move_to_rdram(m, first, (first == 127 - skew ? first + 1 : first) - skew);
    uint32_t rest = round_up(size - first, 2);
    move_to_rdram(m, rest, rest);
}

static void copy_from_rdram(machine *m, uint32_t size) {
    uint32_t *registers = m->pi.registers, from = registers[PI_DRAM_ADDRESS], to = registers[PI_CARTRIDGE_ADDRESS];
    size = round_up(size, 2);
    if (to - ISVIEWER_BASE < ISVIEWER_SIZE) {
        uint32_t offset = to - ISVIEWER_BASE, kept = min32(size, ISVIEWER_SIZE - offset);
        glow64_memory_prepare(m, (memory_range){from, from + kept, .written = false});
        glow64_rdram_read(m->rdram, from, m->pi.isviewer + offset, kept);
    }
    registers[PI_DRAM_ADDRESS] = bit_field(from + size, 0, 24);
    registers[PI_CARTRIDGE_ADDRESS] = to + size;
}

uint32_t glow64_pi_read(const machine *m, unsigned index) {
    if (index == PI_READ_LENGTH || index == PI_WRITE_LENGTH) return 0x7F; // the counter of a block
    if (index != PI_STATUS) return m->pi.registers[index];
    return (m->due[EVENT_PI] != NEVER ? STATUS_DMA_BUSY : 0) | (m->mi_raised & MI_PI ? STATUS_INTERRUPT : 0);
}

// A transfer's bytes arrive at once, and its end is signalled when they would have.
void glow64_pi_write(machine *m, unsigned index, uint32_t value) {
    switch (index) {
    case PI_DRAM_ADDRESS: m->pi.registers[index] = bit_field(value, 0, 24) & ~1U; break;
    case PI_CARTRIDGE_ADDRESS: m->pi.registers[index] = value & ~1U; break;
    case PI_READ_LENGTH:
    case PI_WRITE_LENGTH: {
        uint32_t size = bit_field(value, 0, 24) + 1;
        (index == PI_WRITE_LENGTH ? copy_to_rdram : copy_from_rdram)(m, size);
        schedule(m, EVENT_PI, clock_after_work(m, (ticks)size * TICKS_PER_BYTE));
        break;
    }
    case PI_STATUS:
        if (value & COMMAND_RESET) m->due[EVENT_PI] = NEVER;
        if (value & COMMAND_CLEAR_INTERRUPT) glow64_mi_set(m, MI_PI, false);
        break;
    default: m->pi.registers[index] = value & 0xFF; // the bus timings
    }
}
