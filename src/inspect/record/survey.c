#include "inspect/record/survey.h"

#include "hazards/watch.h"
#include "io/text.h"
#include "validate/usage.h"

uint16_t rows_in_memory(uint32_t address, uint32_t stride, uint32_t rows) {
    return address < GLOW64_RDRAM_8MIB && stride ? min32(rows, (GLOW64_RDRAM_8MIB - address) / stride) : 0;
}

const glow64_framebuffer *survey_depth_image_at(const frame_survey *survey, uint32_t address) {
    for (const glow64_framebuffer *image = survey->depth_images; image < survey->depth_images + SURVEY_DEPTH_IMAGES;
         image++)
        if (address - image->address < image->stride * image->height) return image;
    return NULL;
}

// It is as wide as the colour image, and the scissor stands for its height.
static void note_depth_image(frame_survey *survey, const rdp_state *state) {
    uint32_t address = rdp_depth_layout(state).address, width = state->color_image.width;
    glow64_framebuffer *image = survey->depth_images, *end = image + SURVEY_DEPTH_IMAGES;
    while (image < end && (image->address != address || image->width != width)) image++;
    if (image == end) {
        image = &survey->depth_images[survey->latest_depth_image++ % SURVEY_DEPTH_IMAGES];
        *image = (glow64_framebuffer){.address = address, .stride = 2 * width, .width = width, .bytes_per_pixel = 2};
    }
    if (scissored_height(state) > image->height)
        image->height = rows_in_memory(address, image->stride, scissored_height(state));
}

static void on_command(void *user, const glow64_rdp_command *command) {
    frame_survey *survey = user;
    audit_command(survey->audit, command);
    if (command->is_primitive && uses_depth(&command->state->modes)) note_depth_image(survey, command->state);
}

static void on_dma(void *user, uint32_t address, uint32_t size, bool to_rdram) {
    audit_rsp_dma(((frame_survey *)user)->audit, address, size, to_rdram);
}

static bool on_show(void *user, const glow64_frame *frame) {
    frame_survey *survey = user;
    if (frame->index > survey->index) return false;
    survey->result = audit_end_frame(survey->audit, frame);
    survey->screen = frame->framebuffer;
    survey->frames_seen = frame->index + 1;
    return frame->index < survey->index;
}

glow64_playback survey_playback(frame_survey *survey) {
    survey->audit = glow64_allocated(audit_create(false));
    return (glow64_playback){.rdp = {.user = survey, .follow = on_command},
                             .user = survey,
                             .show = on_show,
                             .rsp_dma = on_dma,
                             .looks_at = glow64_look_at_nothing};
}

void survey_end(frame_survey *survey) {
    audit_destroy(survey->audit);
    survey->audit = NULL;
}
