#include "rdp/commands/timing.h"

#include "rdp/commands/footprint.h"
#include "rdp/unit.h"

#include <glow64/rdp_queue.h>

// The RDP moves pixels to and from memory 8 at a time, over a bus of 8 bytes.
enum { SPAN_PIXELS = 8, BUS_BYTES = 8 };
// The pause between rows, which a rectangle that touches no memory shows alone.
enum { ROW_CYCLES = 4 };
// A sync waits for nothing: it is a pause of fixed length.
enum { SYNC_LOAD_CYCLES = 25, SYNC_TILE_CYCLES = 33, SYNC_PIPE_CYCLES = 50 };
enum { BANK_BYTES = 1 << 20 };

// Printed by tests/timing/fit.c.
const timing_model glow64_rdp_fitted_timing = {{0.205, 0.587, 0.749, 0.796, 0.189, 0.337, 0.077}};

static double longer(double a, double b) { return a > b ? a : b; }

// One pixel's share of the memory traffic. A pixel that fails a test is read, but not written.
static double memory_cycles(const timing_model *model, const draw_setup *setup, bool written) {
    const double *cost = model->of;
    bool writes_depth = written && setup->writes_depth;
    // No console measured a 32-bit image: it is taken to cost twice the transfers, and the same latency.
    double color_words = setup->pixel_bytes == 4 ? 2 : 1;

    double cycles = cost[TIMING_READ] * (setup->reads_color * color_words + setup->reads_depth) +
                    cost[TIMING_WRITE] * (written * color_words + writes_depth);
    if (setup->reads_color || setup->reads_depth) cycles += cost[TIMING_READ_WAIT];
    if (setup->shares_bank && (setup->reads_color || written) && (setup->reads_depth || writes_depth)) {
        // The order is colour read, depth read, colour write, depth write.
        unsigned switches = setup->reads_color && setup->reads_depth && writes_depth ? 4 : 2;
        cycles += switches * cost[TIMING_BANK_SWITCH] + writes_depth * cost[TIMING_BANK_FLUSH];
    }
    return cycles;
}

double glow64_rdp_draw_cycles(const timing_model *model, const draw_setup *setup, const glow64_rdp_work *work) {
    const double *cost = model->of;
    if (work->pixels == 0) return 0;
    double pixels = work->pixels, between_rows = work->rows * ROW_CYCLES;
    double slowdown = 1 + setup->video_on * cost[TIMING_VIDEO];
    if (setup->cycles == 0) return between_rows + pixels * setup->pixel_bytes / BUS_BYTES * slowdown;

    double pipeline = setup->cycles + (setup->reads_color + setup->reads_depth) * cost[TIMING_READ_STALL];
    // On average, a row leaves half of its last span unused.
    double memory_scale = slowdown * (1 + work->rows * (SPAN_PIXELS / 2.0) / pixels);
    return between_rows + work->written * longer(pipeline, memory_scale * memory_cycles(model, setup, true)) +
           (pixels - work->written) * longer(pipeline, memory_scale * memory_cycles(model, setup, false));
}

static double load_cycles(const rdp_state *state, uint64_t word) {
    const double *cost = glow64_rdp_fitted_timing.of;
    rdp_load_area extent = glow64_rdp_load_area_of(word);
    double row_bytes = rdp_bytes_of(extent.columns, state->texture_image.size);
    return extent.rows *
           (ROW_CYCLES + SPAN_PIXELS * cost[TIMING_READ_WAIT] + row_bytes / BUS_BYTES * (1 + cost[TIMING_VIDEO]));
}

double glow64_rdp_command_cycles(const rdp_state *state, uint64_t word) {
    rdp_opcode opcode = rdp_opcode_of(word);
    if (rdp_is_load(opcode)) return load_cycles(state, word);
    switch (opcode) {
    case RDP_SYNC_LOAD: return SYNC_LOAD_CYCLES;
    case RDP_SYNC_TILE: return SYNC_TILE_CYCLES;
    case RDP_SYNC_PIPE:
    case RDP_SYNC_FULL: return SYNC_PIPE_CYCLES;
    default: return rdp_command_length(opcode);
    }
}

double glow64_rdp_primitive_cycles(const rdp_state *state, const glow64_rdp_work *work) {
    const rdp_modes *modes = &state->modes;
    draw_setup setup = {
        .cycles = modes->cycle_type <= CYCLE_TWO ? 1 + modes->cycle_type : 0,
        .pixel_bytes = 1U << rdp_color_layout(state).pixel_shift,
        .reads_color = modes->image_read,
        .reads_depth = modes->depth_test,
        .writes_depth = modes->depth_write,
        .shares_bank = state->color_image.address / BANK_BYTES == state->depth_address / BANK_BYTES,
        .video_on = true,
    };
    return glow64_rdp_draw_cycles(&glow64_rdp_fitted_timing, &setup, work);
}

double glow64_rdp_cycles_of(const glow64_rdp_command *command) {
    const rdp_state *state = command->state;
    const double cycles = glow64_rdp_command_cycles(state, command->words[0]);
    if (!command->is_primitive) return cycles;
    const rdp_shape_size size =
        glow64_rdp_best_stages()->measure(&state->scissor, state->modes.cycle_type, command->words);
    const glow64_rdp_work work = {.rows = size.rows, .pixels = size.pixels, .written = size.pixels};
    return cycles + glow64_rdp_primitive_cycles(state, &work);
}
