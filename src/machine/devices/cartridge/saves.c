// The cartridge's save chip: which it is, what it starts with, and the two kinds that are on the cartridge's bus. An
// EEPROM is on the joybus. No chip is ever busy.
#include "machine/devices/cartridge/cartridge.h"

#include "base/bits.h"

enum { ERASED = 0xFF, SRAM_BANK_SIZE = 32 << 10, SRAM_BANK_BIT = 18 };

// `code` is what a header says, by the convention of flash cartridges.
static const struct {
    const char *name;
    uint32_t size;
    unsigned code;
} chips[] = {
    [GLOW64_SAVE_EEPROM_4K] = {.name = "a 4 kbit EEPROM", .size = 512, .code = 1},
    [GLOW64_SAVE_EEPROM_16K] = {.name = "a 16 kbit EEPROM", .size = 2048, .code = 2},
    [GLOW64_SAVE_SRAM_256K] = {.name = "256 kbit of SRAM", .size = SRAM_BANK_SIZE, .code = 3},
    [GLOW64_SAVE_SRAM_768K] = {.name = "768 kbit of SRAM", .size = 3 * SRAM_BANK_SIZE, .code = 4},
    [GLOW64_SAVE_SRAM_1M] = {.name = "1 Mbit of SRAM", .size = 128 << 10, .code = 6},
    [GLOW64_SAVE_FLASHRAM] = {.name = "a FlashRAM", .size = 128 << 10, .code = 5},
};

static glow64_save_type type_in_header(const rom_image *rom) {
    for (glow64_save_type type = GLOW64_SAVE_EEPROM_4K; type < COUNT_OF(chips); type++)
        if (chips[type].code == rom_wish(rom, ROM_WISH_CARTRIDGE) >> 4) return type;
    return GLOW64_SAVE_NONE;
}

bool glow64_save_insert(save_chip *save, const rom_image *rom, const glow64_peripherals *wanted, glow64_error *error) {
    if (wanted->save_type >= COUNT_OF(chips)) return glow64_fail(error, "there is no save type %u", wanted->save_type);
    save->type = wanted->save_type ? wanted->save_type : type_in_header(rom);
    save->size = chips[save->type].size;
    memset(save->bytes, ERASED, save->size);
    memset(save->flash.page, ERASED, sizeof save->flash.page);

    glow64_save_data data = wanted->save;
    if (!data.bytes) return true;
    if (!save->size)
        return glow64_fail(error, "there is a save, but no chip to hold it: %s",
                           wanted->save_type ? "its type is none" : "the ROM's header asks for none, so give its type");
    // Some emulators write the larger EEPROM's file for both.
    bool is_padded = save->type == GLOW64_SAVE_EEPROM_4K && data.size == chips[GLOW64_SAVE_EEPROM_16K].size;
    if (data.size != save->size && !is_padded)
        return glow64_fail(error, "the save has %zu bytes, but the cartridge has %s, which holds %u", data.size,
                           chips[save->type].name, save->size);
    memcpy(save->bytes, data.bytes, save->size);
    return true;
}

// The place of a byte of SRAM, or -1. A chip ignores the address lines that it has no use for. Flash cartridges differ
// on whether 1 Mbit is in one piece or in four banks, so it answers both ways.
static int32_t sram_index(const save_chip *save, uint32_t offset) {
    uint32_t bank = offset >> SRAM_BANK_BIT, bank_start = bank * SRAM_BANK_SIZE;
    switch (save->type) {
    case GLOW64_SAVE_SRAM_256K: return (int32_t)(offset % SRAM_BANK_SIZE);
    case GLOW64_SAVE_SRAM_768K: return bank_start < save->size ? (int32_t)(bank_start + offset % SRAM_BANK_SIZE) : -1;
    case GLOW64_SAVE_SRAM_1M: return (int32_t)((bank_start + offset) % save->size);
    default: return -1;
    }
}

