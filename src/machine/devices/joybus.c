// The serial interface and the PIF, with a controller in the first port, no accessory in it, and nothing elsewhere.
//
// A request holds one message for each channel in turn:  bytes to send │ bytes to receive │ command... │ reply...
#include "base/bits.h"
#include "machine/machine.h"

enum { SI_DRAM_ADDRESS = 0, SI_READ = 1, SI_WRITE = 4, SI_STATUS = 6 };
enum { STATUS_DMA_BUSY = 1, STATUS_INTERRUPT = 1 << 12, TRANSFER_TICKS = 4000 };
enum { PIF_COMMAND = PIF_RAM_SIZE - 1, PIF_TAKE_REQUEST = 1, CHANNEL_COUNT = 5 };
enum { SKIP_CHANNEL = 0x00, RESET_CHANNEL = 0xFD, END_OF_REQUEST = 0xFE, PADDING = 0xFF };
enum { LENGTH_MASK = 0x3F, SENT_SKIP = 0x80, REPLY_ABSENT = 0x80 };
enum { IDENTIFY = 0x00, READ_CONTROLLER = 0x01, RESET_CONTROLLER = 0xFF };

static bool ask_controller(machine *m, uint8_t command, uint8_t *reply, size_t size) {
    const glow64_playback *playback = &m->desc->playback;
    uint8_t answer[4] = {0x05, 0x00, 0x02}; // a standard controller, with an empty slot
    if (command == READ_CONTROLLER) {
        glow64_controller state = {0};
        if (playback->controller) state = playback->controller(playback->user, m->vi.pictures);
        store_be16(answer, state.buttons);
        answer[2] = state.stick_x;
        answer[3] = state.stick_y;
    } else if (command != IDENTIFY && command != RESET_CONTROLLER) {
        return false;
    }
    memcpy(reply, answer, min32(size, sizeof answer));
    return true;
}

static void run_request(machine *m) {
    const uint8_t *request = m->si.request;
    uint8_t *ram = m->si.ram;
    for (unsigned at = 0, channel = 0; at < PIF_COMMAND && channel < CHANNEL_COUNT && request[at] != END_OF_REQUEST;) {
        uint8_t first = request[at++];
        if (first == PADDING) continue;
        if (first != SKIP_CHANNEL && first != RESET_CHANNEL) {
            unsigned sent = first & LENGTH_MASK, received = request[at] & LENGTH_MASK, reply = at + 1 + sent;
            if (reply + received > PIF_COMMAND) return;
            if (!(first & SENT_SKIP)) {
                bool answered = channel == 0 && sent && ask_controller(m, ram[at + 1], ram + reply, received);
                ram[at] = received | (answered ? 0 : REPLY_ABSENT);
            }
            at = reply + received;
        }
        channel++;
    }
}

// The PIF's other commands belong to the boot, and need only be acknowledged.
static void finish_write(machine *m) {
    if (m->si.ram[PIF_COMMAND] & PIF_TAKE_REQUEST) memcpy(m->si.request, m->si.ram, PIF_RAM_SIZE);
    m->si.ram[PIF_COMMAND] = 0;
    schedule(m, EVENT_SI, clock_after_work(m, TRANSFER_TICKS));
}

void glow64_pif_write(machine *m, unsigned offset, uint32_t value) {
    store_be32(m->si.ram + offset, value);
    finish_write(m);
}

uint32_t glow64_si_read(const machine *m, unsigned index) {
    if (index != SI_STATUS) return index == SI_DRAM_ADDRESS ? m->si.dram_address : 0;
    return (m->due[EVENT_SI] != NEVER ? STATUS_DMA_BUSY : 0) | (m->mi_raised & MI_SI ? STATUS_INTERRUPT : 0);
}

void glow64_si_write(machine *m, unsigned index, uint32_t value) {
    joybus *si = &m->si;
    if (index == SI_DRAM_ADDRESS) si->dram_address = bit_field(value, 0, 24) & ~7U;
    if (index == SI_STATUS) glow64_mi_set(m, MI_SI, false);
    if (index != SI_READ && index != SI_WRITE) return;
    glow64_memory_prepare(m, (memory_range){si->dram_address, si->dram_address + PIF_RAM_SIZE, index == SI_READ});
    if (index == SI_WRITE) {
        glow64_rdram_read(m->rdram, si->dram_address, si->ram, PIF_RAM_SIZE);
        finish_write(m);
    } else {
        run_request(m);
        glow64_rdram_write(m->rdram, si->dram_address, si->ram, PIF_RAM_SIZE);
        schedule(m, EVENT_SI, clock_after_work(m, TRANSFER_TICKS));
    }
}
