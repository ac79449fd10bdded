// Clips: frames go down a pipe to ffmpeg, each with the time at which it came on screen.
//
//   glow64_clip *clip = glow64_clip_open(path, &error);
//   glow64_clip_time(clip, frame);          // for every frame shown, here or in a child process
//   glow64_clip_add(clip, &image, &error);  // for those that belong in the clip
//   glow64_clip_close(clip, true, &error);
#pragma once

#include "image/image.h"

#define GLOW64_CLIP_SUFFIXES ".gif, .apng, .mp4 or .webm"
bool glow64_is_clip(const char *path);

typedef struct glow64_clip glow64_clip;

// `path` must be a clip's. Nothing is written there until the clip is closed.
glow64_clip *glow64_clip_open(const char *path, glow64_error *error);
void glow64_clip_time(glow64_clip *clip, const glow64_frame *frame);
bool glow64_clip_add(glow64_clip *clip, const glow64_image *image, glow64_error *error);

// Frees the clip. If it is `whole`, and has a frame, it replaces the file; otherwise `error` already says why not, and
// is replaced only if ffmpeg was the cause.
bool glow64_clip_close(glow64_clip *clip, bool whole, glow64_error *error);
