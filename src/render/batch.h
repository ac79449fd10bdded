// Gets chosen frames out of several sources, using every processor: each source plays in a child process, and a
// scene's frames are shared between several.
#pragma once

#include "hazards/findings.h"
#include "play/source.h"
#include "process/child.h"
#include "render/frame_queue.h"
#include "render/log.h"

typedef struct {
    const glow64_source *source;
    // With none, it plays until its `until` is printed and its script is done. It then takes the last frame or, if
    // `in_order`, all of them.
    glow64_frames frames;
    bool tv;       // the pictures are the video interface's
    bool in_order; // one thread takes the frames, each just after the watcher has seen it
    bool quiet;    // what it prints goes only to `log`

    // These are used in the child, so they report through glow64_shared_memory.
    glow64_playback watcher;       // sees every frame that is drawn; its threads, print and controller are not used
    glow64_frame_taker *take;      // gets the chosen frames, and the watcher's `user`; may be NULL
    glow64_director *director;     // may be NULL; see glow64_source_direct
    glow64_severity least_located; // findings below this get no source lines, which can take a second playback

    // Set by the run.
    bool succeeded;
    glow64_error error;
    uint32_t shown;       // one more than the last frame shown; the source may have ended before a chosen one
    uint32_t wrapped;     // how many chosen frames had wraps, if the watcher tracks them
    uint32_t worst_frame; // the one with most
    glow64_wraps worst_wraps;
    glow64_findings findings; // the chosen frames are the checked ones
    char log[GLOW64_LOG_TAIL_SIZE + 1];
    double seconds;
} glow64_job;

glow64_view glow64_job_view(const glow64_job *job);

// `threads` may be 0, for one per processor. If `activity` is not NULL, a terminal shows it, with the progress.
void glow64_run_batch(glow64_job *jobs, size_t count, unsigned threads, const char *activity);
