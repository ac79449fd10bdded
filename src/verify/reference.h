// The host's side of a comparison with a console.
#pragma once

#include "catalog.h"
#include "image/image.h"

typedef struct {
    glow64_framebuffer framebuffer;
    uint32_t checksum; // as the log has it
    glow64_image image;
} glow64_reference;

// Draws one frame of a scene. The caller frees `reference->image`.
bool glow64_reference_draw(glow64_reference *reference, const glow64_scene *scene, uint32_t frame, glow64_error *error);

// Whether release 0.1.0 drew the frame with this checksum. Its pictures have moved since, and its logs are still right.
bool glow64_reference_was_released(const char *scene, uint32_t frame, uint32_t checksum);
