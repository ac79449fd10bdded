// A few threads that help the caller through a handful of jobs.
#pragma once

typedef struct rdp_workers rdp_workers;

// Starts up to `count` threads. Fewer, or none, only make the jobs take longer.
rdp_workers *glow64_rdp_workers_create(unsigned count);
void glow64_rdp_workers_destroy(rdp_workers *workers);

// Calls `job` with each index below `count`, and returns when all are done. The caller's thread takes index 0.
void glow64_rdp_workers_run(rdp_workers *workers, void (*job)(void *context, unsigned index), void *context,
                            unsigned count);
