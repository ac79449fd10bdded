#include "render/render.h"

#include "image/png.h"
#include "render/clip.h"

#include <stdlib.h>

bool glow64_write_frame(void *user, uint32_t index, const glow64_image *image, glow64_error *error) {
    const glow64_png_target *target = user;
    if (!target->folder) return !target->file || glow64_png_write(target->file, image, error);
    char *path = glow64_format("%s/%s-%04u.png", target->folder, target->name, index);
    bool written = glow64_png_write(path, image, error);
    free(path);
    return written;
}

static bool run(glow64_job *job, unsigned threads, const char *activity, glow64_error *error) {
    job->watcher.track_wraps = true;
    job->least_located = GLOW64_SEVERITY_FAILURE;
    glow64_run_batch(job, 1, threads, activity);
    if (!job->succeeded) return glow64_fail(error, "%s", job->error.message);
    if (!job->frames.count || job->shown > glow64_frames_last(&job->frames)) return true;
    if (!job->shown && job->source->kind != GLOW64_SOURCE_CAPTURE) return true; // a program may only print
    return glow64_fail(error, "%s ends after %u frame%s, so it has no frame %u", job->source->words.items[0],
                       job->shown, glow64_plural(job->shown), glow64_frames_last(&job->frames));
}

static bool time_frame(void *clip, const glow64_frame *frame) {
    glow64_clip_time(clip, frame);
    return true;
}

static bool add_frame(void *clip, uint32_t index, const glow64_image *image, glow64_error *error) {
    (void)index;
    return glow64_clip_add(clip, image, error);
}

static bool render_clip(glow64_job *job, const char *path, unsigned threads, const char *activity,
                        glow64_error *error) {
    glow64_clip *clip = glow64_clip_open(path, error);
    if (!clip) return false;
    job->watcher = (glow64_playback){.user = clip, .show = time_frame};
    job->take = add_frame;
    job->in_order = true;
    return glow64_clip_close(clip, run(job, threads, activity, error), error);
}

bool glow64_render(glow64_job *job, glow64_png_target *target, unsigned threads, const char *activity,
                   glow64_error *error) {
    if (target->file && glow64_is_clip(target->file)) return render_clip(job, target->file, threads, activity, error);
    if (target->folder && !glow64_make_folder(target->folder, error)) return false;
    job->watcher = (glow64_playback){.user = target};
    job->take = glow64_write_frame;
    return run(job, threads, activity, error);
}
