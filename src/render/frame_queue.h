// Hands frames to other threads, so that encoding or comparing one overlaps drawing the next. It holds a few at most:
// when the others fall behind, the thread that draws takes a frame itself.
#pragma once

#include "image/image.h"

typedef struct glow64_frame_queue glow64_frame_queue;

// Called on any thread, in no set order.
typedef bool glow64_frame_taker(void *user, uint32_t index, const glow64_image *image, glow64_error *error);

// With no helper threads, each frame is taken as it is pushed.
glow64_frame_queue *glow64_frame_queue_create(unsigned helpers, glow64_view view, glow64_frame_taker *take, void *user);

// Copies the frame's picture. Returns false once any frame has failed.
bool glow64_frame_queue_push(glow64_frame_queue *queue, const glow64_frame *frame);

// Waits for every frame, frees the queue, and fails with the first failure.
bool glow64_frame_queue_finish(glow64_frame_queue *queue, glow64_error *error);
