// A row of the framebuffer on its way through the filters, with one array of bytes per channel.
#pragma once

#include "vi/field.h"
#include "vi/lanes.h"

enum { CHANNELS = 3, FULL_COVERAGE = 7 };

// A line of the screen spans at most four pixels of the framebuffer for each of its own. Index MARGIN is the pixel left
// of the first that it shows, which the divot filter needs. Other filters look two further, and vectors overhang.
enum { MARGIN = 64, ROW_LENGTH = MARGIN + 4 * GLOW64_TV_WIDTH + 8 * MARGIN };

typedef struct {
    _Alignas(VECTOR_BYTES) uint8_t channel[CHANNELS][ROW_LENGTH];
} colors;

typedef struct {
    colors color;
    colors level;                   // the top five bits of each, plus one
    uint8_t coverage[ROW_LENGTH];   // 0 to 7
    uint8_t is_covered[ROW_LENGTH]; // 255 where the coverage is full, and otherwise 0
} source_row;
