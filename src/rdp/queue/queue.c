// Opens, closes and releases jobs, and waits for them.
#include "rdp/queue/queue.h"

// Held jobs may have this much. The rest of the room is for those that are being drawn.
enum { MOST_HELD_WORDS = CHUNKS / 5 * 4 * (CHUNK_WORDS - JOB_MOST_WORDS), MOST_HELD_JOBS = JOB_CAPACITY / 4 * 3 };
// A framebuffer is cleared again within a few frames, or else seldom. So jobs are not held for much longer, but left to
// the other threads. With one thread it is the same, as which wraps are counted must not depend on how many there are.
enum { FRAMES_TO_CLEAR = 4, MOST_HELD_FRAMES = 16 };

// Shows a job's commands to the observer, and draws each in turn if it wants to see the pixels too.
static void observe_job(glow64_rdp *rdp, rdp_job *job) {
    const glow64_rdp_observer *observer = &rdp->desc.observer;
    const bool in_step = rdp_sees_drawing(observer);
    FOR_COMMANDS(words, job->words, job->count) {
        const glow64_rdp_command command = rdp_read_command(&rdp->observed_state, words);
        rdp_observe(observer, &command);
        if (in_step) glow64_rdp_crew_step(rdp->crew, job, &command);
    }
    if (in_step) job->count = 0;
}

static void release(glow64_rdp *rdp, rdp_mark mark) {
    bool any_unwatched = false;
    for (rdp_mark number = rdp->released; number < mark; number++)
        any_unwatched |= rdp_job_at(&rdp->ring, number)->unwatched;
    if (any_unwatched) glow64_rdp_find_dead_jobs(&rdp->ring, rdp->released, rdp->closed);
    while (rdp->released < mark) {
        rdp_job *job = rdp_job_at(&rdp->ring, rdp->released);
        if (rdp->observes_late && job->kind == JOB_COMMANDS) observe_job(rdp, job);
        glow64_rdp_crew_release(rdp->crew, ++rdp->released);
        if (rdp_sees_drawing(&rdp->desc.observer)) glow64_rdp_crew_wait(rdp->crew, rdp->released);
    }
}

static void end_job(glow64_rdp *rdp) {
    if (!rdp->open) return;
    rdp->position += rdp->open->count;
    rdp->chunk_used += rdp->open->count;
    rdp->chunk_ends[rdp->chunk] = ++rdp->closed;
    rdp->open = NULL;
}

void glow64_rdp_wait_for_mark(glow64_rdp *rdp, uint64_t mark) {
    if (mark > rdp->closed) end_job(rdp);
    if (mark > rdp->closed) mark = rdp->closed;
    if (mark <= rdp->claims.reached) return;
    // When the caller looks at pictures again, nothing is gained by holding jobs back.
    release(rdp, rdp->unwatched || rdp->desc.queue.on_demand ? mark : rdp->closed);
    glow64_rdp_crew_wait(rdp->crew, mark);
    glow64_rdp_end_claims(&rdp->claims, mark);
}

// Whether the held jobs take more than one part in `parts` of their room.
static bool holds_more_than(const glow64_rdp *rdp, unsigned parts) {
    const rdp_job *oldest = &rdp->ring.jobs[rdp->released % JOB_CAPACITY];
    return rdp->released < rdp->closed && (rdp->closed - rdp->released > MOST_HELD_JOBS / parts ||
                                           rdp->position - oldest->position > MOST_HELD_WORDS / parts);
}

static bool has_held_too_long(glow64_rdp *rdp) {
    return !rdp->desc.queue.on_demand && rdp->frame - rdp_job_at(&rdp->ring, rdp->released)->frame > MOST_HELD_FRAMES;
}

void glow64_rdp_close_job(glow64_rdp *rdp) {
    if (!rdp->open) return;
    const bool holds = rdp->unwatched || rdp->desc.queue.on_demand || rdp->released < rdp->closed;
    end_job(rdp);
    if (!holds)
        release(rdp, rdp->closed);
    else if (holds_more_than(rdp, 1) || has_held_too_long(rdp))
        release(rdp, (rdp->released + rdp->closed + 1) / 2);
    else
        return;
    glow64_rdp_crew_start(rdp->crew);
}

