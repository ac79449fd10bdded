#include "host/memory/queue.h"

#include "host/context.h"

#include "io/text.h"

#include <glow64/rdp_queue.h>

#include <stdlib.h>
#include <string.h>

// A program that never waits still runs in bounded memory.
enum { MOST_ACTIONS = 1 << 12 };

typedef struct {
    uint64_t mark; // in the RDP's queue
    void (*run)(const void *payload);
    _Alignas(8) uint8_t payload[GLOW64_ACTION_SIZE];
} queued_action;

static struct queue {
    bool has_work;
    queued_action *actions;
    size_t action_count;
} queue;

void glow64_queue_reset(void) {
    free(queue.actions);
    queue = (struct queue){0};
}

void glow64_queue_words(const uint64_t *words, size_t count) {
    glow64_error error;
    bool queued;
    AS_PLAYBACK(queued = glow64_rdp_queue(glow64_host.rdp, words, count, &error));
    if (!queued) glow64_host_fail("%s", error.message);
    queue.has_work = true;
    if (glow64_rdp_is_full(glow64_host.rdp)) glow64_queue_run();
}

void glow64_queue_action(void (*action)(const void *payload), const void *payload, size_t size) {
    queue.actions = glow64_grow(queue.actions, queue.action_count, sizeof *queue.actions);
    queued_action *queued = &queue.actions[queue.action_count++];
    queued->mark = glow64_rdp_mark(glow64_host.rdp);
    queued->run = action;
    memcpy(queued->payload, payload, size);
    queue.has_work = true;
    if (queue.action_count == MOST_ACTIONS) glow64_queue_run();
}

static void run_in_order(void) {
    for (size_t i = 0; i < queue.action_count; i++) {
        glow64_rdp_wait_for_mark(glow64_host.rdp, queue.actions[i].mark);
        queue.actions[i].run(queue.actions[i].payload);
    }
    glow64_rdp_finish(glow64_host.rdp);
}

void glow64_queue_run(void) {
    if (!queue.has_work) return;
    glow64_mirror_before_run();
    AS_PLAYBACK(run_in_order());
    queue.has_work = false;
    queue.action_count = 0;
    glow64_mirror_after_run();
}

void glow64_queue_wait(glow64_mark mark) {
    glow64_mirror_check(mark);
    glow64_queue_run();
    glow64_mirror_finished(mark);
}
