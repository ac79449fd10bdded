// Compares a picture with a screenshot of it, from a capture card or an HDMI mod: of any size, with borders, and
// perhaps saved as JPEG.
#pragma once

#include "image/compare.h"
#include "image/screenshot/align.h"

// What a capture can do to black and white.
typedef enum { GLOW64_LEVELS_FULL, GLOW64_LEVELS_NARROWED, GLOW64_LEVELS_WIDENED, GLOW64_LEVELS_COUNT } glow64_levels;

// Errors are in steps of an 8-bit channel, after a blur of about two of the console's pixels.
typedef struct {
    glow64_placement place;
    glow64_levels levels;
    double mean_error, worst_error;
    uint32_t worst_x, worst_y; // in the picture
    double seen;               // how much of the picture is in the screenshot, from 0 to 1
} glow64_likeness;

// A worst error above this is more than scaling and JPEG explain.
enum { GLOW64_SCREENSHOT_TOLERANCE = 8 };

// Reads a PNG or a JPEG.
bool glow64_screenshot_read(const char *path, glow64_image *image, glow64_error *error);

// The rules' tolerance adds to the usual one. If `difference` is not NULL, it is painted as by glow64_compare.
bool glow64_screenshot_compare(const glow64_image *picture, const glow64_image *screenshot,
                               const glow64_compare_rules *rules, glow64_likeness *likeness, glow64_image *difference,
                               glow64_error *error);
