// Collects the hazards of one playback: those that its player reports, and those that the validator finds.
//
//   glow64_watch *watch = glow64_watch_create(source, &findings);
//   playback.rdp = glow64_watch_observer(watch, playback.rdp);
//   in playback.hazard:  glow64_watch_hazard(watch, hazard);
//   in playback.show:    return glow64_watch_show(watch, frame, is_checked);
//   glow64_watch_finish(watch, GLOW64_SEVERITY_NOTE);
//
// Call stacks of RDP commands are slow to take. So a playback runs without them, and glow64_locate_findings plays the
// source again, as far as it must, only if something was found.
#pragma once

#include "hazards/findings.h"
#include "play/source.h"

typedef struct glow64_watch glow64_watch;

// `findings` must be empty. It fills as the playback goes, so it survives a crash if it is in shared memory.
glow64_watch *glow64_watch_create(const glow64_source *source, glow64_findings *findings);

// Returns an observer that feeds the validator, and passes everything on to `next`.
glow64_rdp_observer glow64_watch_observer(glow64_watch *self, glow64_rdp_observer next);
void glow64_watch_hazard(glow64_watch *self, const glow64_hazard *hazard);
void glow64_watch_caller(glow64_watch *self, const void *const *return_addresses, size_t count);
// Returns false if an error has been found, at which the playback should end.
bool glow64_watch_show(glow64_watch *self, const glow64_frame *frame, bool checked);

// The findings that have been reported since the last call, with the bit 1 << index for each.
uint64_t glow64_watch_take_recent(glow64_watch *self);

// Gives source lines to the findings of at least this severity that have call stacks, and frees the watch. Call it in
// the process that played the source.
void glow64_watch_finish(glow64_watch *self, glow64_severity least);

// Gives lines to the findings of the validator, by playing the source from `first_frame` again in a child process.
void glow64_locate_findings(const glow64_source *source, uint32_t first_frame, glow64_findings *findings,
                            glow64_severity least);

// A playback's `looks_at`, for one that wants only the commands.
bool glow64_look_at_nothing(void *user, uint32_t index);
