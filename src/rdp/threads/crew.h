// Carries out released jobs, in order. Whichever thread is free takes the next ones: a worker while the caller runs
// ahead, or the caller while it waits. If others are free too, it shares the jobs with them by bands of rows.
#pragma once

#include "rdp/queue/job.h"
#include "rdp/unit.h"

typedef struct rdp_crew rdp_crew;

rdp_crew *glow64_rdp_crew_create(const glow64_rdp_desc *desc, const rdp_stages *stages, rdp_job_ring *ring,
                                 uint32_t work_per_thread);
void glow64_rdp_crew_destroy(rdp_crew *crew);

// The jobs before `mark` may be carried out, and must not change any more.
void glow64_rdp_crew_release(rdp_crew *crew, rdp_mark mark);
// Sets a worker to the released jobs. Without workers, it does them now.
void glow64_rdp_crew_start(rdp_crew *crew);
void glow64_rdp_crew_wait(rdp_crew *crew, rdp_mark mark);
rdp_mark glow64_rdp_crew_done(const rdp_crew *crew);

// Runs one command of a job that is not released. All released jobs must be done.
void glow64_rdp_crew_step(rdp_crew *crew, const rdp_job *job, const glow64_rdp_command *command);

// The result of a JOB_END_PASS that is done.
glow64_wraps glow64_rdp_crew_wraps(const rdp_crew *crew, uint64_t pass);
