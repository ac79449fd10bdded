// How two pictures differ, in numbers, in words and as a picture.
#pragma once

#include "image/image.h"
#include "io/text.h"

typedef struct {
    uint32_t x, y, width, height;
    const char *label; // as the user gave it
} glow64_region;

// Zero asks for an exact match.
typedef struct {
    glow64_region *ignored;
    size_t ignored_count;
    uint32_t tolerance; // a channel may be off by this much
} glow64_compare_rules;

typedef struct {
    uint32_t expected_size[2], actual_size[2]; // width and height; if these differ, the rest is zero
    uint32_t compared;                         // pixels outside the ignored regions
    uint32_t pixels;                           // that differ
    uint32_t largest;                          // difference in one channel
    uint32_t left, top, right, bottom;         // inclusive
} glow64_difference;

// `rules` may be NULL. If `picture` is not, and the sizes agree, it gets the expected picture in dim grey, with
// ignored regions in blue and differences from red (slight) to yellow (large).
glow64_difference glow64_compare(const glow64_image *expected, const glow64_image *actual,
                                 const glow64_compare_rules *rules, glow64_image *picture);

bool glow64_is_ignored(const glow64_compare_rules *rules, uint32_t x, uint32_t y);
// One pixel of the picture of a difference. A distance of 0 is a match.
void glow64_paint_difference(uint8_t *to, const uint8_t *expected, bool ignored, uint8_t distance);

bool glow64_sizes_differ(const glow64_difference *difference);
static inline bool glow64_differs(const glow64_difference *difference) {
    return difference->pixels || glow64_sizes_differ(difference);
}

// As in "12 of 76800 pixels differ, by up to 8, within 10,20 to 13,22". The caller frees it.
char *glow64_describe_difference(const glow64_difference *difference);
// Adds a line for each way in which the rules loosen the comparison.
void glow64_describe_rules(const glow64_compare_rules *rules, glow64_strings *lines);

// Fails if the ignored regions left no pixel, as such a comparison can find nothing.
bool glow64_compared_any(const glow64_difference *difference, glow64_error *error);
