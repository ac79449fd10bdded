// The serial interface moves 64 bytes to or from the PIF, which passes them on to its devices.
//
// A request holds one message for each channel in turn:  bytes to send │ bytes to receive │ command... │ reply...
#include "base/bits.h"
#include "machine/machine.h"

enum { SI_DRAM_ADDRESS = 0, SI_READ = 1, SI_WRITE = 4, SI_STATUS = 6 };
enum { STATUS_DMA_BUSY = 1, STATUS_IO_BUSY = 2, STATUS_INTERRUPT = 1 << 12 };
enum { PIF_RAM_START = 0x7C0, PIF_ADDRESSES = 0x800, PIF_COMMAND = PIF_RAM_SIZE - 1, PIF_TAKE_REQUEST = 1 };
enum { CARTRIDGE_CHANNEL = GLOW64_PORTS };
enum { SKIP_CHANNEL = 0x00, RESET_CHANNEL = 0xFD, END_OF_REQUEST = 0xFE, PADDING = 0xFF };
enum { LENGTH_MASK = 0x3F, SENT_SKIP_OR_RESET = 0xC0, REPLY_ABSENT = 0x80, REPLY_TOO_SHORT = 0x40 };

// Times in the RCP's cycles, from n64-systembench. The PIF is a slow microcontroller: it takes a step for each byte
// between messages, and a bit takes 4 microseconds on the wire.
enum { WORD_READ_CYCLES = 1960, WORD_WRITE_CYCLES = 2140, BLOCK_WRITE_CYCLES = 4050, BLOCK_READ_CYCLES = 13600 };
enum { STEP_CYCLES = 1410, MESSAGE_CYCLES = 11500, WIRE_BYTE_CYCLES = 2000, SILENCE_CYCLES = 5100 };

static unsigned ask(machine *m, unsigned channel, joybus_message *message) {
    if (!message->sent_size) return 0;
    if (channel != CARTRIDGE_CHANNEL) return glow64_controller_answer(m, channel, message);
    unsigned size = glow64_eeprom_answer(m, message);
    return size ? size : glow64_rtc_answer(&m->si.rtc, clock_now(m), message);
}

// `lengths` is where the message starts. Returns the cycles that it takes.
static unsigned exchange(machine *m, unsigned channel, uint8_t *lengths, unsigned sent, unsigned wanted) {
    joybus_message message = {.sent = lengths + 2, .sent_size = sent};
    unsigned answered = ask(m, channel, &message);
    lengths[1] = wanted | (!answered ? REPLY_ABSENT : answered < wanted ? REPLY_TOO_SHORT : 0);
    if (answered) memcpy(lengths + 2 + sent, message.reply, wanted);
    return MESSAGE_CYCLES + WIRE_BYTE_CYCLES * (sent + answered) + (answered ? 0 : SILENCE_CYCLES);
}

// Returns the cycles that it takes.
static unsigned run_request(machine *m) {
    const uint8_t *request = m->si.request;
    unsigned cycles = BLOCK_READ_CYCLES;
    for (unsigned at = 0, channel = 0; at < PIF_COMMAND && channel <= CARTRIDGE_CHANNEL;) {
        uint8_t first = request[at];
        if (first == SKIP_CHANNEL || first >= RESET_CHANNEL) {
            cycles += STEP_CYCLES;
            if (first == END_OF_REQUEST) break;
            channel += first != PADDING;
            at++;
            continue;
        }
        unsigned sent = first & LENGTH_MASK, wanted = request[at + 1] & LENGTH_MASK, end = at + 2 + sent + wanted;
        if (end > PIF_COMMAND) break;
        if (!(m->si.ram[at] & SENT_SKIP_OR_RESET)) cycles += exchange(m, channel, m->si.ram + at, sent, wanted);
        channel++;
        at = end;
    }
    return cycles;
}

static void stay_busy(machine *m, unsigned cycles, bool is_storing) {
    m->si.is_storing = is_storing;
    schedule(m, EVENT_SI, clock_after_work(m, ticks_of_rcp_cycles(cycles)));
}

// The PIF's other commands belong to the boot, and need only be acknowledged.
static void obey(joybus *si) {
    if (si->ram[PIF_COMMAND] & PIF_TAKE_REQUEST) memcpy(si->request, si->ram, PIF_RAM_SIZE);
    si->ram[PIF_COMMAND] = 0;
}

// Below its RAM is the PIF's boot code, which is hidden once it has run.
static bool is_ram(uint32_t address) { return address % PIF_ADDRESSES >= PIF_RAM_START; }

uint32_t glow64_pif_read(machine *m, uint32_t address) {
    if (!m->ahead.active) m->now += ticks_of_rcp_cycles(WORD_READ_CYCLES);
    return is_ram(address) ? load_be32(m->si.ram + (address % PIF_RAM_SIZE & ~3U)) : 0;
}

void glow64_pif_write(machine *m, uint32_t address, uint32_t value) {
    if (is_ram(address)) store_be32(m->si.ram + (address % PIF_RAM_SIZE & ~3U), value);
    obey(&m->si);
    stay_busy(m, WORD_WRITE_CYCLES, true);
}

static bool is_busy(const machine *m) { return m->due[EVENT_SI] != NEVER && m->due[EVENT_SI] > clock_now(m); }

uint32_t glow64_si_read(const machine *m, unsigned index) {
    if (index != SI_STATUS) return index == SI_DRAM_ADDRESS ? m->si.dram_address : 0;
    if (is_busy(m))
        return STATUS_DMA_BUSY | (m->si.is_storing ? STATUS_IO_BUSY : 0) |
               (m->mi_raised & MI_SI ? STATUS_INTERRUPT : 0);
    return m->mi_raised & MI_SI || m->due[EVENT_SI] != NEVER ? STATUS_INTERRUPT : 0;
}

void glow64_si_write(machine *m, unsigned index, uint32_t value) {
    joybus *si = &m->si;
    memory_range block = {
        .start = si->dram_address, .end = si->dram_address + PIF_RAM_SIZE, .written = index == SI_READ};
    if (index == SI_DRAM_ADDRESS) {
        si->dram_address = bit_field(value, 0, 24) & ~7U;
    } else if (index == SI_STATUS) {
        if (!is_busy(m)) m->due[EVENT_SI] = NEVER;
        glow64_mi_set(m, MI_SI, false);
    } else if (index == SI_READ) {
        stay_busy(m, run_request(m), false);
        glow64_memory_prepare(m, block);
        glow64_rdram_write(m->rdram, block.start, si->ram, PIF_RAM_SIZE);
    } else if (index == SI_WRITE && is_ram(value)) {
        glow64_memory_prepare(m, block);
        glow64_rdram_read(m->rdram, block.start, si->ram, PIF_RAM_SIZE);
        obey(si);
        stay_busy(m, BLOCK_WRITE_CYCLES, false);
    } else if (index == SI_WRITE) {
        stay_busy(m, WORD_WRITE_CYCLES, false); // the PIF refuses it after the address
    }
}
