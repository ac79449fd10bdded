// libdragon's rsp_ucode_t starts with pointers to the start and the end of the code and of the data. The name follows,
// in newer versions after two more pointers.
#include "profile/overlays.h"

#include "base/bits.h"
#include "io/text.h"

#include <ctype.h>

enum { FIRST_NAME_WORD = 4, WORDS = 8, MAX_CODE = 0x2000, MAX_NAME = 64 };
#define CACHED_SEGMENT 0x80000000U

// What the word at `address` points to, which is beyond memory if it is no pointer.
static uint32_t pointer_at(const glow64_rdram *rdram, uint32_t address) {
    const uint8_t *bytes = rdram->bytes + address;
    return ((uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3]) - CACHED_SEGMENT;
}

static const char *identifier_at(const glow64_rdram *rdram, uint32_t address) {
    if (address > rdram->size - MAX_NAME) return NULL;
    const uint8_t *text = rdram->bytes + address;
    size_t length = 0;
    while (length < MAX_NAME - 1 && (isalnum(text[length]) || text[length] == '_')) length++;
    return length > 3 && !text[length] ? (const char *)text : NULL;
}

char *glow64_name_overlay(const glow64_rdram *rdram, uint32_t address) {
    if (!address) return glow64_format("code that the CPU wrote to IMEM");
    for (uint32_t at = 0; at + 4 * WORDS <= rdram->size; at += 4) {
        uint32_t start = pointer_at(rdram, at);
        if (address - start >= MAX_CODE) continue;
        uint32_t end = pointer_at(rdram, at + 4);
        if (end <= address || end - start > MAX_CODE) continue;
        for (uint32_t word = FIRST_NAME_WORD; word < WORDS; word++) {
            const char *name = identifier_at(rdram, pointer_at(rdram, at + 4 * word));
            if (name) return glow64_format("%s", name);
        }
    }
    return glow64_format("microcode at 0x%06x", address);
}
