// Standard controllers, and the Controller Pak or Rumble Pak in each one's slot.
#include "base/bits.h"
#include "machine/machine.h"

enum { READ_BUTTONS = 0x01, READ_PAK = 0x02, WRITE_PAK = 0x03 };
enum { STANDARD_CONTROLLER = 0x0500, SLOT_FULL = 1, SLOT_EMPTY = 2 };
enum { WITH_RUMBLE_PAK = 1, WITH_CONTROLLER_PAK = 2, EMPTY_PORT = 0xFF }; // in a header
enum { PAK_BLOCK_SIZE = 32, PAK_HEADER_SIZE = 3, RUMBLE_SIGNATURE = 0x80, RUMBLE_SIGNATURE_AT = 0x8000 };

// As the console's menu leaves it: four copies of its identity in the first page, then two of the table of pages, in
// which all are free but the five that hold these and the directory.
static void format_pak(uint8_t bytes[CONTROLLER_PAK_SIZE]) {
    enum { PAK_PAGE_SIZE = 256, PAGES = 128, SYSTEM_PAGES = 5, FREE_PAGE = 3 };
    enum { DEVICE_AT = 24, BANKS_AT = 26, SUM_AT = 28, SUMS_ADD_UP_TO = 0xFFF2 };
    static const unsigned identity_blocks[] = {1, 3, 4, 6};
    for (size_t i = 0; i < COUNT_OF(identity_blocks); i++) {
        uint8_t *identity = bytes + identity_blocks[i] * PAK_BLOCK_SIZE;
        store_be16(identity + DEVICE_AT, 1);
        identity[BANKS_AT] = 1;
        uint16_t sum = load_be16(identity + DEVICE_AT) + load_be16(identity + BANKS_AT);
        store_be16(identity + SUM_AT, sum);
        store_be16(identity + SUM_AT + 2, SUMS_ADD_UP_TO - sum);
    }
    for (uint8_t *table = bytes + PAK_PAGE_SIZE; table <= bytes + 2 * PAK_PAGE_SIZE; table += PAK_PAGE_SIZE) {
        for (size_t page = SYSTEM_PAGES; page < PAGES; page++) store_be16(table + 2 * page, FREE_PAGE);
        table[1] = (uint8_t)((PAGES - SYSTEM_PAGES) * FREE_PAGE); // their sum
    }
}

// Besides a plain image, takes a DexDrive's file, and the file in which some emulators keep all four ports.
static bool fill_pak(uint8_t bytes[CONTROLLER_PAK_SIZE], glow64_save_data data, unsigned port, glow64_error *error) {
    enum { DEXDRIVE_HEADER = 0x1040 };
    static const char dexdrive[] = "123-456-STD";
    size_t start = 0;
    if (data.size == DEXDRIVE_HEADER + CONTROLLER_PAK_SIZE && memcmp(data.bytes, dexdrive, strlen(dexdrive)) == 0)
        start = DEXDRIVE_HEADER;
    else if (data.size == (size_t)GLOW64_PORTS * CONTROLLER_PAK_SIZE)
        start = (size_t)port * CONTROLLER_PAK_SIZE;
    else if (data.size != CONTROLLER_PAK_SIZE)
        return glow64_fail(error, "the save for port %u has %zu bytes, but a Controller Pak holds %d", port + 1,
                           data.size, CONTROLLER_PAK_SIZE);
    memcpy(bytes, (const uint8_t *)data.bytes + start, CONTROLLER_PAK_SIZE);
    return true;
}

static glow64_pak_type pak_in_header(const rom_image *rom, unsigned port) {
    unsigned wish = rom_wish(rom, ROM_WISH_PORTS + port);
    return wish == WITH_RUMBLE_PAK       ? GLOW64_PAK_RUMBLE
           : wish == WITH_CONTROLLER_PAK ? GLOW64_PAK_CONTROLLER
                                         : GLOW64_PAK_NONE;
}

