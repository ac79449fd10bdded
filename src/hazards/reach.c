#include "hazards/reach.h"

#include "validate/usage.h"

static bool holds_address(const drawn_image *image, uint32_t address) {
    return address - image->address < image->spoilt_bytes;
}

static void set_image(hazard_reach *self, const rdp_state *state) {
    uint32_t address = state->color_image.address, stride = state->color_image.width * pixel_bytes_of(state);
    unsigned found = 0, oldest = 0;
    for (; found < self->count && self->images[found].address != address; found++)
        if (self->images[found].last_used < self->images[oldest].last_used) oldest = found;
    if (found == REACH_MAX_IMAGES) {
        found = oldest;
        self->everywhere |= self->images[found].spoilt_by;
        self->images[found] = (drawn_image){0};
    }
    self->count += found == self->count;
    drawn_image *image = &self->images[self->current = found];
    image->address = address;
    image->stride = stride;
    image->last_used = ++self->images_set;
}

// How many bytes from the start of the colour image a Fill Rectangle replaces, in whole rows.
static uint32_t cleared_bytes(const rdp_state *state, uint64_t word) {
    const rdp_scissor *scissor = &state->scissor;
    rdp_corner from = rdp_second_corner(word), to = rdp_first_corner(word);
    bool from_start = !(from.x | from.y | scissor->top_left.x | scissor->top_left.y);
    bool whole_rows = min32(to.x, scissor->bottom_right.x) / 4 + 1 >= state->color_image.width;
    if (state->modes.cycle_type != CYCLE_FILL || !from_start || !whole_rows || scissor->interlaced) return 0;
    return min32(to.y / 4 + 1, scissored_height(state)) * state->color_image.width * pixel_bytes_of(state);
}

void reach_follow(hazard_reach *self, const rdp_state *state, uint64_t word) {
    rdp_opcode opcode = rdp_opcode_of(word);
    if (opcode == RDP_SET_COLOR_IMAGE) set_image(self, state);
    if (!(self->in_images & ~self->everywhere)) return;

    drawn_image *current = &self->images[self->current];
    if (opcode == RDP_FILL_RECTANGLE && current->is_displayed && cleared_bytes(state, word) >= current->spoilt_bytes)
        current->spoilt_by = current->spoilt_bytes = 0;
    if (opcode != RDP_SET_TEXTURE_IMAGE) return;
    for (const drawn_image *image = self->images; image < self->images + self->count; image++)
        if (holds_address(image, state->texture_image.address)) self->everywhere |= image->spoilt_by;
}

void reach_spoil(hazard_reach *self, finding_set findings, uint32_t size) {
    if (!size || !self->count) {
        self->everywhere |= findings;
        return;
    }
    drawn_image *image = &self->images[self->current];
    if (!image->spoilt_by) image->first_spoilt = self->images_set;
    image->spoilt_by |= findings;
    image->spoilt_bytes = max32(image->spoilt_bytes, size);
    self->in_images |= findings;
}

finding_set reach_show(hazard_reach *self, const glow64_framebuffer *picture) {
    finding_set shown = 0;
    uint64_t finished = UINT64_MAX; // stays so if the RDP did not draw the picture
    for (drawn_image *image = self->images; image < self->images + self->count; image++) {
        if (!shows_image(picture, image->address)) continue;
        image->is_displayed = true;
        shown |= image->spoilt_by;
        finished = image->last_used;
    }
    for (const drawn_image *image = self->images; image < self->images + self->count; image++) {
        // A game draws ahead, so a buffer can be spoilt before it has ever been shown.
        bool is_next_picture = image->stride == picture->stride && image->first_spoilt > finished;
        if (!image->is_displayed && !is_next_picture) self->everywhere |= image->spoilt_by;
    }
    return shown | self->everywhere;
}
