// Rules for the images that a draw writes, and for its scissor.
#include "validate/rules.h"

#include "rdp/commands/needs.h"

#include <glow64/rdram.h>

enum {
    IMAGE_ALIGNMENT = 64,
    TESTED_ALIGNMENT = 16, // n64-systemtest draws on such images, and passes on a console
    EXCEPTION_VECTORS_END = 0x400,
    DETACHED = GLOW64_RDRAM_8MIB, // libdragon points an image just past memory when it has none
};

// libdragon puts the height in bits that the RDP ignores. Other code leaves them 0, and so does this.
static unsigned declared_height(uint64_t word) {
    unsigned last_row = bit_field(word, 42, 9) | bit_field(word, 31, 1) << 9;
    return last_row ? last_row + 1 : 0;
}

static void check_address(const glow64_validator *self, uint32_t address, bool is_used) {
    if (address % IMAGE_ALIGNMENT)
        FAIL_IF_SEEN(self, is_used && address % TESTED_ALIGNMENT, RENDER_TARGET,
                     "a colour or depth image is not aligned to 64 bytes");
    if (address < EXCEPTION_VECTORS_END)
        FAIL_IF_SEEN(self, is_used, RENDER_TARGET,
                     "a colour or depth image lies on the exception vectors: is its pointer NULL?");
    if (address > GLOW64_RDRAM_8MIB) NOTE(self, RENDER_TARGET, "a colour or depth image lies past the end of memory");
}

static void check_color_image(const glow64_validator *self) {
    const rdp_image *image = &self->state->color_image;
    check_address(self, image->address, true);
    if (image->size == SIZE_4)
        FAIL(self, RENDER_TARGET, "the colour image has 4 bits a pixel, which the RDP cannot draw");
    else if (image->size == SIZE_8 && image->format != FORMAT_I && image->format != FORMAT_CI)
        NOTE(self, RENDER_TARGET, "an 8-bit colour image is drawn as I8, whatever format it declares");
    else if (image->size > SIZE_8 && image->format != FORMAT_RGBA)
        NOTE(self, RENDER_TARGET, "a 16- or 32-bit colour image is declared as something other than RGBA");
}

static void check_scissor(const glow64_validator *self) {
    const rdp_state *state = self->state;
    rdp_corner from = state->scissor.top_left, to = state->scissor.bottom_right;
    bool includes_right_edge = !uses_combiner(&state->modes);
    if (from.x >= to.x + includes_right_edge || from.y >= to.y)
        NOTE(self, RENDER_TARGET, "the scissor is empty, so nothing is drawn");
    unsigned height = declared_height(self->last_word[RDP_SET_COLOR_IMAGE]);
    if (to.x / 4 > state->color_image.width || (height && to.y / 4U > height))
        NOTE(self, RENDER_TARGET, "the scissor reaches outside the colour image, so a draw can overwrite other memory");
    if (state->modes.cycle_type == CYCLE_COPY && from.x / 4 != 0)
        HANG(self, "copy mode cannot draw with a scissor whose left edge is not 0; use standard mode");
}

void check_target(const glow64_validator *self) {
    const rdp_state *state = self->state;
    if (!was_sent(self, RDP_SET_COLOR_IMAGE) || state->color_image.address == DETACHED) {
        FAIL(self, RENDER_TARGET, "a draw has no colour image: attach a surface first");
        return;
    }
    const char *hang = glow64_rdp_drawing_hang(state);
    if (hang) HANG(self, hang);
    check_color_image(self);

    if (was_sent(self, RDP_SET_SCISSOR))
        check_scissor(self);
    else
        FAIL(self, RENDER_TARGET, "a draw comes before any scissor was set, and a console's is undefined");

    if (was_sent(self, RDP_SET_DEPTH_IMAGE) && state->depth_address != DETACHED)
        check_address(self, state->depth_address, uses_depth(&state->modes));
    else if (uses_depth(&state->modes))
        FAIL(self, RENDER_TARGET, "a draw tests or writes depth without a depth image: attach one, or turn depth off");
}
