#include "host/rdpq/kernel.h"

#include "host/context.h"
#include "host/memory/queue.h"
#include "host/rdpq/steps.h"

#include "base/bits.h"

#include <glow64/rsp.h>

enum {
    RETURN_ADDRESS = 0, // holds a `break`
    CODE_BASE = 8,
    DATA_BASE = GLOW64_RSP_MEMORY_SIZE - 3456,
    BREAK = 0x0000000D,
    REGISTER_A0 = 4,
    REGISTER_S0 = 16,
    REGISTER_S3 = 19,
    REGISTER_S4 = 20,
    REGISTER_RA = 31,
    MOST_MICROCODES = 2,
    CYCLE_LIMIT = RCP_FREQUENCY / 5, // libdragon gives up on the RSP after 200 ms
};

typedef struct {
    glow64_kernel_call call;
    surface_t source, target;
} submitted_kernel;
_Static_assert(sizeof(glow64_kernel_call) <= GLOW64_ACTION_SIZE, "the queue holds a kernel's call");

// Each microcode has an RSP of its own, which so keeps the code decoded.
static struct kernels {
    struct {
        const glow64_microcode *microcode;
        glow64_rsp *rsp;
    } loaded[MOST_MICROCODES];
    uint64_t cycles;
} kernels;

void glow64_kernel_reset(void) {
    for (int i = 0; i < MOST_MICROCODES && kernels.loaded[i].rsp; i++) glow64_rsp_destroy(kernels.loaded[i].rsp);
    kernels = (struct kernels){0};
}

uint64_t glow64_kernel_take_cycles(void) {
    uint64_t cycles = kernels.cycles;
    kernels.cycles = 0;
    return cycles;
}

static void store_words(glow64_rsp *rsp, uint32_t address, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint8_t bytes[4];
        store_be32(bytes, words[i]);
        glow64_rsp_write_memory(rsp, address + 4 * i, bytes, sizeof bytes);
    }
}

static glow64_rsp *rsp_for(const glow64_microcode *microcode) {
    int index = 0;
    for (; index < MOST_MICROCODES && kernels.loaded[index].rsp; index++)
        if (kernels.loaded[index].microcode == microcode) return kernels.loaded[index].rsp;
    assertf(index < MOST_MICROCODES && CODE_BASE + 4 * microcode->code_words <= GLOW64_RSP_MEMORY_SIZE,
            "the microcode does not fit");
    glow64_rsp *rsp = glow64_rsp_create(&(glow64_rsp_desc){
        .rdram = glow64_host.rdram, .user = glow64_host.playback->user, .dma = glow64_host.playback->rsp_dma});
    if (!rsp) glow64_host_fail("out of memory");
    store_words(rsp, GLOW64_RSP_IMEM + RETURN_ADDRESS, &(uint32_t){BREAK}, 1);
    store_words(rsp, GLOW64_RSP_IMEM + CODE_BASE, microcode->code, microcode->code_words);
    store_words(rsp, DATA_BASE, microcode->constants, microcode->constant_words);
    kernels.loaded[index].microcode = microcode;
    return kernels.loaded[index].rsp = rsp;
}

// Returns its cycles.
static uint64_t run(const glow64_kernel_call *call) {
    glow64_rsp *rsp = rsp_for(call->microcode);
    for (unsigned i = 0; i < COUNT_OF(call->args); i++) glow64_rsp_set_scalar(rsp, REGISTER_A0 + i, call->args[i]);
    glow64_rsp_set_scalar(rsp, REGISTER_S0, DATA_BASE);
    glow64_rsp_set_scalar(rsp, REGISTER_RA, RETURN_ADDRESS);
    glow64_error error;
    uint64_t cycles = 0;
    if (!glow64_rsp_run_to_break(rsp, CODE_BASE + call->entry, CYCLE_LIMIT, &cycles, &error))
        glow64_host_fail("%s", error.message);
    return cycles;
}

static void run_kernel(const void *payload) {
    uint64_t cycles = run(payload);
    kernels.cycles += cycles;
    const glow64_playback *playback = glow64_host.playback;
    if (playback->rsp_worked) playback->rsp_worked(playback->user, cycles);
}

static void queue_kernel(const void *payload) {
    const submitted_kernel *kernel = payload;
    glow64_kernel_call call = kernel->call;
    glow64_area source = glow64_surface_area(&kernel->source), target = glow64_surface_area(&kernel->target);
    glow64_mirror_place(&source, false); // placing one can move the other
    glow64_mirror_place(&target, true);
    call.args[0] += glow64_mirror_place(&source, false);
    call.args[1] += glow64_mirror_place(&target, true);
    glow64_mirror_use(&source, source, false);
    glow64_mirror_use(&target, target, true);
    glow64_queue_action(run_kernel, &call, sizeof call);
    glow64_rsp_caught_up();
}

void glow64_host_queue_kernel(const glow64_kernel_call *call) {
    glow64_submit_caller();
    SUBMIT(queue_kernel, submitted_kernel, *call, *call->source, *call->target);
}

void glow64_host_send(const uint64_t *words, size_t count) {
    glow64_submit_caller();
    for (size_t at = 0, length; at < count; at += length) {
        length = glow64_rdp_command_length(words[at]);
        glow64_submit_command(words + at, length);
    }
}

void glow64_host_draw_by_kernel(const glow64_kernel_call *call, uint32_t offset, const uint64_t *input, size_t count) {
    glow64_rsp *rsp = rsp_for(call->microcode);
    uint8_t bytes[GLOW64_RSP_MEMORY_SIZE];
    for (size_t i = 0; i < count; i++) store_be64(bytes + 8 * i, input[i]);
    glow64_rsp_write_memory(rsp, DATA_BASE + offset, bytes, 8 * count);
    run(call);
    uint32_t start = glow64_rsp_scalar(rsp, REGISTER_S4), size = glow64_rsp_scalar(rsp, REGISTER_S3) - start;
    glow64_rsp_read_memory(rsp, start, bytes, size);
    uint64_t commands[GLOW64_RSP_MEMORY_SIZE / 8];
    for (size_t i = 0; i < size / 8; i++) commands[i] = load_be64(bytes + 8 * i);
    glow64_host_send(commands, size / 8);
}
