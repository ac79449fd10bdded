#include "base/hidden_bits.h"

#include <stdlib.h>
#include <string.h>

// Room after each array, so that a vector which starts inside memory may end outside it.
enum { SLACK = 256 };

glow64_rdram *glow64_rdram_create(uint32_t size) {
    if (size != GLOW64_RDRAM_4MIB && size != GLOW64_RDRAM_8MIB) return NULL;
    glow64_rdram *rdram = calloc(1, SLACK + size + SLACK + size / 2 + SLACK);
    if (!rdram) return NULL;
    rdram->bytes = (uint8_t *)rdram + SLACK;
    rdram->hidden = rdram->bytes + size + SLACK;
    rdram->size = size;
    return rdram;
}

void glow64_rdram_destroy(glow64_rdram *rdram) { free(rdram); }

static size_t bytes_inside(const glow64_rdram *rdram, uint32_t address, size_t size) {
    if (address >= rdram->size) return 0;
    return size < rdram->size - address ? size : rdram->size - address;
}

void glow64_rdram_read(const glow64_rdram *rdram, uint32_t address, void *to, size_t size) {
    size_t inside = bytes_inside(rdram, address, size);
    if (inside) memcpy(to, rdram->bytes + address, inside);
    if (inside < size) memset((uint8_t *)to + inside, 0, size - inside);
}

void glow64_rdram_write(glow64_rdram *rdram, uint32_t address, const void *from, size_t size) {
    size_t inside = bytes_inside(rdram, address, size);
    if ((address | inside) % 2 || inside < sizeof(eight_words)) {
        if (inside) memcpy(rdram->bytes + address, from, inside);
        glow64_rdram_reset_hidden(rdram, address, inside);
        return;
    }
    // The last vector may overlap the one before it.
    const glow64_rdram to = *rdram;
    const size_t last = inside - sizeof(eight_words);
    for (size_t at = 0; at < last; at += sizeof(eight_words))
        write_eight_words(to, address + at, load_eight_words((const uint8_t *)from + at));
    write_eight_words(to, address + last, load_eight_words((const uint8_t *)from + last));
}

void glow64_rdram_reset_hidden(glow64_rdram *rdram, uint32_t address, size_t size) {
    size_t inside = bytes_inside(rdram, address, size);
    if (!inside) return;
    const uint8_t *restrict bytes = rdram->bytes;
    uint8_t *restrict hidden = rdram->hidden;
    for (size_t word = address / 2; word < (address + inside + 1) / 2; word++)
        hidden[word] = bytes[2 * word + 1] & 1 ? 3 : 0;
}
