// The physical address map, and the MIPS interface, which gathers the devices' interrupts into one line.
#include "base/bits.h"
#include "machine/machine.h"

// Devices, by the megabyte that they answer in.
enum {
    RDRAM_REGISTERS = 0x03F,
    DEVICE_SP = 0x040,
    DEVICE_DP,
    DEVICE_DP_TEST,
    DEVICE_MI,
    DEVICE_VI,
    DEVICE_AI,
    DEVICE_PI,
    DEVICE_RI,
    DEVICE_SI,
    FIRST_CARTRIDGE = 0x050,
    DEVICE_PIF = 0x1FC,
};

enum { MI_MODE, MI_VERSION, MI_INTERRUPTS, MI_MASK };
enum { MI_MODE_CLEAR_DP = 1 << 11, RETAIL_VERSION = 0x02020102, PIF_RAM_START = 0x7C0 };

void glow64_mi_set(machine *m, mi_interrupt line, bool raised) {
    m->mi_raised = raised ? m->mi_raised | line : m->mi_raised & ~line;
    m->cpu.cop0[COP0_CAUSE] &= ~(uint64_t)LINE_RCP;
    if (m->mi_raised & m->mi_mask) m->cpu.cop0[COP0_CAUSE] |= LINE_RCP;
    if (interrupt_pending(&m->cpu)) m->deadline = earlier(m->deadline, m->now);
}

static uint32_t read_mi(const machine *m, unsigned index) {
    const uint32_t registers[] = {
        [MI_VERSION] = RETAIL_VERSION, [MI_INTERRUPTS] = m->mi_raised, [MI_MASK] = m->mi_mask};
    return registers[index];
}

static void write_mi(machine *m, unsigned index, uint32_t value) {
    // Each bit of the mask has a bit that clears it, and then one that sets it.
    for (unsigned line = 0; index == MI_MASK && line < 6; line++)
        m->mi_mask = (m->mi_mask & ~(bit_field(value, 2 * line, 1) << line)) | bit_field(value, 2 * line + 1, 1)
                                                                                   << line;
    glow64_mi_set(m, index == MI_MODE && value & MI_MODE_CLEAR_DP ? MI_DP : 0, false);
}

static bool freeze(machine *m, uint32_t address) {
    return glow64_machine_fail(m, "the ROM crashed at 0x%08x: no device answers at 0x%08x, which freezes a console",
                               m->cpu.pc, address);
}

bool glow64_bus_read(machine *m, uint32_t address, uint32_t *value) {
    // As boot code leaves them. A nonzero RI_SELECT tells libdragon's that memory is set up.
    static const uint32_t ri_registers[8] = {0x0E, 0x40, 0, 0x14, 0x00063634};
    unsigned device = address >> 20, index = address / 4, pif_offset = address & 0x7FC;
    switch (device) {
    case RDRAM_REGISTERS:
    case DEVICE_DP_TEST: *value = 0; break;
    case DEVICE_SP:
    case DEVICE_DP: *value = glow64_rcp_read(m, address & ~3U); break;
    case DEVICE_MI: *value = read_mi(m, index % 4); break;
    case DEVICE_VI: *value = glow64_vi_read(m, index % 16); break;
    case DEVICE_AI: *value = glow64_ai_read(m, index % 8); break;
    case DEVICE_PI: *value = glow64_pi_read(m, index % 16); break;
    case DEVICE_RI: *value = ri_registers[index % 8]; break;
    case DEVICE_SI: *value = glow64_si_read(m, index % 8); break;
    case DEVICE_PIF: *value = pif_offset < PIF_RAM_START ? 0 : load_be32(&m->si.ram[pif_offset - PIF_RAM_START]); break;
    default:
        if (device < FIRST_CARTRIDGE) return freeze(m, address);
        *value = glow64_cartridge_read(&m->pi, address);
    }
    return !m->stopped;
}

bool glow64_bus_write(machine *m, uint32_t address, uint32_t value) {
    if (only_looking_ahead(m)) return false;
    unsigned device = address >> 20, index = address / 4, pif_offset = address & 0x7FC;
    switch (device) {
    case RDRAM_REGISTERS:
    case DEVICE_DP_TEST:
    case DEVICE_RI: break;
    case DEVICE_SP:
    case DEVICE_DP: glow64_rcp_write(m, address, value); break;
    case DEVICE_MI: write_mi(m, index % 4, value); break;
    case DEVICE_VI: glow64_vi_write(m, index % 16, value); break;
    case DEVICE_AI: glow64_ai_write(m, index % 8, value); break;
    case DEVICE_PI: glow64_pi_write(m, index % 16, value); break;
    case DEVICE_SI: glow64_si_write(m, index % 8, value); break;
    case DEVICE_PIF:
        if (pif_offset >= PIF_RAM_START) glow64_pif_write(m, pif_offset - PIF_RAM_START, value);
        break;
    default:
        if (device < FIRST_CARTRIDGE) return freeze(m, address);
        glow64_cartridge_write(m, address, value);
    }
    return !m->stopped;
}
