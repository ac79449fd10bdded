#include "rdp/threads/workers.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

// Waking a thread takes as long as drawing a small frame, so an idle one looks for work this often before it sleeps.
enum { LOOKS_BEFORE_SLEEP = 1000 };

struct rdp_workers {
    void (*job)(void *context, unsigned index);
    void *context;
    atomic_uint unclaimed, unfinished, sleepers;
    atomic_bool quitting;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    unsigned count;
    pthread_t threads[];
};

static bool run_one_job(rdp_workers *workers) {
    unsigned index = workers->unclaimed;
    while (index && !atomic_compare_exchange_weak(&workers->unclaimed, &index, index - 1)) {
    }
    if (!index) return false;
    workers->job(workers->context, index);
    workers->unfinished--;
    return true;
}

static void *work(void *argument) {
    rdp_workers *workers = argument;
    for (unsigned looks = 0; !workers->quitting; looks++) {
        if (run_one_job(workers)) {
            looks = 0;
        } else if (looks < LOOKS_BEFORE_SLEEP) {
            sched_yield();
        } else {
            pthread_mutex_lock(&workers->lock);
            workers->sleepers++;
            while (!workers->unclaimed && !workers->quitting) pthread_cond_wait(&workers->wake, &workers->lock);
            workers->sleepers--;
            pthread_mutex_unlock(&workers->lock);
            looks = 0;
        }
    }
    return NULL;
}

static void wake_all(rdp_workers *workers) {
    pthread_mutex_lock(&workers->lock);
    pthread_cond_broadcast(&workers->wake);
    pthread_mutex_unlock(&workers->lock);
}

rdp_workers *glow64_rdp_workers_create(unsigned count) {
    rdp_workers *workers = calloc(1, sizeof *workers + count * sizeof(pthread_t));
    if (!workers) return NULL;
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->wake, NULL);
    // Signals are the caller's business: new threads inherit a mask that blocks them all.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (workers->count < count && !pthread_create(&workers->threads[workers->count], NULL, work, workers))
        workers->count++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return workers;
}

void glow64_rdp_workers_destroy(rdp_workers *workers) {
    if (!workers) return;
    workers->quitting = true;
    wake_all(workers);
    for (unsigned i = 0; i < workers->count; i++) pthread_join(workers->threads[i], NULL);
    pthread_mutex_destroy(&workers->lock);
    pthread_cond_destroy(&workers->wake);
    free(workers);
}

void glow64_rdp_workers_run(rdp_workers *workers, void (*job)(void *context, unsigned index), void *context,
                            unsigned count) {
    workers->job = job;
    workers->context = context;
    workers->unfinished = count - 1;
    workers->unclaimed = count - 1;
    if (workers->sleepers) wake_all(workers);
    job(context, 0);
    while (workers->unfinished)
        if (!run_one_job(workers)) sched_yield();
}
