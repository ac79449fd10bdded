// Reads its input as a symbol table and as an ELF, and then uses it to damage a sound one of each kind, since random
// bytes get nowhere in those.
#include "symbols/images.h"

#include <glow64/symbols.h>

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define START UINT32_C(0x80000400)
enum { TABLE_AT = 0x1000, NEWEST_VERSION = 5 };

// Each file gets an allocation of its own size, so that a read past its end is caught.
static void read_as(const uint8_t *data, size_t size, bool is_elf) {
    uint8_t *rom = calloc(1, TABLE_AT + size), *elf = malloc(size + !size);
    if (rom && elf) {
        store_be32(rom, 0x80371240);
        memcpy(rom + TABLE_AT, data, size);
        memcpy(elf, data, size);
        glow64_error error = {0};
        glow64_symbols *symbols = glow64_symbols_create(
            &(glow64_symbols_desc){
                .rom = rom, .rom_size = TABLE_AT + size, .elf = is_elf ? elf : NULL, .elf_size = size},
            &error);
        if (!symbols && !*error.message) abort();
        for (uint32_t offset = 0; symbols && offset < 0x80; offset += 8)
            if (!glow64_symbols_blame(symbols, &(glow64_call_stack){.addresses = {START + offset}, .count = 1}).file)
                abort();
        glow64_symbols_destroy(symbols);
    }
    free(rom);
    free(elf);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    read_as(data, size, false);
    read_as(data, size, true);
    static const written_symbol symbols[] = {
        {.address = START, .function = "main", .file = "a.c", .starts_function = true},
        {.address = START + 8, .function = "f", .file = "a.h", .line = 2}};
    for (unsigned version = 0; version <= NEWEST_VERSION; version++) {
        image file = version == 0   ? small_elf("code", START)
                     : version <= 2 ? plain_table(version, symbols, COUNT_OF(symbols))
                                    : packed_table(version, START);
        // Each three bytes are an offset and a value.
        for (size_t i = 0; i + 3 <= size && i < 24; i += 3) file.bytes[load_be16(data + i) % file.size] = data[i + 2];
        read_as(file.bytes, file.size, version == 0);
    }
    return 0;
}
