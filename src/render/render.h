// Renders a source's frames to PNG files, or to a clip.
#pragma once

#include "render/batch.h"

// Where a frame goes: in `file`, or else in `folder` as NAME-0059.png. With neither, nowhere.
typedef struct {
    const char *file, *folder, *name;
} glow64_png_target;

// Its `user` is a glow64_png_target.
glow64_frame_taker glow64_write_frame;

// Sets the job's watcher and `take`, and runs it. A `file` with a clip's suffix gets all the frames. It is an error if
// the source shows frames but ends before the last chosen one. `activity` is as for glow64_run_batch.
bool glow64_render(glow64_job *job, glow64_png_target *target, unsigned threads, const char *activity,
                   glow64_error *error);
