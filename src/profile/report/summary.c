#include "profile/report/summary.h"

#include <math.h>

// A processor bounds a frame if it works for this much of it.
static const double bounding_share = 0.8;

const glow64_processor_words glow64_processors_words[GLOW64_PROCESSORS] = {
    [GLOW64_PROCESSOR_CPU] = {.name = "CPU", .key = "cpu", .items = "functions"},
    [GLOW64_PROCESSOR_RSP] = {.name = "RSP", .key = "rsp", .items = "overlays"},
    [GLOW64_PROCESSOR_RDP] = {.name = "RDP", .key = "rdp", .items = "draws"},
};

static glow64_processor busiest_of(const glow64_cost *cost) {
    glow64_processor busiest = GLOW64_PROCESSOR_CPU;
    for (glow64_processor each = 0; each < GLOW64_PROCESSORS; each++)
        if (glow64_cost_of(cost, each) > glow64_cost_of(cost, busiest)) busiest = each;
    return busiest;
}

static double busiest_share(const glow64_cost *cost) {
    return cost->frame_ms > 0 ? fmin(1, glow64_cost_of(cost, busiest_of(cost)) / cost->frame_ms) : 1;
}

const char *glow64_bound_of(const glow64_cost *cost) {
    if (!cost->has_cpu) return NULL;
    return busiest_share(cost) >= bounding_share ? glow64_processors_words[busiest_of(cost)].key : "waits";
}

glow64_profile_summary glow64_summarize_profile(const glow64_profile *profile) {
    glow64_profile_summary summary = {.mean.has_cpu = profile->has_cpu, .slowest = profile->frames};
    double count = (double)profile->frame_count, elapsed_ms = 0;
    for (const glow64_profiled_frame *frame = profile->frames; frame < profile->frames + profile->frame_count;
         frame++) {
        summary.mean.cpu_ms += frame->cost.cpu_ms / count;
        summary.mean.rsp_ms += frame->cost.rsp_ms / count;
        summary.mean.rdp_ms += frame->cost.rdp_ms / count;
        summary.mean.frame_ms += frame->cost.frame_ms / count;
        if (frame->cost.frame_ms > summary.slowest->cost.frame_ms) summary.slowest = frame;
        summary.late_frames += frame->cost.frame_ms > 1000 / profile->field_rate;
        elapsed_ms += frame->elapsed_ms;
    }
    // While spare buffers fill, frames are made faster than they are shown.
    if (profile->has_cpu) summary.frame_rate = fmin(1000 * count / elapsed_ms, profile->field_rate);
    return summary;
}

char *glow64_profile_conclusion(const glow64_profile *profile, const glow64_profile_summary *summary) {
    if (!profile->has_cpu)
        return glow64_format("There is no frame rate, since only a ROM has a console's CPU to time. With libdragon "
                             "installed, a scene is timed as a ROM.");
    char *text = glow64_format("A console shows %.1f frames a second.", summary->frame_rate);
    double field_ms = 1000 / profile->field_rate;
    if (summary->late_frames) {
        glow64_append(&text, " %zu of %zu need%s more than the %.1f ms of a field.", summary->late_frames,
                      profile->frame_count, summary->late_frames == 1 ? "s" : "", field_ms);
    } else {
        glow64_append(&text, " Each fits in the %.1f ms of a field.", field_ms);
    }
    const char *busiest = glow64_processors_words[busiest_of(&summary->mean)].name;
    double share = busiest_share(&summary->mean);
    if (share >= bounding_share) {
        glow64_append(&text, "\nThe %s bounds the frame: it works for %.0f%% of it.", busiest, 100 * share);
    } else {
        glow64_append(&text,
                      "\nThe processors wait for each other: the busiest, the %s, works for %.0f%% of the frame.",
                      busiest, 100 * share);
    }
    return text;
}
