// The peripheral interface joins the cartridge's 16-bit bus to the CPU and, by DMA, to RDRAM.
//
// It sends an address for each page, and then only halfwords, at the pace that its registers set for each of two
// domains. DMA goes through a buffer of 128 bytes, whose first filling has most of the oddities.
#include "base/bits.h"
#include "machine/machine.h"

enum {
    PI_DRAM_ADDRESS,
    PI_CARTRIDGE_ADDRESS,
    PI_READ_LENGTH,
    PI_WRITE_LENGTH,
    PI_STATUS,
    PI_DOMAIN_1,
    PI_DOMAIN_2 = 9
};
enum { LATENCY, PULSE_WIDTH, PAGE_SHIFT, RELEASE, DOMAIN_REGISTERS };
enum { STATUS_DMA_BUSY = 1, STATUS_IO_BUSY = 2, STATUS_ERROR = 4, STATUS_INTERRUPT = 8 };
enum { COMMAND_RESET = 1, COMMAND_CLEAR_INTERRUPT = 2 };
enum { BLOCK_SIZE = 128, RDRAM_ROW = 0x800, SECTOR_SIZE = 512 };
// In the RCP's cycles, fitted to n64-systembench. Whatever a store by the CPU starts, starts a little later.
enum { START_CYCLES = 20, ADDRESS_CYCLES = 14, BLOCK_CYCLES = 12, RDRAM_BYTES_PER_CYCLE = 8 };

static uint32_t round_up(uint32_t value, uint32_t step) { return (value + step - 1) / step * step; }

// The boot code takes the first domain's pace from the ROM's first word.
void glow64_pi_reset(cartridge *pi) {
    uint32_t *domain = pi->registers + PI_DOMAIN_1, header = load_be32(pi->rom.bytes);
    domain[LATENCY] = bit_field(header, 0, 8);
    domain[PULSE_WIDTH] = bit_field(header, 8, 8);
    domain[PAGE_SHIFT] = bit_field(header, 16, 4);
    domain[RELEASE] = bit_field(header, 20, 2);
    pi->registers[PI_READ_LENGTH] = pi->registers[PI_WRITE_LENGTH] = BLOCK_SIZE - 1;
}

static const uint32_t *domain_of(const cartridge *pi, uint32_t address) {
    bool is_second = address >> 24 == 0x05 || (address >= 0x08000000 && address < ROM_BASE);
    return pi->registers + (is_second ? PI_DOMAIN_2 : PI_DOMAIN_1);
}

static uint32_t page_size(const cartridge *pi, uint32_t address) { return 4U << domain_of(pi, address)[PAGE_SHIFT]; }

static ticks bus_time(const cartridge *pi, uint32_t address, uint32_t size) {
    const uint32_t *domain = domain_of(pi, address);
    uint64_t page = page_size(pi, address), pages = (address % page + size + page - 1) / page;
    uint64_t halfwords = (size + 1) / 2;
    return ticks_of_rcp_cycles(pages * (ADDRESS_CYCLES + domain[LATENCY] + 1) +
                               halfwords * (domain[PULSE_WIDTH] + 1 + domain[RELEASE] + 1));
}

// Where nothing answers, the low half of the page's address lingers on the bus.
static void read_bus(cartridge *pi, uint32_t address, uint8_t *to, uint32_t size) {
    if (glow64_cartridge_read(pi, address, to, size)) return;
    uint32_t page = page_size(pi, address), lingering = address;
    for (uint32_t i = 0; i < size; i++) {
        if (size > 4 && (address + i) % page == 0) lingering = address + i;
        to[i] = i % 2 ? lingering : lingering >> 8;
    }
}

static bool is_storing(const machine *m) { return clock_now(m) < m->pi.store_ends; }
static bool is_moving(const machine *m) { return m->due[EVENT_PI] != NEVER && m->due[EVENT_PI] > clock_now(m); }

// A word can start at any even address. While a store is under way, a load waits for it and gets its value.
uint32_t glow64_pi_load(machine *m, uint32_t address) {
    cartridge *pi = &m->pi;
    address &= ~1U;
    if ((is_storing(m) || pi->echoed_address) && only_looking_ahead(m)) return 0;
    if (is_storing(m)) {
        m->now = pi->store_ends;
        return pi->latch;
    }
    uint8_t word[4];
    read_bus(pi, address, word, sizeof word);
    if (!m->ahead.active) {
        pi->registers[PI_CARTRIDGE_ADDRESS] = address + sizeof word;
        m->now += bus_time(pi, address & ~3U, sizeof word);
    }
    return load_be32(word);
}

// The CPU does not wait for a store, and a second one meanwhile is lost. An emulator's ISViewer is never that slow.
void glow64_pi_store(machine *m, uint32_t address, uint32_t value) {
    cartridge *pi = &m->pi;
    if (is_storing(m)) return;
    uint8_t word[4];
    store_be32(word, value);
    glow64_cartridge_write(m, address, word, sizeof word);
    pi->registers[PI_CARTRIDGE_ADDRESS] = address + sizeof word;
    pi->latch = value;
    if (!glow64_is_isviewer(address))
        pi->store_ends = clock_after_work(m, ticks_of_rcp_cycles(START_CYCLES) + bus_time(pi, address, sizeof word));
}

