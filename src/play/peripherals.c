#include "play/peripherals.h"

#include "base/bits.h"
#include "io/text.h"

#include <stdlib.h>
#include <strings.h>

enum { SAVE_FILE_LIMIT = 1 << 20 }; // above any save, so that the machine can say which size it expected

// The index of a name in either case, or 0.
static size_t find_name(const char *const *names, size_t count, const char *text) {
    for (size_t i = 1; i < count; i++)
        if (strcasecmp(names[i], text) == 0) return i;
    return 0;
}

bool glow64_parse_controllers(glow64_peripheral_options *options, const char *text, glow64_error *error) {
    uint64_t count = 0;
    const char *end = glow64_scan_number(text, GLOW64_PORTS, &count);
    options->controllers = count;
    return (end && !*end && count) || glow64_fail(error, "expected a number from 1 to %d", GLOW64_PORTS);
}

bool glow64_parse_pak(glow64_peripheral_options *options, const char *text, glow64_error *error) {
    static const char *const names[] = {
        [GLOW64_PAK_NONE] = "none", [GLOW64_PAK_CONTROLLER] = "controller", [GLOW64_PAK_RUMBLE] = "rumble"};
    uint64_t port = 1;
    const char *colon = text + strspn(text, "0123456789");
    if (*colon == ':') text = glow64_scan_number(text, GLOW64_PORTS, &port) == colon ? colon + 1 : "";
    if (!port || !*text)
        return glow64_fail(error, "expected controller, rumble, none or a Controller Pak's file, after a port from 1: "
                                  "to 4: unless it is the first");
    glow64_pak_type type = find_name(names, COUNT_OF(names), text);
    options->paks[port - 1] = type ? type : GLOW64_PAK_CONTROLLER;
    options->pak_paths[port - 1] = type ? NULL : text;
    return true;
}

// The names are those of libdragon's N64_ROM_SAVETYPE.
bool glow64_parse_save_type(glow64_peripheral_options *options, const char *text, glow64_error *error) {
    static const char *const names[] = {[GLOW64_SAVE_NONE] = "none",
                                        [GLOW64_SAVE_EEPROM_4K] = "eeprom4k",
                                        [GLOW64_SAVE_EEPROM_16K] = "eeprom16k",
                                        [GLOW64_SAVE_SRAM_256K] = "sram256k",
                                        [GLOW64_SAVE_SRAM_768K] = "sram768k",
                                        [GLOW64_SAVE_SRAM_1M] = "sram1m",
                                        [GLOW64_SAVE_FLASHRAM] = "flashram"};
    options->save_type = find_name(names, COUNT_OF(names), text);
    return options->save_type ||
           glow64_fail(error, "expected none, eeprom4k, eeprom16k, sram256k, sram768k, sram1m or flashram");
}

bool glow64_plugs_anything_in(const glow64_peripheral_options *options) {
    bool has_pak = false;
    for (unsigned port = 0; port < GLOW64_PORTS; port++) has_pak |= options->paks[port] > GLOW64_PAK_NONE;
    return has_pak || options->controllers > 1 || options->save_type > GLOW64_SAVE_NONE || options->save_path;
}

static bool load(glow64_save_data *data, const char *path, glow64_error *error) {
    glow64_bytes file = {0};
    if (path && !glow64_read_file(path, SAVE_FILE_LIMIT, "a save", &file, error)) return false;
    *data = (glow64_save_data){.bytes = file.data, .size = file.size};
    return true;
}

bool glow64_peripherals_load(glow64_peripherals *peripherals, const glow64_peripheral_options *options,
                             glow64_error *error) {
    *peripherals = (glow64_peripherals){.controllers = options->controllers, .save_type = options->save_type};
    for (unsigned port = 0; port < GLOW64_PORTS; port++) {
        peripherals->paks[port].type = options->paks[port];
        if (!load(&peripherals->paks[port].data, options->pak_paths[port], error)) return false;
    }
    return load(&peripherals->save, options->save_path, error);
}

void glow64_peripherals_free(glow64_peripherals *peripherals) {
    for (unsigned port = 0; port < GLOW64_PORTS; port++) free((void *)peripherals->paks[port].data.bytes);
    free((void *)peripherals->save.bytes);
}
