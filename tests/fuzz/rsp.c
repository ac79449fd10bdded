// Any words at all, as microcode. They must not crash the model, and must end alike with and without an observer, which
// turns off the rearranging of ops and the skipping of idle loops.
#include "base/bits.h"

#include <glow64/rsp.h>

#include <stdlib.h>

enum { CYCLE_LIMIT = 3000 };

typedef struct {
    uint64_t cycles, fed;
    uint32_t pc, scalars[32];
    uint8_t memories[2 * GLOW64_RSP_MEMORY_SIZE];
    glow64_rsp_vector_unit unit;
} outcome;

static bool feed_rdp(void *user, const uint64_t *words, size_t count) {
    ((outcome *)user)->fed += count + words[0] + words[count - 1];
    return words[0] & 1;
}

static void step(void *user, const glow64_rsp_step *instruction) {
    (void)user;
    char text[GLOW64_RSP_DISASSEMBLY_SIZE];
    if (instruction->cycle < 64) glow64_rsp_disassemble(instruction->word, instruction->pc, text);
}

// The input fills IMEM, then DMEM, and is also in RDRAM for DMA to fetch. A small RDRAM is quick to clear.
static void run(const uint8_t *data, size_t size, bool observed, outcome *result) {
    uint8_t bytes[2 * GLOW64_RSP_MEMORY_SIZE] = {0}, hidden[sizeof bytes / 2];
    glow64_rdram rdram = {bytes, hidden, sizeof bytes};
    memset(result, 0, sizeof *result);
    glow64_rsp *rsp = glow64_rsp_create(
        &(glow64_rsp_desc){.rdram = &rdram, .user = result, .feed_rdp = feed_rdp, .step = observed ? step : NULL});
    glow64_rdram_write(&rdram, 0, data, size);
    glow64_rsp_write_memory(rsp, GLOW64_RSP_IMEM, bytes, sizeof bytes);
    glow64_error error;
    glow64_rsp_run_to_break(rsp, 0, CYCLE_LIMIT, &result->cycles, &error);

    result->pc = glow64_rsp_pc(rsp);
    for (unsigned i = 0; i < COUNT_OF(result->scalars); i++) result->scalars[i] = glow64_rsp_scalar(rsp, i);
    glow64_rsp_read_memory(rsp, 0, result->memories, sizeof result->memories);
    glow64_rsp_read_vector_unit(rsp, &result->unit);
    glow64_rsp_destroy(rsp);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    outcome fast, observed;
    run(data, size, false, &fast);
    run(data, size, true, &observed);
    if (memcmp(&fast, &observed, offsetof(outcome, unit) + sizeof fast.unit) != 0) abort();
    return 0;
}