// Reads `size` bytes, of which the first `kept` arrive, and leaves the address registers after them.
static void move_to_rdram(machine *m, int32_t size, int32_t kept) {
    uint32_t *registers = m->pi.registers, address = registers[PI_DRAM_ADDRESS];
    int32_t inside = min32(kept, RDRAM_SIZE - (int32_t)address);
    if (inside > 0) {
        memory_range range = {.start = address, .end = address + inside, .written = true};
        glow64_memory_prepare(m, range);
        if (m->races) glow64_races_note_transfer(m, range);
        read_bus(&m->pi, registers[PI_CARTRIDGE_ADDRESS], m->rdram->bytes + address, inside);
        glow64_rdram_reset_hidden(m->rdram, address, inside);
    }
    registers[PI_DRAM_ADDRESS] = bit_field(round_up(address + max32(kept, 0), 8), 0, 24);
    registers[PI_CARTRIDGE_ADDRESS] += size;
}

// The first block ends with its row of RDRAM, and loses as many bytes as its address is misaligned by. Only it can
// have an odd length. If it starts in a row's last doubleword, the second block is short by as much.
static void copy_to_rdram(machine *m, int32_t size) {
    uint32_t *registers = m->pi.registers;
    // Loaders read ahead, but libdragon pads a ROM to whole sectors for flash cartridges.
    size_t offset = registers[PI_CARTRIDGE_ADDRESS] - ROM_BASE, rom_size = m->pi.rom.size;
    if (m->is_libdragon && rom_size % SECTOR_SIZE && offset < GLOW64_ROM_SIZE_LIMIT && offset + size > rom_size &&
        !glow64_is_isviewer(registers[PI_CARTRIDGE_ADDRESS]))
        glow64_machine_fail(m, "the ROM is cut short: it loads data from beyond its %zu bytes", rom_size);

    int32_t skew = registers[PI_DRAM_ADDRESS] % 8, row_left = RDRAM_ROW - registers[PI_DRAM_ADDRESS] % RDRAM_ROW;
    int32_t first = min32(size, min32(BLOCK_SIZE - skew, row_left));
    move_to_rdram(m, round_up(first, 2), (first == BLOCK_SIZE - 1 - skew ? first + 1 : first) - skew);
    int32_t rest = round_up(size - first, 2), second = row_left < 8 ? min32(rest, BLOCK_SIZE - skew) : 0;
    move_to_rdram(m, second, second);
    move_to_rdram(m, rest - second, rest - second);
    registers[PI_WRITE_LENGTH] = BLOCK_SIZE - 1 - (!rest && first <= 8 ? skew : 0);
}

static void copy_from_rdram(machine *m, int32_t size) {
    uint32_t *registers = m->pi.registers, from = registers[PI_DRAM_ADDRESS];
    size = round_up(size, 2);
    int32_t inside = min32(size, RDRAM_SIZE - (int32_t)from);
    if (inside > 0) {
        glow64_memory_prepare(m, (memory_range){.start = from, .end = from + inside});
        glow64_cartridge_write(m, registers[PI_CARTRIDGE_ADDRESS], m->rdram->bytes + from, inside);
    }
    registers[PI_DRAM_ADDRESS] = bit_field(from + size, 0, 24);
    registers[PI_CARTRIDGE_ADDRESS] += size;
}

// A transfer's bytes arrive at once, and its end is signalled when they would have.
static void start_transfer(machine *m, bool to_rdram, uint32_t size) {
    uint64_t rdram_cycles = round_up(size, BLOCK_SIZE) / BLOCK_SIZE * BLOCK_CYCLES + size / RDRAM_BYTES_PER_CYCLE;
    ticks duration = bus_time(&m->pi, m->pi.registers[PI_CARTRIDGE_ADDRESS], size) +
                     ticks_of_rcp_cycles(START_CYCLES + rdram_cycles);
    (to_rdram ? copy_to_rdram : copy_from_rdram)(m, (int32_t)size);
    schedule(m, EVENT_PI, clock_after_work(m, duration));
}

uint32_t glow64_pi_read(const machine *m, unsigned index) {
    if (index != PI_STATUS) return m->pi.registers[index];
    bool has_ended = m->mi_raised & MI_PI || (m->due[EVENT_PI] != NEVER && !is_moving(m));
    return (is_moving(m) ? STATUS_DMA_BUSY : 0) | (is_storing(m) ? STATUS_IO_BUSY : 0) |
           (m->pi.failed ? STATUS_ERROR : 0) | (has_ended ? STATUS_INTERRUPT : 0);
}

static void command(machine *m, uint32_t value) {
    if (value & COMMAND_RESET) m->pi.failed = false;
    if (value & (is_moving(m) ? COMMAND_RESET : COMMAND_CLEAR_INTERRUPT)) m->due[EVENT_PI] = NEVER;
    if (value & COMMAND_CLEAR_INTERRUPT) glow64_mi_set(m, MI_PI, false);
}

void glow64_pi_write(machine *m, unsigned index, uint32_t value) {
    static const uint32_t pace_bits[] = {[LATENCY] = 0xFF, [PULSE_WIDTH] = 0xFF, [PAGE_SHIFT] = 0xF, [RELEASE] = 3};
    uint32_t *registers = m->pi.registers;
    if (index == PI_STATUS)
        command(m, value);
    else if (is_moving(m) || is_storing(m))
        m->pi.failed = true;
    else if (index == PI_DRAM_ADDRESS)
        registers[index] = bit_field(value, 0, 24) & ~1U;
    else if (index == PI_CARTRIDGE_ADDRESS)
        registers[index] = value & ~1U;
    else if (index < PI_STATUS)
        start_transfer(m, index == PI_WRITE_LENGTH, bit_field(value, 0, 24) + 1);
    else if (index < PI_DOMAIN_2 + DOMAIN_REGISTERS)
        registers[index] = value & pace_bits[(index - PI_DOMAIN_1) % DOMAIN_REGISTERS];
}
