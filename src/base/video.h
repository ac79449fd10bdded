// The video interface's registers, and the picture that they describe.
#pragma once

#include <glow64/playback.h>

enum {
    VI_CONTROL,
    VI_ORIGIN,
    VI_WIDTH,
    VI_INTERRUPT_LINE,
    VI_CURRENT_LINE,
    VI_BURST,
    VI_HALF_LINES,
    VI_LINE_LENGTH,
    VI_LEAP,
    VI_HORIZONTAL_RANGE,
    VI_VERTICAL_RANGE,
    VI_VERTICAL_BURST,
    VI_X_SCALE,
    VI_Y_SCALE,
    VI_REGISTER_COUNT,
};

// All zero if the screen is blank.
glow64_framebuffer glow64_framebuffer_of(const uint32_t registers[VI_REGISTER_COUNT]);