bool glow64_rdp_is_full(const glow64_rdp *rdp) { return holds_more_than(rdp, 2); }

static bool take_free_chunk(glow64_rdp *rdp, rdp_mark done) {
    for (rdp->chunk = rdp->chunk_used = 0; rdp->chunk < CHUNKS; rdp->chunk++)
        if (rdp->chunk_ends[rdp->chunk] <= done) return true;
    return false;
}

static void make_room(glow64_rdp *rdp) {
    rdp_mark done = glow64_rdp_crew_done(rdp->crew);
    const bool wants_chunk = done == rdp->closed || rdp->chunk_used > CHUNK_WORDS - JOB_MOST_WORDS;
    while (rdp->closed - done >= JOB_CAPACITY || (wants_chunk && !take_free_chunk(rdp, done))) {
        release(rdp, ++done);
        glow64_rdp_crew_wait(rdp->crew, done);
    }
}

rdp_job *glow64_rdp_open_job(glow64_rdp *rdp, rdp_job_kind kind) {
    glow64_rdp_close_job(rdp);
    make_room(rdp);
    rdp->open = rdp_job_at(&rdp->ring, rdp->closed);
    *rdp->open = (rdp_job){.kind = kind,
                           .words = &rdp->words[rdp->chunk * CHUNK_WORDS + rdp->chunk_used],
                           .position = rdp->position,
                           .frame = rdp->frame,
                           .unwatched = rdp->unwatched && kind != JOB_END_PASS};
    rdp->open_rows = 0;
    rdp->open_strip = (rdp_strip){0};
    rdp->target_is_current = false;
    return rdp->open;
}

void glow64_rdp_claim_for_job(glow64_rdp *rdp, rdp_extent extent, rdp_extent changed) {
    const glow64_rdp_queue_desc *desc = &rdp->desc.queue;
    if (!extent.size) return;
    if (changed.size)
        glow64_rdp_claim_write(&rdp->claims, extent, (changed.address + changed.size + 1) & ~1U, rdp->closed + 1);
    else
        glow64_rdp_claim_read(&rdp->claims, extent, rdp->closed + 1);
    if (desc->claims) desc->claims(desc->user, extent.address, extent.size, changed.size);
}

static rdp_extent bytes_in_memory(const glow64_rdp *rdp, uint32_t address, uint32_t size) {
    const uint32_t room = address < rdp->desc.rdram->size ? rdp->desc.rdram->size - address : 0;
    return (rdp_extent){address, size < room ? size : room};
}

static rdp_mark mark_to_wait_for(const glow64_rdp *rdp, rdp_extent extent, glow64_access access) {
    const rdp_mark written = glow64_rdp_claimed_until(&rdp->claims, extent, GLOW64_WRITES);
    const rdp_mark read = access == GLOW64_WRITES ? glow64_rdp_claimed_until(&rdp->claims, extent, GLOW64_READS) : 0;
    return written > read ? written : read;
}

bool glow64_rdp_uses(const glow64_rdp *rdp, uint32_t address, uint32_t size, glow64_access access) {
    return mark_to_wait_for(rdp, bytes_in_memory(rdp, address, size), access);
}

// Little can be skipped for a caller that keeps wanting the memory of its latest frames, whatever it says. Its jobs are
// better drawn at once, by other threads, than while it waits for them.
static void note_wanted(glow64_rdp *rdp, rdp_mark mark) {
    if (rdp->frame - rdp_job_at(&rdp->ring, mark - 1)->frame > FRAMES_TO_CLEAR) return;
    if (rdp->frame != rdp->wanted_in_frame && rdp->frame - rdp->wanted_in_frame <= FRAMES_TO_CLEAR)
        rdp->eager_until = rdp->frame + 2 * FRAMES_TO_CLEAR;
    rdp->wanted_in_frame = rdp->frame;
    glow64_rdp_set_unwatched(rdp, rdp->is_told_unwatched);
}

void glow64_rdp_wait(glow64_rdp *rdp, uint32_t address, uint32_t size, glow64_access access) {
    const rdp_extent extent = bytes_in_memory(rdp, address, size);
    rdp_mark mark = mark_to_wait_for(rdp, extent, access);
    if (!mark) return;
    // A heap has its next block right after an image. Reading that need not wait for jobs that have not started.
    if (access == GLOW64_WRITES || !rdp->is_told_unwatched || glow64_rdp_may_change(&rdp->claims, extent))
        note_wanted(rdp, mark);
    else if (rdp->unwatched && mark > rdp->released)
        mark = rdp->released;
    glow64_rdp_wait_for_mark(rdp, mark);
}

