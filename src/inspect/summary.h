// The figures and words that both the report and the page give.
#pragma once

#include "inspect/record.h"

// For the screen, these include the surfaces that were converted or mixed into it.
typedef struct {
    double mean_draws; // per pixel
    unsigned most_draws;
    uint32_t wrapped;
    position first_wrapped;
    unsigned least_headroom;
} surface_summary;

surface_summary summarize_surface(const frame_record *record, int surface);

// What can still be added to the pixel's highest channel before it wraps.
static inline unsigned headroom_of(const pixel_tally *tally) { return tally->wrapped ? 0 : UINT8_MAX - tally->level; }

enum { DEAREST = 8 };

typedef struct {
    uint32_t action; // the first
    uint32_t draws;
    uint64_t pixels;
    double ms;
} expense;

typedef struct {
    expense items[DEAREST]; // the dearest first
    unsigned count;
} ranking;

ranking dearest_draws(const frame_record *record);
// A source line's draws together, with the loads and syncs before each. Empty where there are no lines.
ranking dearest_lines(const frame_record *record);

// Why a pixel was not written.
const char *fate_text(glow64_pixel_fate fate);

// 60, 30, 20 and so on: the rate that a frame of this length allows on a 60 Hz screen. At least 1.
unsigned frames_per_second(double ms);