bool glow64_controllers_plug(joybus *si, const rom_image *rom, const glow64_peripherals *wanted, glow64_error *error) {
    for (unsigned i = 0; i < GLOW64_PORTS; i++) {
        controller_port *port = &si->ports[i];
        glow64_save_data data = wanted->paks[i].data;
        port->pak = data.bytes             ? GLOW64_PAK_CONTROLLER
                    : wanted->paks[i].type ? wanted->paks[i].type
                                           : pak_in_header(rom, i);
        port->is_plugged =
            wanted->controllers ? i < wanted->controllers : rom_wish(rom, ROM_WISH_PORTS + i) != EMPTY_PORT;
        if (data.bytes && !fill_pak(port->pak_bytes, data, i, error)) return false;
        if (!data.bytes && port->pak == GLOW64_PAK_CONTROLLER) format_pak(port->pak_bytes);
    }
    return true;
}

// A CRC of the block, which is inverted if the slot is empty.
static uint8_t checksum(const controller_port *port, const uint8_t block[PAK_BLOCK_SIZE]) {
    enum { POLYNOMIAL = 0x85 };
    uint8_t crc = 0;
    for (size_t i = 0; i < PAK_BLOCK_SIZE; i++) {
        crc ^= block[i];
        for (int bit = 0; bit < 8; bit++) crc = crc << 1 ^ (crc & 0x80 ? POLYNOMIAL : 0);
    }
    return port->pak == GLOW64_PAK_NONE ? ~crc : crc;
}

// The low five bits of an address are its own checksum, which is not checked. A Rumble Pak's motor moves nothing.
static unsigned use_pak(controller_port *port, joybus_message *message) {
    bool is_write = message->sent[0] == WRITE_PAK;
    if (message->sent_size < PAK_HEADER_SIZE + (is_write ? PAK_BLOCK_SIZE : 0U)) return 0;
    uint32_t address = load_be16(message->sent + 1) & -PAK_BLOCK_SIZE;
    bool is_memory = port->pak == GLOW64_PAK_CONTROLLER && address < CONTROLLER_PAK_SIZE;
    if (is_write) {
        if (is_memory) memcpy(port->pak_bytes + address, message->sent + PAK_HEADER_SIZE, PAK_BLOCK_SIZE);
        message->reply[0] = checksum(port, message->sent + PAK_HEADER_SIZE);
        return 1;
    }
    if (is_memory) memcpy(message->reply, port->pak_bytes + address, PAK_BLOCK_SIZE);
    if (port->pak == GLOW64_PAK_RUMBLE && address >> 12 == RUMBLE_SIGNATURE_AT >> 12)
        memset(message->reply, RUMBLE_SIGNATURE, PAK_BLOCK_SIZE);
    message->reply[PAK_BLOCK_SIZE] = checksum(port, message->reply);
    return PAK_BLOCK_SIZE + 1;
}

static unsigned read_buttons(machine *m, unsigned port, uint8_t *reply) {
    const glow64_playback *playback = &m->desc->playback;
    glow64_controller state = {0};
    glow64_vi_show_early(m);
    if (playback->controllers)
        state = playback->controllers(playback->user, port, m->vi.pictures);
    else if (playback->controller && port == 0)
        state = playback->controller(playback->user, m->vi.pictures);
    store_be16(reply, state.buttons);
    reply[2] = state.stick_x;
    reply[3] = state.stick_y;
    return 4;
}

unsigned glow64_controller_answer(machine *m, unsigned port, joybus_message *message) {
    controller_port *self = &m->si.ports[port];
    if (!self->is_plugged) return 0;
    switch (message->sent[0]) {
    case JOYBUS_IDENTIFY:
    case JOYBUS_RESET:
        store_be16(message->reply, STANDARD_CONTROLLER);
        message->reply[2] = self->pak == GLOW64_PAK_NONE ? SLOT_EMPTY : SLOT_FULL;
        return 3;
    case READ_BUTTONS: return read_buttons(m, port, message->reply);
    case READ_PAK:
    case WRITE_PAK: return use_pak(self, message);
    default: return 0;
    }
}