void glow64_rdp_finish(glow64_rdp *rdp) { glow64_rdp_wait_for_mark(rdp, rdp->closed + 1); }

uint64_t glow64_rdp_mark(glow64_rdp *rdp) {
    glow64_rdp_close_job(rdp);
    return rdp->closed;
}

// The open job, if it is of this kind and has written up to the address.
static rdp_job *job_ending_at(const glow64_rdp *rdp, rdp_job_kind kind, uint32_t address) {
    rdp_job *job = rdp->open;
    return job && job->kind == kind && job->color.address + job->color.size == address ? job : NULL;
}

static void extend_write(glow64_rdp *rdp, rdp_extent added) {
    rdp_job *job = rdp->open;
    job->color = rdp_extent_hull(job->color, added);
    // Hidden bits are set from whole words, so half a word reads its other half.
    const uint32_t begin = job->color.address, end = begin + job->color.size;
    const rdp_extent words = {begin & ~1U, ((end + 1) & ~1U) - (begin & ~1U)};
    const bool whole_words = words.size == job->color.size;
    job->overwritten = whole_words ? words : (rdp_extent){0};
    job->reloaded = whole_words ? (rdp_extent){0} : words;
    glow64_rdp_claim_for_job(rdp, words, words);
}

static void queue_fill(glow64_rdp *rdp, rdp_extent extent, const uint8_t *word) {
    rdp_job *job = job_ending_at(rdp, JOB_FILL, extent.address);
    if (!job || memcmp(job->words, word, sizeof *job->words) != 0) job = glow64_rdp_open_job(rdp, JOB_FILL);
    memcpy(job->words, word, sizeof *job->words);
    job->count = 1;
    extend_write(rdp, extent);
}

static void queue_bytes(glow64_rdp *rdp, rdp_extent extent, const uint8_t *bytes) {
    enum { MOST_BYTES = JOB_MOST_WORDS * sizeof(uint64_t) };
    for (uint32_t done = 0, part; done < extent.size; done += part) {
        rdp_job *job = job_ending_at(rdp, JOB_WRITE, extent.address + done);
        if (!job || job->color.size == MOST_BYTES) job = glow64_rdp_open_job(rdp, JOB_WRITE);
        part = min32(extent.size - done, MOST_BYTES - job->color.size);
        memcpy((uint8_t *)job->words + job->color.size, bytes + done, part);
        extend_write(rdp, (rdp_extent){extent.address + done, part});
        job->count = (job->color.size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    }
}

// A short run is more likely a part of other data than a clear, and would only cut that into many jobs.
static bool is_one_word_repeated(const uint8_t *bytes, uint32_t size) {
    enum { WORD = sizeof(uint64_t), SHORTEST_FILL = 256 };
    return size >= SHORTEST_FILL && size % WORD == 0 && memcmp(bytes, bytes + WORD, size - WORD) == 0;
}

void glow64_rdp_queue_write(glow64_rdp *rdp, uint32_t address, const void *from, uint32_t size) {
    const rdp_extent whole = bytes_in_memory(rdp, address, size);
    // An observer of pixels may look at memory whenever it likes.
    if (rdp_sees_drawing(&rdp->desc.observer)) glow64_rdp_wait(rdp, address, size, GLOW64_WRITES);
    if (!rdp->observes_late && is_one_word_repeated(from, whole.size)) // the threads that draw have the image cached
        queue_fill(rdp, whole, from);
    else if (mark_to_wait_for(rdp, whole, GLOW64_WRITES))
        queue_bytes(rdp, whole, from);
    else
        glow64_rdram_write(rdp->desc.rdram, address, from, size);
}

void glow64_rdp_set_unwatched(glow64_rdp *rdp, bool unwatched) {
    rdp->is_told_unwatched = unwatched;
    rdp->unwatched = unwatched && !rdp->observes_late && rdp->frame >= rdp->eager_until;
    if (rdp->open && !unwatched) rdp->open->unwatched = false;
}
