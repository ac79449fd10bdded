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
    REGISTER_RA = 31,
    CYCLE_LIMIT = RCP_FREQUENCY / 5, // libdragon gives up on the RSP after 200 ms
};

typedef struct {
    glow64_kernel_call call;
    surface_t source, target;
} submitted_kernel;
_Static_assert(sizeof(glow64_kernel_call) <= GLOW64_ACTION_SIZE, "the queue holds a kernel's call");

static struct kernels {
    glow64_rsp *rsp;
    const uint32_t *loaded;
    uint64_t cycles;
} kernels;

void glow64_kernel_reset(void) {
    if (kernels.rsp) glow64_rsp_destroy(kernels.rsp);
    kernels = (struct kernels){0};
}

uint64_t glow64_kernel_take_cycles(void) {
    uint64_t cycles = kernels.cycles;
    kernels.cycles = 0;
    return cycles;
}

static void store_instruction(uint32_t address, uint32_t instruction) {
    uint8_t bytes[4];
    store_be32(bytes, instruction);
    glow64_rsp_write_memory(kernels.rsp, GLOW64_RSP_IMEM + address, bytes, sizeof bytes);
}

static void run_kernel(const void *payload) {
    const glow64_kernel_call *call = payload;
    if (!kernels.rsp) {
        kernels.rsp = glow64_rsp_create(&(glow64_rsp_desc){
            .rdram = glow64_host.rdram, .user = glow64_host.playback->user, .dma = glow64_host.playback->rsp_dma});
        if (!kernels.rsp) glow64_host_fail("out of memory");
        store_instruction(RETURN_ADDRESS, BREAK);
    }
    if (kernels.loaded != call->words)
        for (size_t i = 0; i < call->count; i++) store_instruction(CODE_BASE + 4 * i, call->words[i]);
    kernels.loaded = call->words;

    for (unsigned i = 0; i < COUNT_OF(call->args); i++)
        glow64_rsp_set_scalar(kernels.rsp, REGISTER_A0 + i, call->args[i]);
    glow64_rsp_set_scalar(kernels.rsp, REGISTER_S0, DATA_BASE);
    glow64_rsp_set_scalar(kernels.rsp, REGISTER_RA, RETURN_ADDRESS);
    glow64_error error;
    uint64_t before = kernels.cycles;
    if (!glow64_rsp_run_to_break(kernels.rsp, CODE_BASE + call->entry, CYCLE_LIMIT, &kernels.cycles, &error))
        glow64_host_fail("%s", error.message);
    const glow64_playback *playback = glow64_host.playback;
    if (playback->rsp_worked) playback->rsp_worked(playback->user, kernels.cycles - before);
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
    assertf(CODE_BASE + 4 * call->count <= GLOW64_RSP_MEMORY_SIZE, "the kernel does not fit in IMEM");
    glow64_submit_caller();
    SUBMIT(queue_kernel, submitted_kernel, *call, *call->source, *call->target);
}