enum { FLASH_COMMANDS = 0x10000, FLASH_SECTOR_SIZE = 128 * FLASH_PAGE_SIZE };
enum { FLASH_PROGRAMMED = 0x04, FLASH_ERASED = 0x08, FLASH_READY = 0x80 };

// It is a Macronix MX29L1101, which is addressed by the byte.
static uint8_t flash_byte(const save_chip *save, uint32_t start, uint32_t index) {
    static const uint8_t identity[] = {0x11, 0x11, 0x80, 0x01, 0x00, 0xC2, 0x00, 0x1D};
    switch (save->flash.mode) {
    case FLASH_STATUS: return index % 2 ? FLASH_READY | save->flash.status : 0;
    case FLASH_IDENTITY: return identity[index % sizeof identity];
    case FLASH_LOAD_PAGE: return save->flash.page[(start + index) % FLASH_PAGE_SIZE];
    default: return save->bytes[(start + index) % save->size];
    }
}

bool glow64_save_read(const save_chip *save, uint32_t offset, uint8_t *to, uint32_t size) {
    bool is_flash = save->type == GLOW64_SAVE_FLASHRAM;
    if (!is_flash && sram_index(save, offset) < 0) return false;
    for (uint32_t i = 0; i < size; i++)
        to[i] = is_flash ? flash_byte(save, offset, i) : save->bytes[max32(sram_index(save, offset + i), 0)];
    return true;
}

// Programming can only clear bits, and erasing sets them.
static void run_flash_command(save_chip *save, uint32_t command) {
    enum { CHOOSE_CHIP = 0x3C, CHOOSE_SECTOR = 0x4B, ERASE = 0x78, PROGRAM = 0xA5 };
    enum { LOAD_PAGE = 0xB4, STATUS = 0xD2, IDENTITY = 0xE1, READ = 0xF0 };
    uint32_t page = command * FLASH_PAGE_SIZE % save->size;
    switch (command >> 24) {
    case CHOOSE_CHIP:
    case CHOOSE_SECTOR:
        save->flash.erase_size = command >> 24 == CHOOSE_CHIP ? save->size : FLASH_SECTOR_SIZE;
        save->flash.erase_start = page - page % save->flash.erase_size;
        break;
    case ERASE:
        memset(save->bytes + save->flash.erase_start, ERASED, save->flash.erase_size);
        save->flash.erase_size = 0;
        save->flash.status |= FLASH_ERASED;
        save->flash.mode = FLASH_STATUS;
        break;
    case PROGRAM:
        for (size_t i = 0; i < FLASH_PAGE_SIZE; i++) save->bytes[page + i] &= save->flash.page[i];
        memset(save->flash.page, ERASED, FLASH_PAGE_SIZE);
        save->flash.status |= FLASH_PROGRAMMED;
        save->flash.mode = FLASH_STATUS;
        break;
    case LOAD_PAGE: save->flash.mode = FLASH_LOAD_PAGE; break;
    case STATUS: save->flash.mode = FLASH_STATUS; break;
    case IDENTITY: save->flash.mode = FLASH_IDENTITY; break;
    case READ: save->flash.mode = FLASH_READ; break;
    default: break;
    }
}

void glow64_save_write(save_chip *save, uint32_t offset, const uint8_t *from, uint32_t size) {
    if (save->type != GLOW64_SAVE_FLASHRAM) {
        for (uint32_t i = 0; i < size && sram_index(save, offset + i) >= 0; i++)
            save->bytes[sram_index(save, offset + i)] = from[i];
    } else if (offset == FLASH_COMMANDS && size >= 4) {
        run_flash_command(save, load_be32(from));
    } else if (save->flash.mode == FLASH_LOAD_PAGE) {
        for (uint32_t i = 0; i < size; i++) save->flash.page[(offset + i) % FLASH_PAGE_SIZE] = from[i];
    } else if (save->flash.mode == FLASH_STATUS) {
        save->flash.status = 0;
    }
}
