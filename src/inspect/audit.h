// Watches a playback and says, for each frame, which work made it and how long that would take on a console.
//
//   audit *audit = audit_create(false);
//   playback.rdp = audit_observer(audit);
//   in playback.rsp_dma:  audit_rsp_dma(audit, address, size, to_rdram);
//   in playback.show:     frame_audit result = audit_end_frame(audit, frame);
//
// A ROM draws ahead of the picture on screen. So a frame's work ends at the last write to its buffer, and what came
// after that counts towards later frames. A buffer shown again untouched has the audit it had before.
#pragma once

#include <glow64/playback.h>

typedef struct audit audit;

// Plain data, which can cross a pipe.
typedef struct {
    double rdp_ms; // an estimate; 0 unless the audit is timed
    double rsp_ms;
    bool extrapolated; // rdp_ms includes drawing on a 32-bit image, for which there are no measurements
    // Where the frame's work lies among the playback's events, which are its commands and DMA rows, counted from 0.
    uint64_t first_event, end_event;
} frame_audit;

// Untimed, it observes only commands, which costs next to nothing. Timed, the RDP draws one primitive at a time.
// Returns NULL without memory.
audit *audit_create(bool timed);
void audit_destroy(audit *self);

glow64_rdp_observer audit_observer(audit *self);
void audit_command(audit *self, const glow64_rdp_command *command); // what an untimed observer does
void audit_rsp_dma(audit *self, uint32_t address, uint32_t size, bool to_rdram);

// Call it for every frame shown, wanted or not.
frame_audit audit_end_frame(audit *self, const glow64_frame *frame);

// The two added up, since a conversion waits for the drawing. It is what a budget is compared with.
static inline double frame_audit_ms(const frame_audit *result) { return result->rdp_ms + result->rsp_ms; }
