// Buttons and the stick by name, as --press and test files give them.
#pragma once

#include <glow64/playback.h>

#define GLOW64_BUTTON_NAMES "A, B, Z, L, R, Start, Up, Down, Left, Right, C-Up, C-Down, C-Left and C-Right"

typedef struct {
    unsigned port; // from 0
    glow64_controller state;
    bool has_stick;
} glow64_controls;

// Reads "Start", "A+Right" or "stick=80:-40", after "2:" for the second controller. "stick" alone is the stick at rest.
// Returns what follows, or NULL.
const char *glow64_scan_controls(const char *text, glow64_controls *controls);

// The buttons of both. Where both push the stick along an axis, `more` wins.
static inline glow64_controller glow64_add_controllers(glow64_controller state, glow64_controller more) {
    state.buttons |= more.buttons;
    if (more.stick_x) state.stick_x = more.stick_x;
    if (more.stick_y) state.stick_y = more.stick_y;
    return state;
}
