// An estimate of the time that a console's RDP takes. docs/accuracy.md has the method and its error.
//
// The pixel pipeline and the memory interface work side by side, so a draw takes as long as the slower of them.
#pragma once

#include "rdp/commands/state.h"

#include <glow64/rdp.h>

enum { RCP_CYCLES_PER_MS = 62500 };

// In RCP cycles. Memory costs are per 16-bit pixel.
typedef enum {
    TIMING_READ_STALL,  // what each buffer that is read adds to the pipeline's time
    TIMING_READ_WAIT,   // the latency of reading at all
    TIMING_READ,        // reading one buffer
    TIMING_WRITE,       // writing one buffer
    TIMING_BANK_SWITCH, // going from colour to depth or back, when they share a bank
    TIMING_BANK_FLUSH,  // what writing the depth adds to that
    TIMING_VIDEO,       // not cycles: the share by which the video interface slows memory down
    TIMING_CONSTANTS,
} timing_constant;

typedef struct {
    double of[TIMING_CONSTANTS];
} timing_model;

extern const timing_model glow64_rdp_fitted_timing;

// What a draw's time depends on, apart from its size.
typedef struct {
    unsigned cycles;      // per pixel: 1 or 2, or 0 in fill and copy mode
    unsigned pixel_bytes; // of the colour image
    bool reads_color, reads_depth, writes_depth;
    bool shares_bank; // colour and depth lie in the same megabyte
    bool video_on;
} draw_setup;

double glow64_rdp_draw_cycles(const timing_model *model, const draw_setup *setup, const glow64_rdp_work *work);

// The two that estimate a command stream, with the fitted model and video on. `state` includes the command.
// Every command costs glow64_rdp_command_cycles, and a primitive adds the time of its pixels.
double glow64_rdp_command_cycles(const rdp_state *state, uint64_t word);
double glow64_rdp_primitive_cycles(const rdp_state *state, const glow64_rdp_work *work);
