// Plays RDPDUMP2 captures, the format of parallel-rdp, which ares writes when PARALLEL_RDP_DUMP_PATH is set.
#pragma once

#include <glow64/playback.h>

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    glow64_playback playback; // `show` is called at each end of frame
    unsigned repeats;         // how often to play the file; 0 is once. More needs a file that can seek.
} glow64_capture_desc;

// Whether a file that starts with these bytes is a capture.
bool glow64_is_capture(const void *start, size_t size);

// Reads `file` as a stream, in bounded memory. Fails, naming the byte offset, if it is damaged or cut short.
bool glow64_capture_play(const glow64_capture_desc *desc, FILE *file, glow64_error *error);

#ifdef __cplusplus
}
#endif
