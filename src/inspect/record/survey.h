// The first of the two playbacks that record a frame. It runs at full speed, and finds which events make the frame.
#pragma once

#include "inspect/audit.h"

enum { SURVEY_DEPTH_IMAGES = 8 };

// Plain data, but for `audit`, which lives only during the playback. Set `index`.
typedef struct {
    uint32_t index;
    uint32_t frames_seen;
    frame_audit result;
    glow64_framebuffer screen;
    // The latest that draws have used. A depth image is cleared before any draw says that it is one.
    glow64_framebuffer depth_images[SURVEY_DEPTH_IMAGES];
    unsigned latest_depth_image;
    audit *audit;
} frame_survey;

// Ends at the frame. Call survey_end afterwards. If the source ends sooner, the survey is of its last frame.
glow64_playback survey_playback(frame_survey *survey);
void survey_end(frame_survey *survey);

// The depth image that holds this address, or NULL.
const glow64_framebuffer *survey_depth_image_at(const frame_survey *survey, uint32_t address);

// The rows of an image at `address` that lie within memory.
uint16_t rows_in_memory(uint32_t address, uint32_t stride, uint32_t rows);
