// What a source's frames cost a console, and what that time goes to.
//
//   glow64_profile profile = {.frames = frames};
//   if (glow64_profile_record(&profile, &source, &error)) glow64_profile_print(&profile, stdout);
//   glow64_profile_free(&profile);
#pragma once

#include "profile/meter.h"

#include <stdio.h>

enum {
    GLOW64_MAX_PROFILED_FRAMES = 20000,
    GLOW64_FRAME_RANKS = 8, // kept for each processor in each frame
    GLOW64_TIMELINE_COLUMNS = 320,
    GLOW64_TIMELINE_FULL = 8, // the level of a column in which a processor never paused
};

#define GLOW64_PROCESSORS (GLOW64_PROCESSOR_RDP + 1)

// The CPU works on functions, the RSP on overlays, and the RDP on draws. Each of those is an item.
typedef struct {
    char *name;
    char *place; // its source line, or ""
    double ms;   // in all the frames
    uint64_t draws;
} glow64_item;

typedef struct {
    glow64_item *items;
    size_t count;
    uint32_t *slowest; // indices of all the items, the slowest first
} glow64_items;

typedef struct {
    uint32_t item;
    float ms;
} glow64_rank;

// Neighbouring columns of a timeline that look alike.
typedef struct {
    uint32_t item; // that took most of each; the RDP's is unknown
    uint16_t columns;
    uint8_t level; // how much of each the processor worked
} glow64_run;

typedef struct {
    glow64_rank ranks[GLOW64_FRAME_RANKS]; // the slowest first
    unsigned rank_count;
    glow64_run *runs; // only if the profile has timelines
    size_t run_count;
} glow64_frame_work;

typedef struct {
    uint32_t index;
    glow64_cost cost;
    double elapsed_ms; // with its waits for the video beam; 0 without the CPU
    glow64_frame_work work[GLOW64_PROCESSORS];
} glow64_profiled_frame;

typedef struct {
    // The caller sets these.
    glow64_frames wanted; // if empty, all from frame 1 until the source's `until` or the end of its script
    bool has_timelines;
    unsigned threads;

    const char *name;
    bool has_cpu;
    double field_rate; // of the television
    glow64_profiled_frame *frames;
    size_t frame_count; // at least 1 after a success
    glow64_items items[GLOW64_PROCESSORS];
} glow64_profile;

// Plays in this process, so call it from process/child.h.
bool glow64_profile_record(glow64_profile *self, const glow64_source *source, glow64_error *error);
void glow64_profile_free(glow64_profile *self);
