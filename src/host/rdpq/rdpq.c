// Set-up, syncs, and the RDP's own commands.
#include "host/context.h"
#include "host/memory/queue.h"
#include "host/memory/sharing.h"
#include "host/rdpq/kernel.h"
#include "host/rdpq/steps.h"
#include "host/system/libc.h"
#include "host/system/screen.h"

#include "base/bits.h"
#include "io/text.h"

#include <display.h>
#include <rdpq_attach.h>

#include <stdlib.h>

static struct rdpq {
    bool ready;
    uint32_t config;
} rdpq;

uint32_t glow64_busy;

void glow64_rdpq_reset(void) {
    rdpq = (struct rdpq){0};
    glow64_busy = 0;
}

void rdpq_init(void) {
    if (!glow64_host.desc) glow64_host_fail("rdpq_init was called");
    if (rdpq.ready) return;
    rdpq = (struct rdpq){.ready = true, .config = RDPQ_CFG_DEFAULT};
    glow64_busy = 0;
    rdpq_set_color_image(NULL);
    rdpq_set_z_image(NULL);
    rdpq_set_combiner_raw(0);
    rdpq_set_other_modes_raw(0);
}

void rdpq_close(void) {
    assertf(!rdpq_is_attached(), "rdpq_close called but attach stack is not empty");
    rspq_wait();
    rdpq.ready = false;
}

static void require_rdpq(void) { assertf(rdpq.ready, "rdpq not initialized: please call rdpq_init()"); }

bool glow64_rdpq_ready(void) { return rdpq.ready; }
bool glow64_rdpq_configured(uint32_t bit) { return rdpq.config & bit; }

uint32_t rdpq_config_set(uint32_t config) {
    uint32_t before = rdpq.config;
    rdpq.config = config;
    return before;
}
uint32_t rdpq_config_enable(uint32_t bits) { return rdpq_config_set(rdpq.config | bits); }
uint32_t rdpq_config_disable(uint32_t bits) { return rdpq_config_set(rdpq.config & ~bits); }

// Commands

void glow64_run_command(const uint64_t *words, size_t count) {
    switch ((unsigned)rdp_opcode_of(words[0])) {
    case RDP_TRIANGLE ... RDP_TRIANGLE | TRIANGLE_SHADE | TRIANGLE_TEXTURE | TRIANGLE_DEPTH: {
        // The number of mipmap levels is part of the mode for libdragon, and of each triangle for the RDP.
        uint64_t triangle[RDP_LONGEST_COMMAND];
        memcpy(triangle, words, count * sizeof *words);
        triangle[0] |= glow64_field(glow64_other_modes() >> SOMX_NUMLODS_SHIFT, 51, 3);
        glow64_stream_command(triangle, count);
        break;
    }
    case RDP_SET_OTHER_MODES: glow64_run_other_modes(glow64_field(words[0], 0, 56)); break;
    case RDP_SET_PRIM_COLOR: glow64_run_prim_color(words[0]); break;
    case RDP_SET_TEXTURE_IMAGE ... RDP_SET_COLOR_IMAGE: glow64_run_raw_image(words[0]); break;
    default: glow64_stream_command(words, count);
    }
}

static void run_command(const void *payload) {
    const uint64_t *words = payload;
    glow64_run_command(words, glow64_rdp_command_length(words[0]));
}

void glow64_submit_command(const uint64_t *words, size_t count) {
    glow64_will_change(0);
    glow64_submit(run_command, words, count * sizeof *words);
}

void glow64_submit_word(unsigned opcode, uint64_t fields, uint32_t changes) {
    glow64_will_change(changes);
    glow64_submit_caller();
    SUBMIT(run_command, uint64_t, glow64_command(opcode, fields));
}

// These go to the RDP as they are: libdragon's own idea of the mode and the colours does not change.
void rdpq_exec(void *buffer, int size) {
    assertf((uintptr_t)buffer % 8 == 0, "RDP buffer must be aligned to 8 bytes: %p", buffer);
    assertf(size % 8 == 0, "RDP buffer size not multiple of 8 bytes: %d", size);
    assertf(!glow64_host_in_block(), "cannot call rdpq_exec() inside a block");
    glow64_will_change(0);
    glow64_submit_caller();
    uint64_t *words = glow64_program_owns(glow64_allocated(malloc(size + 8)));
    glow64_copy_as_numbers(words, buffer, size, 8);
    for (int at = 0, count; at < size / 8; at += count) {
        count = (int)glow64_rdp_command_length(words[at]);
        assertf(at + count <= size / 8, "the buffer ends inside a command");
        if (rdp_opcode_of(words[at]) >= RDP_SET_TEXTURE_IMAGE)
            glow64_run_raw_image(words[at]);
        else
            glow64_stream_command(words + at, count);
    }
    glow64_free(words);
}

// Syncs

void __rdpq_autosync_use(uint32_t resources) { glow64_busy |= resources; } // NOLINT(bugprone-reserved-identifier)

static void submit_sync(unsigned opcode, uint32_t resources) {
    require_rdpq();
    SUBMIT(run_command, uint64_t, glow64_command(opcode, 0));
    glow64_busy &= ~resources;
}

void rdpq_sync_pipe(void) { submit_sync(RDP_SYNC_PIPE, AUTOSYNC_PIPE); }
void rdpq_sync_tile(void) { submit_sync(RDP_SYNC_TILE, AUTOSYNC_TILES); }
void rdpq_sync_load(void) { submit_sync(RDP_SYNC_LOAD, AUTOSYNC_TMEMS); }

void glow64_will_change(uint32_t resources) {
    require_rdpq();
    resources &= glow64_busy;
    if (resources & AUTOSYNC_TILES && rdpq.config & RDPQ_CFG_AUTOSYNCTILE) rdpq_sync_tile();
    if (resources & AUTOSYNC_TMEMS && rdpq.config & RDPQ_CFG_AUTOSYNCLOAD) rdpq_sync_load();
    if (resources & AUTOSYNC_PIPE && rdpq.config & RDPQ_CFG_AUTOSYNCPIPE) rdpq_sync_pipe();
}

typedef struct {
    void (*function)(void *);
    void *argument;
} deferred_call;

// The host calls back at once, since a program may do nothing but watch a flag until then.
static void call_when_drawn(const void *payload) {
    const deferred_call *call = payload;
    if (call->function == (void (*)(void *))display_show) {
        glow64_show_when_drawn(call->argument);
    } else {
        glow64_queue_wait(glow64_mirror_mark());
        call->function(call->argument);
    }
}

void rdpq_sync_full(void (*callback)(void *), void *argument) {
    submit_sync(RDP_SYNC_FULL, UINT32_MAX);
    if (callback) SUBMIT(call_when_drawn, deferred_call, callback, argument);
}

void rdpq_call_deferred(void (*callback)(void *), void *argument) {
    assertf(!glow64_host_in_block(), "cannot defer in a block");
    SUBMIT(call_when_drawn, deferred_call, callback, argument);
}

static void catch_up(const void *payload) {
    (void)payload;
    glow64_rsp_caught_up();
}

void rdpq_fence(void) {
    rdpq_sync_full(NULL, NULL);
    glow64_submit(catch_up, NULL, 0);
}
