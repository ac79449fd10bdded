// The figures and words that all the accounts of a profile share.
#pragma once

#include "profile/profile.h"

typedef struct {
    const char *name;  // "CPU"
    const char *key;   // "cpu"
    const char *items; // "functions"
} glow64_processor_words;

extern const glow64_processor_words glow64_processors_words[GLOW64_PROCESSORS];

static inline double glow64_cost_of(const glow64_cost *cost, glow64_processor processor) {
    return processor == GLOW64_PROCESSOR_CPU   ? cost->cpu_ms
           : processor == GLOW64_PROCESSOR_RSP ? cost->rsp_ms
                                               : cost->rdp_ms;
}

// What bounds a frame: "cpu", "rsp" or "rdp" if that works for nearly all of it, or else "waits". NULL without the CPU.
const char *glow64_bound_of(const glow64_cost *cost);

typedef struct {
    glow64_cost mean;
    const glow64_profiled_frame *slowest;
    double frame_rate;  // that a console shows; 0 without the CPU
    size_t late_frames; // that need more than a field
} glow64_profile_summary;

glow64_profile_summary glow64_summarize_profile(const glow64_profile *profile);

// The frame rate and what bounds it, in sentences. The caller frees it.
char *glow64_profile_conclusion(const glow64_profile *profile, const glow64_profile_summary *summary);
