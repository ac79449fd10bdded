// Presses at given frames, as --press gives it.
#pragma once

#include "play/frames.h"
#include "script/controls.h"

typedef struct {
    glow64_controls held;
    glow64_range frames;
} glow64_press;

typedef struct {
    glow64_press *items; // the caller frees it
    size_t count;
} glow64_presses;

// Adds presses such as "Start@10", "A+Right@20-50", "stick=80:-40@60-" or "2:Z" (always, on the second
// controller); commas separate several.
bool glow64_presses_add(glow64_presses *presses, const char *text, glow64_error *error);

// What is held while this frame is being made.
glow64_controller glow64_presses_at(const glow64_presses *presses, unsigned port, uint32_t frame);
