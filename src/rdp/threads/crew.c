#include "rdp/threads/crew.h"

#include "rdp/threads/bands.h"

#include <glow64/rdp_queue.h>

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

struct rdp_crew {
    rdp_job_ring *ring;
    unsigned threads;
    rdp_bands bands;
    glow64_wraps passes[GLOW64_KEPT_PASSES];

    _Atomic rdp_mark released, done;
    atomic_bool has_leader, caller_waits; // the leader is the thread that has taken the next jobs
    // The caller last waited for all that it had queued, so it will probably soon be free for a band of the next jobs.
    atomic_bool caller_follows;
};

static void fill(glow64_rdram *rdram, rdp_extent extent, uint64_t word) {
    uint64_t words[256];
    for (size_t i = 0; i < COUNT_OF(words); i++) words[i] = word;
    for (uint32_t done = 0; done < extent.size; done += sizeof words)
        glow64_rdram_write(rdram, extent.address + done, words, min32(extent.size - done, sizeof words));
}

static void run_alone(rdp_crew *crew, const rdp_job *job) {
    rdp_unit *unit = crew->bands.units[0];
    switch (job->kind) {
    case JOB_COMMANDS: glow64_rdp_run_job(&crew->bands, unit, job); break;
    case JOB_WRITE:
        if (!job->skipped) glow64_rdram_write(unit->rdram, job->color.address, job->words, job->color.size);
        break;
    case JOB_FILL:
        if (!job->skipped) fill(unit->rdram, job->color, *job->words);
        break;
    case JOB_END_PASS: crew->passes[job->pass % GLOW64_KEPT_PASSES] = glow64_rdp_collect_wraps(unit->wraps); break;
    }
}

// Returns whether there was a job to take.
static bool lead(void *context) {
    rdp_crew *crew = context;
    if (crew->done == crew->released || crew->has_leader || atomic_exchange(&crew->has_leader, true)) return false;
    const rdp_mark first = crew->done, end = crew->released;
    if (first < end) {
        const unsigned free_threads = crew->threads - !(crew->caller_waits || crew->caller_follows);
        const rdp_share share = glow64_rdp_share_jobs(&crew->bands, crew->ring, first, end, free_threads);
        for (rdp_mark number = first; !share.drawn && number < share.end; number++)
            run_alone(crew, rdp_job_at(crew->ring, number));
        crew->done = share.end;
    }
    crew->has_leader = false;
    return true;
}

rdp_crew *glow64_rdp_crew_create(const glow64_rdp_desc *desc, const rdp_stages *stages, rdp_job_ring *ring,
                                 uint32_t work_per_thread) {
    rdp_crew *crew = calloc(1, sizeof *crew);
    if (!crew) return NULL;
    crew->ring = ring;
    crew->threads = desc->threads < RDP_MAX_THREADS ? desc->threads : RDP_MAX_THREADS;
    crew->bands.stages = stages;
    crew->bands.work_per_thread = work_per_thread;
    crew->bands.workers = glow64_rdp_workers_create(crew->threads - 1, lead, crew);
    rdp_unit *unit = crew->bands.units[0] = glow64_rdp_unit_create(stages);
    if (unit && desc->track_wraps) unit->wraps = calloc(1, sizeof *unit->wraps);
    if (!crew->bands.workers || !unit || (desc->track_wraps && !unit->wraps)) {
        glow64_rdp_crew_destroy(crew);
        return NULL;
    }
    unit->rdram = desc->rdram;
    unit->observer = desc->observer;
    return crew;
}

void glow64_rdp_crew_destroy(rdp_crew *crew) {
    glow64_rdp_workers_destroy(crew->bands.workers);
    if (crew->bands.units[0]) free(crew->bands.units[0]->wraps);
    for (unsigned i = 0; i < RDP_MAX_THREADS; i++) free(crew->bands.units[i]);
    free(crew);
}

void glow64_rdp_crew_release(rdp_crew *crew, rdp_mark mark) { crew->released = mark; }

void glow64_rdp_crew_start(rdp_crew *crew) {
    // The end of a pass is not worth waking a thread for, and is all that a program without the RDP ever queues.
    const rdp_mark last = crew->released - 1;
    if (crew->done == last && rdp_job_at(crew->ring, last)->kind == JOB_END_PASS && lead(crew)) return;
    if (!glow64_rdp_workers_wake(crew->bands.workers)) glow64_rdp_crew_wait(crew, crew->released);
}

void glow64_rdp_crew_wait(rdp_crew *crew, rdp_mark mark) {
    crew->caller_waits = true;
    crew->caller_follows = mark == crew->released;
    while (crew->done < mark)
        if (!glow64_rdp_workers_help(crew->bands.workers) && !lead(crew)) sched_yield();
    crew->caller_waits = false;
    if (crew->done < crew->released) glow64_rdp_workers_wake(crew->bands.workers);
}

rdp_mark glow64_rdp_crew_done(const rdp_crew *crew) { return crew->done; }

void glow64_rdp_crew_step(rdp_crew *crew, const rdp_job *job, const glow64_rdp_command *command) {
    rdp_unit *unit = crew->bands.units[0];
    unit->frame = job->frame;
    crew->bands.stages->execute(unit, command->words, command->count, job->words + job->count);
}

glow64_wraps glow64_rdp_crew_wraps(const rdp_crew *crew, uint64_t pass) {
    return crew->passes[pass % GLOW64_KEPT_PASSES];
}
