#include "render/render.h"

#include "image/png.h"

#include <stdlib.h>

bool glow64_write_frame(void *user, uint32_t index, const glow64_image *image, glow64_error *error) {
    const glow64_png_target *target = user;
    if (!target->folder) return !target->file || glow64_png_write(target->file, image, error);
    char *path = glow64_format("%s/%s-%04u.png", target->folder, target->name, index);
    bool written = glow64_png_write(path, image, error);
    free(path);
    return written;
}

bool glow64_render(glow64_job *job, glow64_png_target *target, unsigned threads, const char *activity,
                   glow64_error *error) {
    if (target->folder && !glow64_make_folder(target->folder, error)) return false;
    job->watcher = (glow64_playback){.user = target, .track_wraps = true};
    job->least_located = GLOW64_SEVERITY_FAILURE;
    job->take = glow64_write_frame;
    glow64_run_batch(job, 1, threads, activity);
    if (!job->succeeded) return glow64_fail(error, "%s", job->error.message);
    if (!job->frames.count || job->shown > glow64_frames_last(&job->frames)) return true;
    if (!job->shown && job->source->kind != GLOW64_SOURCE_CAPTURE) return true; // a program may only print
    return glow64_fail(error, "%s ends after %u frame%s, so it has no frame %u", job->source->words.items[0],
                       job->shown, glow64_plural(job->shown), glow64_frames_last(&job->frames));
}
