// Makes an RDP, and gives the calls that are one or two of the queue's.
#include "base/processors.h"
#include "rdp/queue/queue.h"

#include <stdlib.h>

glow64_rdp *glow64_rdp_create_with(const glow64_rdp_desc *desc, const rdp_stages *stages, uint32_t work_per_thread) {
    glow64_rdp *rdp = desc && desc->rdram ? calloc(1, sizeof *rdp) : NULL;
    if (!rdp) return NULL;
    rdp->desc = *desc;
    if (!desc->threads) rdp->desc.threads = glow64_processors();
    if (rdp_sees_drawing(&desc->observer)) rdp->desc.threads = 1;
    rdp->observes_late = desc->queue.on_demand || rdp_sees_drawing(&desc->observer);
    rdp->crew = glow64_rdp_crew_create(&rdp->desc, stages, &rdp->ring, work_per_thread);
    if (rdp->crew) return rdp;
    free(rdp);
    return NULL;
}

const rdp_stages *glow64_rdp_stages(unsigned rank) {
#ifdef GLOW64_HAS_AVX512
    const bool has_avx512 =
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq");
    if (has_avx512 && !rank--) return &glow64_stages_avx512;
#endif
#ifdef GLOW64_HAS_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && !rank--) return &glow64_stages_avx2;
#endif
    return rank ? NULL : &glow64_stages_baseline;
}

glow64_rdp *glow64_rdp_create(const glow64_rdp_desc *desc) {
    enum { WORK_PER_THREAD = 12000 }; // with less, handing it over costs more than it saves
    return glow64_rdp_create_with(desc, glow64_rdp_best_stages(), WORK_PER_THREAD);
}

void glow64_rdp_destroy(glow64_rdp *rdp) {
    if (!rdp) return;
    glow64_rdp_crew_destroy(rdp->crew);
    free(rdp);
}

bool glow64_rdp_run(glow64_rdp *rdp, const uint64_t *words, size_t count, glow64_error *error) {
    const bool queued = glow64_rdp_queue(rdp, words, count, error);
    glow64_rdp_finish(rdp);
    return queued;
}

uint64_t glow64_rdp_full_syncs(const glow64_rdp *rdp) { return rdp->full_syncs; }

void glow64_rdp_set_frame(glow64_rdp *rdp, uint32_t frame) {
    if (frame != rdp->frame) glow64_rdp_close_job(rdp);
    rdp->frame = frame;
    glow64_rdp_set_unwatched(rdp, rdp->is_told_unwatched);
}

uint64_t glow64_rdp_end_pass(glow64_rdp *rdp) {
    if (rdp->desc.track_wraps) {
        glow64_rdp_open_job(rdp, JOB_END_PASS)->pass = rdp->passes;
        rdp->pass_ends[rdp->passes % GLOW64_KEPT_PASSES] = glow64_rdp_mark(rdp);
    }
    return rdp->passes++;
}

glow64_wraps glow64_rdp_wraps_of(glow64_rdp *rdp, uint64_t pass) {
    if (pass >= rdp->passes || rdp->passes - pass > GLOW64_KEPT_PASSES) return (glow64_wraps){0};
    glow64_rdp_wait_for_mark(rdp, rdp->pass_ends[pass % GLOW64_KEPT_PASSES]);
    return glow64_rdp_crew_wraps(rdp->crew, pass);
}

glow64_wraps glow64_rdp_take_wraps(glow64_rdp *rdp) { return glow64_rdp_wraps_of(rdp, glow64_rdp_end_pass(rdp)); }
