#include "golden/budget.h"

bool glow64_script_has_budget(const glow64_script *script) {
    for (size_t i = 0; script && i < script->count; i++)
        if (script->steps[i].budget_ms > 0) return true;
    return false;
}

static bool time_frame(void *user, const glow64_frame *frame) {
    glow64_budget *self = user;
    glow64_cost cost = glow64_meter_read(&self->meter, frame);
    double budget_ms = self->director.frame_budget_ms;
    bool is_timed = self->frames->count ? glow64_frames_have(self->frames, frame->index) : frame->index > 0;
    if (!is_timed || budget_ms <= 0) return true;
    glow64_spending *spent = &self->spending;
    if (!spent->timed++ || cost.frame_ms / budget_ms > spent->worst.frame_ms / spent->worst_budget_ms) {
        spent->worst = cost;
        spent->worst_frame = frame->index;
        spent->worst_budget_ms = budget_ms;
    }
    spent->over += cost.frame_ms > budget_ms;
    return true;
}

static void pass_rsp_dma(void *user, uint32_t address, uint32_t size, bool to_rdram) {
    glow64_meter_rsp_dma(&((glow64_budget *)user)->meter, address, size, to_rdram);
}

glow64_budget *glow64_budget_create(const glow64_source *source, const glow64_frames *frames, double budget_ms,
                                    glow64_job *job) {
    glow64_budget *self = glow64_shared_memory(sizeof *self);
    glow64_meter_open(&self->meter, source);
    self->frames = frames;
    self->director = (glow64_director){.budget_ms = budget_ms};
    if (frames->count)
        self->played = (glow64_range){glow64_warm_up_frame(frames->ranges[0].first), glow64_frames_last(frames)};
    *job = (glow64_job){.source = &self->meter.source,
                        .frames = {.ranges = &self->played, .count = frames->count > 0},
                        .director = &self->director,
                        .watcher = {.user = self,
                                    .rdp = glow64_meter_observer(&self->meter),
                                    .show = time_frame,
                                    .rsp_dma = pass_rsp_dma},
                        .least_located = GLOW64_SEVERITY_ERROR,
                        .in_order = true,
                        .quiet = true};
    return self;
}

void glow64_budget_destroy(glow64_budget *self) {
    if (self) glow64_meter_close(&self->meter);
    glow64_shared_free(self, sizeof *self);
}
