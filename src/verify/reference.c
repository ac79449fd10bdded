#include "verify/reference.h"

#include "verify/log_format.h"

#include <glow64/host.h>

#include <string.h>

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

bool glow64_reference_was_released(const char *scene, uint32_t frame, uint32_t checksum) {
    // The table in 0.1.0's gallery ROM.
    static const struct {
        const char *scene;
        uint32_t frame, checksum;
    } released[] = {
        {"flares", 0, 0x1cfcb884},          {"flares", 300, 0x361daa8e},
        {"flares-wrapping", 0, 0x25bdc8fe}, {"flares-eighth", 0, 0x7402f5fd},
        {"explosion", 0, 0x5ca6c0ae},       {"explosion-wrapping", 0, 0x7d508995},
        {"explosion-cpu", 0, 0x5e0c28df},   {"explosion-quarter", 0, 0xd3c2de71},
        {"explosion-ideal", 0, 0x34d2b083}, {"beams", 0, 0xabaa3fe5},
        {"spell", 0, 0x55347ce2},           {"temple", 0, 0x431fab2b},
        {"hundred-layers", 0, 0xc2f01441},  {"playstation", 0, 0xabdcb70f},
        {"blender", 0, 0xd5ae3628},
    };
    for (size_t i = 0; i < sizeof released / sizeof *released; i++)
        if (released[i].checksum == checksum && released[i].frame == frame && strcmp(released[i].scene, scene) == 0)
            return true;
    return false;
}
