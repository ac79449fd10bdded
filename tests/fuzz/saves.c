// Takes its input as a cartridge's header and a save of any size, and then as requests to the PIF and transfers on the
// cartridge's bus.
#include "machine/machine.h"

#include "base/bits.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { PI_REGISTERS = 0x04600000, SI_REGISTERS = 0x04800000, PIF_RAM = 0x1FC007C0, SAVE_BASE = 0x08000000 };
enum { SETTINGS = 8, REQUEST_SIZE = 64 };

// Mostly the sizes that saves have, or a byte off.
static glow64_save_data save_of(uint8_t choice) {
    static const size_t sizes[] = {1, 512, 2048, 32 << 10, 0x9040, 96 << 10, 128 << 10};
    if (choice % 8 == COUNT_OF(sizes) || choice >= 128) return (glow64_save_data){0};
    size_t size = sizes[choice % 8] - (choice < 8);
    char *bytes = calloc(1, size + !size);
    if (bytes && size > 16) memcpy(bytes, "123-456-STD", sizeof "123-456-STD");
    return (glow64_save_data){.bytes = bytes, .size = size};
}

static void use_devices(machine *m, const uint8_t *data, size_t size) {
    for (; size >= REQUEST_SIZE; data += REQUEST_SIZE, size -= REQUEST_SIZE) {
        glow64_rdram_write(m->rdram, 0, data, REQUEST_SIZE);
        glow64_bus_write(m, SI_REGISTERS + 16, PIF_RAM);
        glow64_bus_write(m, SI_REGISTERS + 4, PIF_RAM);
        glow64_bus_write(m, SAVE_BASE + 0x10000, load_be32(data));
        glow64_bus_write(m, PI_REGISTERS, data[4]);
        glow64_bus_write(m, PI_REGISTERS + 4, SAVE_BASE + load_be32(data + 8) % 0x100000);
        glow64_bus_write(m, PI_REGISTERS + (data[5] & 1 ? 8 : 12), load_be16(data + 6));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < SETTINGS) return 0;
    uint8_t rom[ROM_LOADER_END + 8] = {0x80, 0x37, 0x12, 0x40, [ROM_ENTRY_POINT] = 0x80, [ROM_GAME_CODE] = 'E', 'D'};
    rom[ROM_WISH_CARTRIDGE] = data[0];
    for (unsigned port = 0; port < GLOW64_PORTS; port++) rom[ROM_WISH_PORTS + port] = bit_field(data[1], 2 * port, 2);
    glow64_console_desc desc = {.playback.threads = 1, .peripherals.save = save_of(data[2])};
    desc.peripherals.paks[data[3] % GLOW64_PORTS].data = save_of(data[4]);

    glow64_error error = {0};
    machine *m = glow64_machine_create(&desc, rom, sizeof rom, &error);
    if (!m && !*error.message) abort();
    if (m) {
        use_devices(m, data + SETTINGS, size - SETTINGS);
        glow64_machine_destroy(m);
    }
    free((void *)desc.peripherals.save.bytes);
    free((void *)desc.peripherals.paks[data[3] % GLOW64_PORTS].data.bytes);
    return 0;
}
