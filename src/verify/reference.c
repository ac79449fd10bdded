#include "verify/reference.h"

#include "verify/log_format.h"

#include <glow64/host.h>

static bool keep(void *user, const glow64_frame *frame) {
    glow64_reference *reference = user;
    const glow64_framebuffer *shown = &frame->framebuffer;
    reference->framebuffer = *shown;
    reference->checksum = GLOW64_LOG_EMPTY_CHECKSUM;
    for (size_t y = 0; y < shown->height; y++) {
        const uint8_t *row = frame->rdram->bytes + shown->address + y * shown->stride;
        size_t size = (size_t)shown->width * shown->bytes_per_pixel;
        reference->checksum = glow64_log_checksum(reference->checksum, row, size, shown->bytes_per_pixel);
    }
    glow64_image_from_rdram(&reference->image, frame->rdram, shown);
    return false;
}

bool glow64_reference_draw(glow64_reference *reference, const glow64_scene *scene, uint32_t frame,
                           glow64_error *error) {
    *reference = (glow64_reference){0};
    const glow64_host_desc desc = {.playback = {.user = reference, .show = keep}};
    return glow64_host_run(&desc, glow64_scene_program(scene, frame), error) ||
           glow64_fail(error, "%s: %s", scene->name, error->message);
}
