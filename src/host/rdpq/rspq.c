// Blocks, syncpoints and raw commands.
#include "host/context.h"
#include "host/memory/queue.h"
#include "host/rdpq/kernel.h"
#include "host/rdpq/steps.h"
#include "host/system/libc.h"
#include "host/system/screen.h"

#include "base/bits.h"

#include <execinfo.h>

enum { MOST_NESTING = 8 };

// Followed by the payload, padded to a multiple of 8 bytes.
typedef struct {
    glow64_step *step;
    size_t size;
} recorded_step;

struct rspq_block_s {
    uint8_t *steps;
    size_t size, capacity;
    uint32_t busy; // while it is recorded, glow64_busy outside it; then, glow64_busy at its end
    int nesting;
    glow64_mark last_run;
};

static struct rspq {
    rspq_block_t *recording;
    glow64_mark caught_up;
} rspq;

void glow64_rspq_reset(void) { rspq = (struct rspq){0}; }

void rspq_init(void) {}
void rspq_close(void) { rspq_wait(); }
void rspq_flush(void) {}
void rspq_noop(void) {}

// Blocks

bool glow64_host_in_block(void) { return rspq.recording; }

void glow64_submit(glow64_step *step, const void *payload, size_t size) {
    rspq_block_t *block = rspq.recording;
    if (!block) {
        step(payload);
        return;
    }
    recorded_step header = {step, sizeof header + (size + 7) / 8 * 8};
    if (block->size + header.size > block->capacity) {
        block->capacity = 2 * (block->size + header.size);
        block->steps = glow64_realloc(block->steps, block->capacity);
        if (!block->steps) glow64_host_fail("out of memory for a block");
    }
    memcpy(block->steps + block->size, &header, sizeof header);
    if (size) memcpy(block->steps + block->size + sizeof header, payload, size);
    block->size += header.size;
}

void rspq_block_begin(void) {
    assertf(!rspq.recording, "a block was already being created");
    rspq.recording = glow64_calloc(1, sizeof *rspq.recording);
    if (!rspq.recording) glow64_host_fail("out of memory for a block");
    rspq.recording->busy = glow64_busy;
    glow64_busy = UINT32_MAX; // anything may come before it
    glow64_forget_cycle_type();
}

rspq_block_t *rspq_block_end(void) {
    rspq_block_t *block = rspq.recording;
    assertf(block, "a block was not being created");
    rspq.recording = NULL;
    uint32_t outside = block->busy;
    block->busy = glow64_busy;
    glow64_busy = outside;
    glow64_forget_cycle_type();
    return block;
}

static void run_block(const void *payload) {
    rspq_block_t *block = *(rspq_block_t *const *)payload;
    for (size_t at = 0; at < block->size;) {
        const recorded_step *header = (const void *)(block->steps + at);
        header->step(header + 1);
        at += header->size;
    }
    block->last_run = glow64_mirror_next_mark();
}

void rspq_block_run(rspq_block_t *block) {
    assertf(block, "the block is NULL");
    if (rspq.recording) {
        rspq.recording->nesting = max32(rspq.recording->nesting, block->nesting + 1);
        assertf(rspq.recording->nesting < MOST_NESTING, "reached maximum number of nested block runs");
    }
    SUBMIT(run_block, rspq_block_t *, block);
    glow64_busy = block->busy;
    glow64_forget_cycle_type();
}

void rspq_block_free(rspq_block_t *block) {
    assertf(block, "the block is NULL");
    if (block->size) glow64_mirror_race(block->last_run, "freed a block that queued work runs");
    glow64_free(block->steps);
    glow64_free(block);
}

// Source lines

typedef struct {
    void *addresses[GLOW64_MAX_CALLERS];
    int count;
} call_stack;
_Static_assert(sizeof(call_stack) <= GLOW64_ACTION_SIZE, "the queue holds a call stack");

static void report_caller(const void *payload) {
    const call_stack *stack = payload;
    glow64_host.playback->caller(glow64_host.playback->user, (const void *const *)stack->addresses, stack->count);
}

static void queue_caller(const void *payload) { glow64_queue_action(report_caller, payload, sizeof(call_stack)); }

void glow64_submit_caller(void) {
    const glow64_playback *playback = glow64_host.playback;
    if (!playback->caller || (!rspq.recording && glow64_frames_shown() < playback->callers_from_frame)) return;
    call_stack stack = {0};
    stack.count = backtrace(stack.addresses, GLOW64_MAX_CALLERS);
    glow64_submit(queue_caller, &stack, sizeof stack);
}

// Waits

void glow64_rsp_caught_up(void) { rspq.caught_up = glow64_mirror_mark(); }

rspq_syncpoint_t rspq_syncpoint_new(void) {
    assertf(!rspq.recording, "cannot create syncpoint in a block");
    return (rspq_syncpoint_t)rspq.caught_up;
}

void rspq_syncpoint_wait(rspq_syncpoint_t syncpoint) { glow64_queue_wait((glow64_mark)syncpoint); }

bool rspq_syncpoint_check(rspq_syncpoint_t syncpoint) {
    rspq_syncpoint_wait(syncpoint);
    return true;
}

rspq_syncpoint_t rspq_syncpoint_new_cb(void (*callback)(void *), void *argument) {
    assertf(!rspq.recording, "cannot defer in a block");
    rspq_syncpoint_t syncpoint = rspq_syncpoint_new();
    rspq_syncpoint_wait(syncpoint);
    callback(argument);
    return syncpoint;
}

void rspq_call_deferred(void (*callback)(void *), void *argument) { rspq_syncpoint_new_cb(callback, argument); }

void rspq_wait(void) {
    if (glow64_rdpq_ready()) rdpq_fence();
    rspq_syncpoint_wait(rspq_syncpoint_new());
}

// Raw commands

rspq_write_t rspq_write_begin(uint32_t overlay, uint32_t command, int size) {
    assertf(size <= RSPQ_MAX_COMMAND_SIZE, "The maximum command size is %d!", RSPQ_MAX_COMMAND_SIZE);
    return (rspq_write_t){.words = {overlay + (command << 24)}, .size = size};
}

static bool is_rdp_command(unsigned opcode) {
    return opcode == RDP_NO_OP || rdp_is_triangle(opcode) || opcode >= RDP_TEXTURE_RECTANGLE;
}

void rspq_write_end(rspq_write_t *write) {
    uint32_t first = write->words[0];
    if (first < RDPQ_OVL_ID || !is_rdp_command(first >> 24 & 63))
        glow64_host_refuse("rspq_write: command 0x%02X is not one of the RDP's, and the host runs no overlays",
                           first >> 24);
    size_t count = glow64_rdp_command_length((uint64_t)first << 32);
    assertf((size_t)write->size == 2 * count, "this RDP command has %d words, not %d", (int)(2 * count), write->size);
    uint64_t words[RSPQ_MAX_COMMAND_SIZE / 2];
    for (size_t i = 0; i < count; i++) words[i] = (uint64_t)write->words[2 * i] << 32 | write->words[2 * i + 1];
    glow64_submit_caller();
    glow64_submit_command(words, count);
}

void glow64_rspq_write(uint32_t overlay, const uint32_t *command_and_words, size_t size) {
    int count = (int)(size / sizeof *command_and_words) - 1;
    rspq_write_t write = rspq_write_begin(overlay, command_and_words[0], max32(count, 1));
    for (int i = 1; i <= count; i++) rspq_write_arg(&write, command_and_words[i]);
    rspq_write_end(&write);
}
