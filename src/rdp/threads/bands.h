// Shares jobs among threads, in such a way that the pixels cannot tell. Each thread runs all of their commands on a
// unit of its own, with its own registers and TMEM, and draws only its band of rows.
#pragma once

#include "rdp/queue/job.h"
#include "rdp/threads/workers.h"
#include "rdp/unit.h"

enum { RDP_MAX_THREADS = 16, MOST_SHARED_JOBS = 64 };

typedef struct {
    const rdp_stages *stages;
    uint32_t work_per_thread;
    rdp_workers *workers;
    rdp_unit *units[RDP_MAX_THREADS]; // the first has the RDP's state between jobs

    // The jobs that are being shared.
    const rdp_job *jobs[MOST_SHARED_JOBS];
    int32_t last_rows[MOST_SHARED_JOBS];
    size_t job_count;
    int64_t work;
    int32_t work_steps[RDP_MAX_ROWS + 1]; // a row's work, less that of the row before
} rdp_bands;

// Free it with free().
rdp_unit *glow64_rdp_unit_create(const rdp_stages *stages);

void glow64_rdp_run_job(const rdp_bands *bands, rdp_unit *unit, const rdp_job *job);

typedef struct {
    rdp_mark end; // of the jobs that were looked at, which are at least one
    bool drawn;   // or else they are better run by one thread, which is left to the caller
} rdp_share;

rdp_share glow64_rdp_share_jobs(rdp_bands *bands, rdp_job_ring *ring, rdp_mark first, rdp_mark end, unsigned threads);
