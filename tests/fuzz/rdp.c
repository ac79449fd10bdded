// Any words as RDP commands, on both instruction sets and on one and three threads, which must all agree.
#include "rdp/unit.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { MOST_WORDS = 256, RIGS = 2 };

// Starts with an image and a scissor, so that the first primitive found already draws.
static const uint64_t set_up[] = {0x3F10003F00000100, 0x3E00000000008000, 0x2D00000000100080, 0x3D10001F00000000};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static glow64_rdram *memories[RIGS];
    uint64_t words[MOST_WORDS];
    size_t count = size / 8 < MOST_WORDS ? size / 8 : MOST_WORDS;
    for (size_t i = 0; i < count; i++) words[i] = load_be64(data + 8 * i);

    for (int i = 0; i < RIGS; i++) {
        if (!memories[i]) memories[i] = glow64_rdram_create(GLOW64_RDRAM_4MIB);
        const glow64_rdp_desc desc = {.rdram = memories[i], .threads = i ? 3 : 1, .track_wraps = true};
        glow64_rdp *rdp = glow64_rdp_create_with(&desc, i ? glow64_rdp_best_stages() : &glow64_stages_baseline, 2000);
        glow64_rdp_run(rdp, set_up, COUNT_OF(set_up), NULL);
        glow64_rdp_run(rdp, words, count, NULL);
        glow64_rdp_take_wraps(rdp);
        glow64_rdp_destroy(rdp);
    }
    // The hidden bits follow the bytes in memory.
    const size_t length = memories[0]->hidden + memories[0]->size / 2 - memories[0]->bytes;
    if (memcmp(memories[0]->bytes, memories[1]->bytes, length) != 0) abort();
    return 0;
}
