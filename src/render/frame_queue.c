#include "render/frame_queue.h"

#include "io/text.h"
#include "process/child.h"

#include <pthread.h>
#include <stdlib.h>

enum { SLOTS_PER_HELPER = 4 };

typedef struct {
    uint32_t index;
    glow64_image image;
} item;

struct glow64_frame_queue {
    glow64_view view;
    glow64_frame_taker *take;
    void *user;
    pthread_t *helpers;
    unsigned helper_count;
    item own; // the pushing thread's

    pthread_mutex_t lock; // guards the rest
    pthread_cond_t changed;
    item *slots; // a ring; items are swapped in and out, so that their memory is used again
    size_t capacity, first, count;
    bool finishing, failed;
    glow64_error error;
};

static void swap(item *a, item *b) {
    item kept = *a;
    *a = *b;
    *b = kept;
}

// The lock is held on entry and on return, but not meanwhile.
static void take_item(glow64_frame_queue *queue, const item *one) {
    pthread_mutex_unlock(&queue->lock);
    glow64_error error;
    bool taken = queue->take(queue->user, one->index, &one->image, &error);
    pthread_mutex_lock(&queue->lock);
    if (!taken && !queue->failed) queue->failed = true, queue->error = error;
}

static void *help(void *argument) {
    glow64_frame_queue *queue = argument;
    item own = {0};
    pthread_mutex_lock(&queue->lock);
    while (queue->count || !queue->finishing) {
        if (!queue->count) {
            pthread_cond_wait(&queue->changed, &queue->lock);
            continue;
        }
        swap(&own, &queue->slots[queue->first]);
        queue->first = (queue->first + 1) % queue->capacity;
        queue->count--;
        take_item(queue, &own);
        glow64_child_pending(-1);
    }
    pthread_mutex_unlock(&queue->lock);
    glow64_image_free(&own.image);
    return NULL;
}

glow64_frame_queue *glow64_frame_queue_create(unsigned helpers, glow64_view view, glow64_frame_taker *take,
                                              void *user) {
    glow64_frame_queue *queue = glow64_allocated(malloc(sizeof *queue));
    *queue = (glow64_frame_queue){.view = view,
                                  .take = take,
                                  .user = user,
                                  .helpers = glow64_allocated(calloc(helpers + 1, sizeof(pthread_t))),
                                  .lock = PTHREAD_MUTEX_INITIALIZER,
                                  .changed = PTHREAD_COND_INITIALIZER,
                                  .capacity = SLOTS_PER_HELPER * (size_t)helpers};
    queue->slots = glow64_allocated(calloc(queue->capacity + 1, sizeof(item)));
    while (queue->helper_count < helpers && !pthread_create(&queue->helpers[queue->helper_count], NULL, help, queue))
        queue->helper_count++;
    return queue;
}

bool glow64_frame_queue_push(glow64_frame_queue *queue, const glow64_frame *frame) {
    queue->own.index = frame->index;
    glow64_image_from_frame(&queue->own.image, frame, queue->view);
    pthread_mutex_lock(&queue->lock);
    if (!glow64_image_size(&queue->own.image)) {
        queue->failed = !glow64_fail(&queue->error, "frame %u has no picture, as video is not set up", frame->index);
    } else if (queue->helper_count && queue->count < queue->capacity) {
        swap(&queue->own, &queue->slots[(queue->first + queue->count++) % queue->capacity]);
        glow64_child_pending(1);
        pthread_cond_signal(&queue->changed);
    } else {
        take_item(queue, &queue->own);
    }
    bool failed = queue->failed;
    pthread_mutex_unlock(&queue->lock);
    return !failed;
}

bool glow64_frame_queue_finish(glow64_frame_queue *queue, glow64_error *error) {
    pthread_mutex_lock(&queue->lock);
    queue->finishing = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    help(queue);
    for (unsigned i = 0; i < queue->helper_count; i++) pthread_join(queue->helpers[i], NULL);
    bool succeeded = !queue->failed || glow64_fail(error, "%s", queue->error.message);
    for (size_t i = 0; i < queue->capacity; i++) glow64_image_free(&queue->slots[i].image);
    glow64_image_free(&queue->own.image);
    free(queue->slots);
    free(queue->helpers);
    free(queue);
    return succeeded;
}
