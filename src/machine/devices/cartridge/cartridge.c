// What answers on the cartridge's bus. There is no 64DD, and no flash cartridge's USB or SD card.
#include "base/bits.h"
#include "machine/machine.h"

enum { SAVE_BASE = 0x08000000, ISVIEWER_BASE = 0x13FF0000 };
enum { ISVIEWER_READ = 0x04, ISVIEWER_WRITE = 0x14, ISVIEWER_TEXT = 0x20 };

bool glow64_is_isviewer(uint32_t address) { return address - ISVIEWER_BASE < ISVIEWER_SIZE; }

static bool is_save(uint32_t address) { return address >= SAVE_BASE && address < ROM_BASE; }

// A transfer that runs off the end of what it started in gets zeros.
static void copy_from(uint8_t *to, uint32_t size, const uint8_t *from, size_t available) {
    size_t copied = size < available ? size : available;
    memcpy(to, from, copied);
    memset(to + copied, 0, size - copied);
}

// A ROM of over 63 MiB has data where the ISViewer is. The data wins, except that a word reads back just after it was
// written, which is how a program finds the ISViewer.
bool glow64_cartridge_read(cartridge *pi, uint32_t address, uint8_t *to, uint32_t size) {
    size_t offset = address - ROM_BASE;
    bool is_echo = address == pi->echoed_address && size == 4;
    pi->echoed_address = 0;
    if (is_save(address)) return glow64_save_read(&pi->save, address - SAVE_BASE, to, size);
    if (glow64_is_isviewer(address) && (offset >= pi->rom.size || is_echo)) {
        copy_from(to, size, pi->isviewer + (address - ISVIEWER_BASE), ISVIEWER_BASE + ISVIEWER_SIZE - address);
        return true;
    }
    pi->overrun |= address >= ROM_BASE && address < ISVIEWER_BASE && offset + size > pi->rom.size;
    if (offset < pi->rom.size) copy_from(to, size, pi->rom.bytes + offset, pi->rom.size - offset);
    return offset < pi->rom.size;
}

// Moving the ISViewer's write pointer prints the text up to it, and both pointers return to the start.
static void write_isviewer(machine *m, uint32_t offset, const uint8_t *from, uint32_t size) {
    uint8_t *isviewer = m->pi.isviewer;
    memcpy(isviewer + offset, from, min32(size, ISVIEWER_SIZE - offset));
    m->pi.echoed_address = ISVIEWER_BASE + offset;
    if (offset != ISVIEWER_WRITE) return;
    uint32_t start = load_be32(isviewer + ISVIEWER_READ);
    uint32_t end = min32(load_be16(isviewer + ISVIEWER_WRITE + 2), ISVIEWER_SIZE - ISVIEWER_TEXT);
    store_be32(isviewer + ISVIEWER_READ, 0);
    store_be32(isviewer + ISVIEWER_WRITE, 0);
    if (start < end) glow64_rom_prints(m, (const char *)isviewer + ISVIEWER_TEXT + start, end - start);
}

void glow64_cartridge_write(machine *m, uint32_t address, const uint8_t *from, uint32_t size) {
    if (is_save(address)) glow64_save_write(&m->pi.save, address - SAVE_BASE, from, size);
    if (glow64_is_isviewer(address)) write_isviewer(m, address - ISVIEWER_BASE, from, size);
}
