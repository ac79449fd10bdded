#include "rdp/threads/workers.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

// Waking a thread takes as long as drawing a small frame, so an idle one looks for work this often before it sleeps.
enum { LOOKS_BEFORE_SLEEP = 1000 };

struct rdp_workers {
    bool (*find_work)(void *context);
    void (*part)(void *context, unsigned index);
    void *work_context, *part_context;
    atomic_uint unclaimed, unfinished, sleepers, wakes;
    atomic_bool quitting, is_started;
    pthread_mutex_t lock;
    pthread_cond_t woken;
    unsigned wanted;
    atomic_uint count;
    pthread_t threads[];
};

bool glow64_rdp_workers_help(rdp_workers *workers) {
    unsigned index = workers->unclaimed;
    while (index && !atomic_compare_exchange_weak(&workers->unclaimed, &index, index - 1)) {
    }
    if (!index) return false;
    workers->part(workers->part_context, index);
    workers->unfinished--;
    return true;
}

static void *work(void *argument) {
    rdp_workers *workers = argument;
    for (unsigned looks = 0, wakes; wakes = workers->wakes, !workers->quitting; looks++) {
        if (glow64_rdp_workers_help(workers) || workers->find_work(workers->work_context)) {
            looks = 0;
        } else if (looks < LOOKS_BEFORE_SLEEP) {
            sched_yield();
        } else {
            pthread_mutex_lock(&workers->lock);
            workers->sleepers++;
            while (workers->wakes == wakes) pthread_cond_wait(&workers->woken, &workers->lock);
            workers->sleepers--;
            pthread_mutex_unlock(&workers->lock);
            looks = 0;
        }
    }
    return NULL;
}

static void start_threads(rdp_workers *workers) {
    // Signals are the caller's business: new threads inherit a mask that blocks them all.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (workers->count < workers->wanted && !pthread_create(&workers->threads[workers->count], NULL, work, workers))
        workers->count++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

bool glow64_rdp_workers_wake(rdp_workers *workers) {
    if (!workers->wanted) return false;
    if (!workers->is_started && !atomic_exchange(&workers->is_started, true)) start_threads(workers);
    workers->wakes++;
    if (workers->sleepers) {
        pthread_mutex_lock(&workers->lock);
        pthread_cond_broadcast(&workers->woken);
        pthread_mutex_unlock(&workers->lock);
    }
    return workers->count;
}

rdp_workers *glow64_rdp_workers_create(unsigned count, bool (*find_work)(void *context), void *context) {
    rdp_workers *workers = calloc(1, sizeof *workers + count * sizeof(pthread_t));
    if (!workers) return NULL;
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->woken, NULL);
    workers->wanted = count;
    workers->find_work = find_work;
    workers->work_context = context;
    return workers;
}

void glow64_rdp_workers_destroy(rdp_workers *workers) {
    if (!workers) return;
    workers->quitting = true;
    if (workers->count) glow64_rdp_workers_wake(workers);
    for (unsigned i = 0; i < workers->count; i++) pthread_join(workers->threads[i], NULL);
    pthread_mutex_destroy(&workers->lock);
    pthread_cond_destroy(&workers->woken);
    free(workers);
}

void glow64_rdp_workers_split(rdp_workers *workers, void (*part)(void *context, unsigned index), void *context,
                              unsigned count) {
    workers->part = part;
    workers->part_context = context;
    workers->unfinished = count - 1;
    workers->unclaimed = count - 1;
    glow64_rdp_workers_wake(workers);
    part(context, 0);
    while (workers->unfinished)
        if (!glow64_rdp_workers_help(workers)) sched_yield();
}
