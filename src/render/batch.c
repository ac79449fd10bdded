#include "render/batch.h"

#include "base/processors.h"
#include "hazards/watch.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    SCENE_START_FRAMES = 8, // starting a scene costs about as much as drawing this many of its frames
    QUIET_MS = 500,         // shorter runs show no progress
};

// One child's share of a job. It lives in shared memory.
typedef struct {
    glow64_job *job;
    glow64_range range;
    unsigned threads;
    atomic_uint drawn;
    uint32_t shown, wrapped, worst_frame;
    glow64_wraps worst_wraps;
    glow64_findings findings;
    glow64_log_tail log;
    double seconds;
} part;

// The child's side.
typedef struct {
    part *share;
    glow64_frame_queue *queue;
    glow64_image latest;
    glow64_watch *watch;
} player;

static void count_wraps(part *share, const glow64_frame *frame) {
    share->wrapped += frame->wraps.pixels > 0;
    if (frame->wraps.pixels <= share->worst_wraps.pixels) return;
    share->worst_wraps = frame->wraps;
    share->worst_frame = frame->index;
}

glow64_view glow64_job_view(const glow64_job *job) {
    if (!job->tv) return GLOW64_VIEW_FRAMEBUFFER;
    return job->source->kind == GLOW64_SOURCE_CAPTURE ? GLOW64_VIEW_TV_OF_MEMORY : GLOW64_VIEW_TV;
}

static bool looks_at(void *user, uint32_t index) {
    const glow64_job *job = ((player *)user)->share->job;
    return job->take && (!job->frames.count || glow64_frames_have(&job->frames, index));
}

static bool show(void *user, const glow64_frame *frame) {
    player *self = user;
    part *share = self->share;
    const glow64_job *job = share->job;
    share->shown = frame->index + 1;
    share->drawn++;
    bool chosen = looks_at(user, frame->index), is_picture = job->director && job->director->state.is_picture;
    if (!glow64_watch_show(self->watch, frame, chosen || is_picture)) return false;
    if (job->watcher.show) job->watcher.show(job->watcher.user, frame);
    bool wants_more = !job->frames.count || frame->index < share->range.last;
    if (!job->take) return wants_more;
    if (!job->frames.count && !job->in_order) {
        glow64_image_from_frame(&self->latest, frame, glow64_job_view(job));
        share->wrapped = share->worst_wraps.pixels = 0;
        count_wraps(share, frame);
        return true;
    }
    if (!chosen) return true;
    count_wraps(share, frame);
    return glow64_frame_queue_push(self->queue, frame) && wants_more;
}

static void pass_rsp_dma(void *user, uint32_t address, uint32_t size, bool to_rdram) {
    const glow64_playback *watcher = &((player *)user)->share->job->watcher;
    watcher->rsp_dma(watcher->user, address, size, to_rdram);
}

static void pass_hazard(void *user, const glow64_hazard *hazard) {
    glow64_watch_hazard(((player *)user)->watch, hazard);
}

static bool play_part(void *user, glow64_error *error) {
    part *share = user;
    const glow64_job *job = share->job;
    double start = glow64_seconds();
    share->log.quiet = job->quiet;
    glow64_log_tail_capture(&share->log);
    // Taking a frame costs about as much as drawing it, so where most are taken, half the threads do that.
    uint32_t chosen = glow64_frames_total(&job->frames);
    bool most_are_taken = job->take && chosen > 2 && chosen > (share->range.last - share->range.first) / 3;
    unsigned helpers = most_are_taken && !job->in_order ? share->threads / 2 : 0;
    player self = {.share = share,
                   .queue = glow64_frame_queue_create(helpers, glow64_job_view(job), job->take, job->watcher.user)};
    self.watch = glow64_watch_create(job->source, &share->findings);
    glow64_playback playback = {.threads = share->threads - helpers,
                                .track_wraps = job->watcher.track_wraps,
                                .rdp = glow64_watch_observer(self.watch, job->watcher.rdp),
                                .user = &self,
                                .show = show,
                                .looks_at = looks_at,
                                .hazard = pass_hazard,
                                .rsp_dma = job->watcher.rsp_dma ? pass_rsp_dma : NULL};
    uint32_t first = chosen ? share->range.first : GLOW64_LATEST_FRAME;
    bool played = job->director ? glow64_source_direct(job->source, first, &playback, job->director, error)
                                : glow64_source_play(job->source, first, &playback, error);
    glow64_watch_finish(self.watch, job->least_located);
    played = played && glow64_findings_allow_playing(&share->findings, error);
    played &= glow64_frame_queue_finish(self.queue, played ? error : NULL);
    if (played && job->take && glow64_image_size(&self.latest))
        played = job->take(job->watcher.user, share->shown - 1, &self.latest, error);
    glow64_image_free(&self.latest);
    share->seconds = glow64_seconds() - start;
    return played;
}

