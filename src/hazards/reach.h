// Which pictures a wrong draw can change.
//
// It spoils the image that it draws on. If that is a display buffer, the harm ends when the buffer is next cleared, and
// no other buffer is affected. Any other image, and a display buffer that is loaded as a texture, may pass the harm on
// to every later picture.
#pragma once

#include "rdp/commands/state.h"

#include <glow64/playback.h>

// A set of findings, with the bit 1 << index for each.
typedef uint64_t finding_set;

enum { REACH_MAX_IMAGES = 32 };

typedef struct {
    uint32_t address, stride, spoilt_bytes;
    uint64_t last_used, first_spoilt; // by the count of images set
    bool is_displayed;
    finding_set spoilt_by;
} drawn_image;

// Zero is the start of a playback.
typedef struct {
    drawn_image images[REACH_MAX_IMAGES];
    unsigned count, current;
    uint64_t images_set;
    finding_set in_images, everywhere;
} hazard_reach;

// The video may start a row or two into the image that it shows.
static inline bool shows_image(const glow64_framebuffer *picture, uint32_t address) {
    return picture->address - address <= 2 * picture->stride;
}

// Takes each command, with the state that includes it.
void reach_follow(hazard_reach *self, const rdp_state *state, uint64_t word);

// The findings spoil the first `size` bytes of the current colour image. With a size of 0, they may spoil anything.
void reach_spoil(hazard_reach *self, finding_set findings, uint32_t size);

// Returns the findings that can have changed a picture that is being shown.
finding_set reach_show(hazard_reach *self, const glow64_framebuffer *picture);
