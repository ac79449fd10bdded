#include "host/memory/queue.h"

#include "host/context.h"

#include "io/text.h"
#include "rdp/commands/commands.h"

#include <stdlib.h>
#include <string.h>

// A program that never waits still runs in bounded memory.
enum { CAPACITY = 1 << 17, MOST_ACTIONS = 1 << 12 };

typedef struct {
    size_t position; // in the words
    void (*run)(const void *payload);
    _Alignas(8) uint8_t payload[GLOW64_ACTION_SIZE];
} queued_action;

static struct queue {
    uint64_t *words;
    size_t word_count;
    queued_action *actions;
    size_t action_count;
} queue;

void glow64_queue_reset(void) {
    free(queue.words);
    free(queue.actions);
    queue = (struct queue){0};
}

void glow64_queue_words(const uint64_t *words, size_t count) {
    if (!queue.words) queue.words = glow64_allocated(malloc(CAPACITY * sizeof *words));
    memcpy(queue.words + queue.word_count, words, count * sizeof *words);
    queue.word_count += count;
    if (queue.word_count > CAPACITY - RDP_LONGEST_COMMAND) glow64_queue_run();
}

void glow64_queue_action(void (*action)(const void *payload), const void *payload, size_t size) {
    queue.actions = glow64_grow(queue.actions, queue.action_count, sizeof *queue.actions);
    queued_action *queued = &queue.actions[queue.action_count++];
    queued->position = queue.word_count;
    queued->run = action;
    memcpy(queued->payload, payload, size);
    if (queue.action_count == MOST_ACTIONS) glow64_queue_run();
}

static void run_words(size_t from, size_t to) {
    glow64_error error;
    if (from < to && !glow64_rdp_run(glow64_host.rdp, queue.words + from, to - from, &error))
        glow64_host_fail("%s", error.message);
}

static void run_in_order(void) {
    size_t position = 0;
    for (size_t i = 0; i < queue.action_count; i++) {
        run_words(position, queue.actions[i].position);
        position = queue.actions[i].position;
        queue.actions[i].run(queue.actions[i].payload);
    }
    run_words(position, queue.word_count);
}

void glow64_queue_run(void) {
    if (!queue.word_count && !queue.action_count) return;
    glow64_mirror_before_run();
    AS_PLAYBACK(run_in_order());
    queue.word_count = queue.action_count = 0;
    glow64_mirror_after_run();
}

void glow64_queue_wait(glow64_mark mark) {
    glow64_mirror_check(mark);
    glow64_queue_run();
    glow64_mirror_finished(mark);
}
