// Sets of frame numbers, as --frames gives them.
#pragma once

#include <glow64/error.h>

#include <stddef.h>
#include <stdint.h>

enum { GLOW64_MAX_FRAME = 9999999 }; // 46 hours at 60 frames a second

typedef struct {
    uint32_t first, last;
} glow64_range;

// Zero is empty.
typedef struct {
    glow64_range *ranges; // in order, with gaps between them; the caller frees it
    size_t count;
} glow64_frames;

// Reads "7", "3-9" or "3-", whose last is UINT32_MAX. Returns what follows, or NULL.
const char *glow64_scan_range(const char *text, glow64_range *range);

// Adds a list such as "0-9,30,59".
bool glow64_frames_parse(glow64_frames *frames, const char *text, glow64_error *error);
void glow64_frames_add(glow64_frames *frames, glow64_range range);

bool glow64_frames_have(const glow64_frames *frames, uint32_t frame);
uint32_t glow64_frames_total(const glow64_frames *frames);
static inline uint32_t glow64_frames_last(const glow64_frames *frames) {
    return frames->ranges[frames->count - 1].last;
}
