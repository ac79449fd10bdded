// The figures and words that both the report and the page give.
#pragma once

#include "inspect/record/record.h"

// For the screen, these include the surfaces that were converted or mixed into it.
typedef struct {
    double mean_draws; // per pixel
    unsigned most_draws;
    uint64_t hidden_draws; // pixels that failed the depth test
    uint32_t wrapped, wrapped_in_combiner;
    position first_wrapped;
    unsigned least_headroom;
} surface_summary;

surface_summary summarize_surface(const frame_record *record, int surface);

// What can still be added to the pixel's highest channel before it wraps.
static inline unsigned headroom_of(const pixel_tally *tally) { return tally->wrapped ? 0 : UINT8_MAX - tally->level; }

enum { RANKED = 32 };

// What a draw, an RSP job or a source line costs.
typedef struct {
    uint32_t index; // the action's, or the line's number
    uint32_t draws;
    uint64_t pixels;
    double rdp_ms, rsp_ms;
} expense;

typedef struct {
    expense items[RANKED]; // the slowest first
    unsigned count;
} ranking;

ranking slowest_draws(const frame_record *record);
// A source line's commands together. Empty where there are no lines.
ranking slowest_lines(const frame_record *record);

// What a frame takes on a console. `cpu_ms` and `whole_ms` are 0 where the CPU's time is not known.
typedef struct {
    double cpu_ms, rsp_ms, rdp_ms, whole_ms;
    char verdict[128]; // the frame rate, or why there is none
} frame_cost;

frame_cost cost_of_frame(const frame_record *record);
