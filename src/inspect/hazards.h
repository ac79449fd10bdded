// What works in emulators and fails on a console, found from the commands alone.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum {
    HAZARD_NONE,
    HAZARD_NO_SYNC_PIPE,
    HAZARD_NO_SYNC_TILE,
    HAZARD_NO_SYNC_LOAD,
    HAZARD_NOISE,
    HAZARD_FILL_TRIANGLE,
    HAZARD_NO_SHADE,
    HAZARD_NO_IMAGE_READ,
    HAZARD_KINDS,
} hazard;

// What is wrong and what a console makes of it, as in "a triangle in fill mode: garbage on a console".
const char *hazard_text(hazard kind);
