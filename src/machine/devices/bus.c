// The physical address map.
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

enum { SPAN_SELF_TEST, SPAN_TEST_MODE, SPAN_ADDRESS, SPAN_DATA };

// The RDP's test registers reach its span buffer, whose rows have 72 bits in four words. Drawing leaves nothing there.
static uint32_t *span_register(mips_interface *mi, unsigned index) {
    return index == SPAN_DATA ? &mi->span_buffer[mi->span_test[SPAN_ADDRESS]] : &mi->span_test[index];
}

static void write_span_register(mips_interface *mi, unsigned index, uint32_t value) {
    static const uint32_t row_bits[] = {UINT32_MAX, UINT32_MAX, 0xFF, 0};
    const uint32_t kept[] = {[SPAN_SELF_TEST] = 3,
                             [SPAN_TEST_MODE] = 1,
                             [SPAN_ADDRESS] = SPAN_BUFFER_WORDS - 1,
                             [SPAN_DATA] = row_bits[mi->span_test[SPAN_ADDRESS] % 4]};
    *span_register(mi, index) = value & kept[index];
}

static bool freeze(machine *m, uint32_t address) {
    return glow64_machine_fail(m, "the ROM crashed at 0x%08x: no device answers at 0x%08x, which freezes a console",
                               m->cpu.pc, address);
}

bool glow64_bus_read(machine *m, uint32_t address, uint32_t *value) {
    // As boot code leaves them. A nonzero RI_SELECT tells libdragon's that memory is set up.
    static const uint32_t ri_registers[8] = {0x0E, 0x40, 0, 0x14, 0x00063634};
    unsigned device = address >> 20, index = address / 4;
    switch (device) {
    case RDRAM_REGISTERS: *value = 0; break;
    case DEVICE_DP_TEST: *value = *span_register(&m->mi, index % 4); break;
    case DEVICE_SP:
    case DEVICE_DP: *value = glow64_rcp_read(m, address & ~3U); break;
    case DEVICE_MI: *value = glow64_mi_read(m, index % 4); break;
    case DEVICE_VI: *value = glow64_vi_read(m, index % 16); break;
    case DEVICE_AI: *value = glow64_ai_read(m, index % 8); break;
    case DEVICE_PI: *value = glow64_pi_read(m, index % 16); break;
    case DEVICE_RI: *value = ri_registers[index % 8]; break;
    case DEVICE_SI: *value = glow64_si_read(m, index % 8); break;
    case DEVICE_PIF: *value = glow64_pif_read(m, address); break;
    default:
        if (device < FIRST_CARTRIDGE) return freeze(m, address);
        *value = glow64_pi_load(m, address);
    }
    return !m->stopped;
}

bool glow64_bus_write(machine *m, uint32_t address, uint32_t value) {
    if (only_looking_ahead(m)) return false;
    unsigned device = address >> 20, index = address / 4;
    switch (device) {
    case RDRAM_REGISTERS: glow64_mi_store(m, address, sizeof value, value); break; // which only ends a repeat
    case DEVICE_DP_TEST: write_span_register(&m->mi, index % 4, value); break;
    case DEVICE_RI: break;
    case DEVICE_SP:
    case DEVICE_DP: glow64_rcp_write(m, address, value); break;
    case DEVICE_MI: glow64_mi_write(m, index % 4, value); break;
    case DEVICE_VI: glow64_vi_write(m, index % 16, value); break;
    case DEVICE_AI: glow64_ai_write(m, index % 8, value); break;
    case DEVICE_PI: glow64_pi_write(m, index % 16, value); break;
    case DEVICE_SI: glow64_si_write(m, index % 8, value); break;
    case DEVICE_PIF: glow64_pif_write(m, address, value); break;
    default:
        if (device < FIRST_CARTRIDGE) return freeze(m, address);
        glow64_pi_store(m, address, value);
    }
    return !m->stopped;
}