typedef struct {
    part *parts;
    size_t count;
    const char *activity;
    double start;
    bool progress_shown;
} batch;

static void add_part(batch *all, glow64_job *job, glow64_range range) {
    all->parts = glow64_grow(all->parts, all->count, sizeof(part));
    all->parts[all->count++] = (part){.job = job, .range = range};
}

// A scene can start anywhere: it skips long gaps, and its frames are cut into about `pieces` parts.
static void add_scene_parts(batch *all, glow64_job *job, unsigned pieces) {
    uint32_t most = (glow64_frames_total(&job->frames) + pieces - 1) / pieces, room = 0;
    if (most < SCENE_START_FRAMES / 2) most = SCENE_START_FRAMES / 2; // parts start side by side
    for (size_t i = 0; i < job->frames.count; i++) {
        for (glow64_range rest = job->frames.ranges[i]; rest.first <= rest.last;) {
            if (!room || rest.first - all->parts[all->count - 1].range.last > SCENE_START_FRAMES) {
                add_part(all, job, rest);
                room = most;
            }
            uint32_t taken = rest.last - rest.first < room ? rest.last - rest.first + 1 : room;
            room -= taken;
            rest.first += taken;
            all->parts[all->count - 1].range.last = rest.first - 1;
        }
    }
}

static void show_progress(void *user) {
    batch *all = user;
    if (1000 * (glow64_seconds() - all->start) < QUIET_MS) return;
    size_t drawn = 0, total = 0;
    for (size_t i = 0; i < all->count; i++) {
        drawn += all->parts[i].drawn;
        total += all->parts[i].range.last - all->parts[i].range.first + 1;
    }
    // The cursor goes back, so that whatever is printed next covers the line.
    fprintf(stderr, "\033[K%s: frame %zu", all->activity, drawn);
    if (drawn <= total && total > 1) fprintf(stderr, " of %zu", total);
    fputc('\r', stderr);
    all->progress_shown = true;
}

static void merge(part *share, glow64_child *child) {
    glow64_job *job = share->job;
    glow64_locate_findings(job->source, share->range.first, &share->findings, job->least_located);
    glow64_findings_merge(&job->findings, &share->findings);
    // The error has its line now, and is the cause of whatever else went wrong.
    child->succeeded &= glow64_findings_allow_playing(&share->findings, &child->error);
    job->seconds += share->seconds;
    if (job->succeeded) glow64_log_tail_read(&share->log, job->log);
    if (job->succeeded && !child->succeeded) {
        const char *word = job->source->words.items[0], *message = child->error.message;
        bool named = strncmp(message, word, strlen(word)) == 0;
        job->succeeded = glow64_fail(&job->error, "%s%s%s", named ? "" : word, named ? "" : ": ", message);
    }
    if (share->shown > job->shown) job->shown = share->shown;
    job->wrapped += share->wrapped;
    if (share->worst_wraps.pixels <= job->worst_wraps.pixels) return;
    job->worst_wraps = share->worst_wraps;
    job->worst_frame = share->worst_frame;
}

void glow64_run_batch(glow64_job *jobs, size_t count, unsigned threads, const char *activity) {
    if (!threads) threads = glow64_processors();
    batch all = {.activity = activity};
    for (glow64_job *job = jobs; job < jobs + count; job++) {
        job->succeeded = true;
        if (job->source->kind == GLOW64_SOURCE_SCENE && job->in_order && job->frames.count) {
            add_part(&all, job, (glow64_range){job->frames.ranges[0].first, glow64_frames_last(&job->frames)});
        } else if (job->source->kind == GLOW64_SOURCE_SCENE) {
            add_scene_parts(&all, job, threads);
        } else {
            add_part(&all, job, (glow64_range){0, job->frames.count ? glow64_frames_last(&job->frames) : 0});
        }
    }
    if (!all.count) return;
    part *plan = all.parts;
    all.parts = memcpy(glow64_shared_memory(all.count * sizeof(part)), plan, all.count * sizeof(part));
    free(plan);

    glow64_child *children = glow64_allocated(calloc(all.count, sizeof *children));
    for (size_t i = 0; i < all.count; i++) {
        all.parts[i].threads = all.count < threads ? threads / (unsigned)all.count : 1;
        children[i] = (glow64_child){.work = play_part, .user = &all.parts[i]};
    }
    all.start = glow64_seconds();
    glow64_run_children(children, all.count, threads, activity && isatty(STDERR_FILENO) ? show_progress : NULL, &all);
    if (all.progress_shown) fputs("\033[K", stderr);
    for (size_t i = 0; i < all.count; i++) merge(&all.parts[i], &children[i]);
    free(children);
    glow64_shared_free(all.parts, all.count * sizeof(part));
}
