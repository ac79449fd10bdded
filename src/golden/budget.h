// Times a test's frames against its budget. That takes a playback of its own, since the goldens are of the steady
// clock.
#pragma once

#include "profile/meter.h"
#include "render/batch.h"

typedef struct {
    uint32_t timed, over; // frames
    // The frame that used the largest share of its budget.
    uint32_t worst_frame;
    double worst_budget_ms;
    glow64_cost worst;
} glow64_spending;

// It lies in shared memory.
typedef struct {
    glow64_meter meter;
    glow64_director director; // has the budget
    const glow64_frames *frames;
    glow64_range played;
    glow64_spending spending;
} glow64_budget;

bool glow64_script_has_budget(const glow64_script *script);

// Makes `job` time the frames, or all those of the source's script if there are none.
glow64_budget *glow64_budget_create(const glow64_source *source, const glow64_frames *frames, double budget_ms,
                                    glow64_job *job);
void glow64_budget_destroy(glow64_budget *self);
