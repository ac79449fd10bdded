// A picture as a PNG holds it: opaque, with 8 bits each of red, green and blue.
#pragma once

#include <glow64/error.h>
#include <glow64/playback.h>

// Twice the RDP's largest image each way, and room for a screenshot of a 4K or 8K monitor.
enum { GLOW64_IMAGE_MAX_SIDE = 8192 };

bool glow64_image_size_allowed(uint32_t width, uint32_t height, glow64_error *error);

typedef struct {
    uint32_t width, height;
    uint8_t *rgb; // rows from the top, without padding
} glow64_image;

// Makes an image, zeroed or in use, this size. Its pixels are then undefined.
void glow64_image_resize(glow64_image *image, uint32_t width, uint32_t height);
void glow64_image_free(glow64_image *image);

static inline size_t glow64_image_size(const glow64_image *image) { return (size_t)image->width * image->height * 3; }
static inline uint8_t *glow64_image_at(const glow64_image *image, uint32_t x, uint32_t y) {
    return image->rgb + ((size_t)y * image->width + x) * 3;
}

typedef enum {
    GLOW64_VIEW_FRAMEBUFFER,
    // What the video interface sends. Its filters see black around the framebuffer, so that the picture does not depend
    // on what a program's heap happens to hold there.
    GLOW64_VIEW_TV,
    GLOW64_VIEW_TV_OF_MEMORY, // they see what memory holds
} glow64_view;

// Resizes `image`, which is left empty if video is off.
void glow64_image_from_frame(glow64_image *image, const glow64_frame *frame, glow64_view view);

// These two resize `image` and fill it with a framebuffer's own pixels. A 5-bit value is widened as v << 3 | v >> 2.
void glow64_image_from_rdram(glow64_image *image, const glow64_rdram *rdram, const glow64_framebuffer *framebuffer);
// `pixels` are big-endian, and stand for the memory at the framebuffer's address.
void glow64_image_from_pixels(glow64_image *image, const uint8_t *pixels, const glow64_framebuffer *framebuffer);
