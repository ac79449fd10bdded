// Finds the draws that can be skipped, as a compiler finds dead stores: it goes backwards, and keeps the set of what
// will be overwritten before it is read. That is memory, and the registers that one pixel leaves for the next.
// A skipped job still sets its registers and loads its textures.
#include "rdp/queue/job.h"

enum { MOST_EXTENTS = 64 };

// The parts of rdp_carry.
enum { CARRY_LAST_PIXEL = 1, CARRY_MEMORY = 2, CARRY_READ_AHEAD = 4, CARRY_ALL = 7 };

// Forgetting an extent is safe: it only keeps more jobs.
typedef struct {
    rdp_extent dead[MOST_EXTENTS];
    size_t count;
    unsigned live_carry;
} liveness;

static uint32_t end_of(rdp_extent extent) { return extent.address + extent.size; }

static bool is_dead(const liveness *known, rdp_extent extent) {
    for (const rdp_extent *dead = known->dead; dead < known->dead + known->count; dead++)
        if (dead->address <= extent.address && end_of(extent) <= end_of(*dead)) return true;
    return !extent.size;
}

static void add(liveness *known, uint32_t begin, uint32_t end) {
    if (begin < end && known->count < MOST_EXTENTS) known->dead[known->count++] = (rdp_extent){begin, end - begin};
}

static void note_overwritten(liveness *known, rdp_extent extent) {
    if (!extent.size || end_of(extent) > RDP_ADDRESS_MASK) return;
    for (size_t i = known->count; i-- > 0;) {
        if (known->dead[i].address > end_of(extent) || extent.address > end_of(known->dead[i])) continue;
        extent = rdp_extent_hull(extent, known->dead[i]);
        known->dead[i] = known->dead[--known->count];
    }
    add(known, extent.address, end_of(extent));
}

static void note_read(liveness *known, rdp_extent extent) {
    if (end_of(extent) > RDP_ADDRESS_MASK) known->count = 0;
    for (size_t i = known->count; extent.size && i-- > 0;) {
        const rdp_extent dead = known->dead[i];
        if (!rdp_extents_overlap(dead, extent)) continue;
        known->dead[i] = known->dead[--known->count];
        add(known, dead.address, extent.address);
        add(known, end_of(extent), end_of(dead));
    }
}

static unsigned carry_set_by(const rdp_job *job) {
    const rdp_target *target = &job->target;
    if (!job->has_primitives || target->cycle_type >= CYCLE_COPY) return 0;
    const bool reads = target->reads_color || target->image.size == SIZE_4,
               two_cycles = target->cycle_type == CYCLE_TWO;
    return CARRY_LAST_PIXEL | (reads || two_cycles ? CARRY_MEMORY : 0) | (reads && two_cycles ? CARRY_READ_AHEAD : 0);
}

// Goes back over a job that is drawn.
static void note_job(liveness *known, const rdp_job *job, unsigned wanted_carry) {
    const rdp_target *target = &job->target;
    known->live_carry &= ~wanted_carry;
    // Without image read, 2-cycle mode takes its memory colour from what was read ahead.
    if (wanted_carry & CARRY_MEMORY && !target->reads_color) known->live_carry |= CARRY_READ_AHEAD;
    if (target->takes_carry) known->live_carry = CARRY_ALL;

    note_overwritten(known, job->overwritten);
    // The pixel past the scissor's last is read, but reaches only the carried registers.
    const uint32_t past = wanted_carry || target->takes_carry ? RDP_LARGEST_PIXEL : 0;
    if (target->reads_color) note_read(known, (rdp_extent){job->color.address, job->color.size + past});
    if (target->reads_depth) note_read(known, (rdp_extent){job->depth.address, job->depth.size + past});
}

void glow64_rdp_find_dead_jobs(rdp_job_ring *ring, rdp_mark first, rdp_mark end) {
    liveness known = {.live_carry = CARRY_ALL};
    for (rdp_mark number = end; number-- > first;) {
        rdp_job *job = rdp_job_at(ring, number);
        unsigned wanted_carry = carry_set_by(job) & known.live_carry;
        if (wanted_carry && glow64_rdp_last_row(job) < 0) wanted_carry = 0;
        job->skipped = job->unwatched && !wanted_carry && is_dead(&known, job->color) &&
                       (!job->target.writes_depth || is_dead(&known, job->depth));
        if (!job->skipped) note_job(&known, job, wanted_carry);
        note_read(&known, job->reloaded);
    }
}
