// A cartridge's EEPROM, which is read and written in blocks of eight bytes.
#include "base/bits.h"
#include "machine/machine.h"

enum { READ_BLOCK = 0x04, WRITE_BLOCK = 0x05, BLOCK_SIZE = 8, SMALL_EEPROM = 0x0080, LARGE_EEPROM = 0x00C0 };

unsigned glow64_eeprom_answer(machine *m, joybus_message *message) {
    save_chip *save = &m->pi.save;
    uint8_t command = message->sent[0];
    if (save->type != GLOW64_SAVE_EEPROM_4K && save->type != GLOW64_SAVE_EEPROM_16K) return 0;
    if (command == JOYBUS_IDENTIFY || command == JOYBUS_RESET) {
        store_be16(message->reply, save->type == GLOW64_SAVE_EEPROM_4K ? SMALL_EEPROM : LARGE_EEPROM);
        return 3;
    }
    if (message->sent_size < 2) return 0;
    uint8_t *block = save->bytes + message->sent[1] * BLOCK_SIZE % save->size;
    if (command == READ_BLOCK) {
        memcpy(message->reply, block, BLOCK_SIZE);
        return BLOCK_SIZE;
    }
    if (command != WRITE_BLOCK) return 0;
    memcpy(block, message->sent + 2, min32(message->sent_size - 2, BLOCK_SIZE));
    return 1;
}
