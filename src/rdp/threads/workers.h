// A few threads that look for work, and that any one thread can split a task with.
#pragma once

#include <stdbool.h>

typedef struct rdp_workers rdp_workers;

// The `count` threads start when they are first woken. Each calls `find_work` until it has long returned false.
rdp_workers *glow64_rdp_workers_create(unsigned count, bool (*find_work)(void *context), void *context);
void glow64_rdp_workers_destroy(rdp_workers *workers);

// Returns false if there is no thread to wake.
bool glow64_rdp_workers_wake(rdp_workers *workers);

// Calls `part` with each index below `count`, and returns when all are done. One thread at a time may call this.
void glow64_rdp_workers_split(rdp_workers *workers, void (*part)(void *context, unsigned index), void *context,
                              unsigned count);

// Takes a part of another thread's task, and returns whether there was one.
bool glow64_rdp_workers_help(rdp_workers *workers);
