// Measures what each frame of a source costs a console.
//
//   glow64_meter_open(&meter, source);
//   play meter.source with:  playback.rdp = glow64_meter_observer(&meter);
//   in playback.rsp_dma:     glow64_meter_rsp_dma(&meter, address, size, to_rdram);
//   in playback.show:        glow64_cost cost = glow64_meter_read(&meter, frame);
//
// A ROM runs on the console clock, and so does a built-in scene where libdragon is installed. The host and a capture
// have no console's CPU, so they give only an estimate for the RDP and the RSP. For a ROM, the observer and the DMA
// serve only to fill in `work`.
#pragma once

#include "inspect/audit.h"
#include "play/source.h"

// Frame 0 includes the loading that a game starts with.
#define GLOW64_USUAL_TIMED_FRAMES ((glow64_range){1, 60})

// In milliseconds. `frame_ms` is the time with the three working side by side, without waits for the video beam; where
// the CPU is not known, it is the other two added up.
typedef struct {
    bool has_cpu;
    double cpu_ms, rsp_ms, rdp_ms, frame_ms;
} glow64_cost;

typedef struct {
    glow64_source source; // the one to play; it borrows from the original
    glow64_source_options options;
    audit *audit;
    frame_audit work; // of the latest frame
} glow64_meter;

// The meter must stay where it is until it is closed.
void glow64_meter_open(glow64_meter *self, const glow64_source *source);
void glow64_meter_close(glow64_meter *self);

static inline bool glow64_meter_has_cpu(const glow64_meter *self) { return self->source.as_rom; }

// Where to start playing in order to time a frame. A built-in scene can start anywhere, but its first frames do more
// than the others.
static inline uint32_t glow64_warm_up_frame(uint32_t frame) {
    enum { WARM_UP_FRAMES = 2 };
    return frame > WARM_UP_FRAMES ? frame - WARM_UP_FRAMES : 0;
}

glow64_rdp_observer glow64_meter_observer(glow64_meter *self);
void glow64_meter_rsp_dma(glow64_meter *self, uint32_t address, uint32_t size, bool to_rdram);
// Call it for every frame shown.
glow64_cost glow64_meter_read(glow64_meter *self, const glow64_frame *frame);

static inline double glow64_cycles_to_ms(uint64_t cpu_cycles) { return (double)cpu_cycles * 1000 / GLOW64_CPU_HZ; }

// As in "21.5 ms (CPU 12.0, RSP 3.1, RDP 9.4)". The caller frees it.
char *glow64_describe_cost(const glow64_cost *cost);
