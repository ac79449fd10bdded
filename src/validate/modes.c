// Rules for the render mode: the other modes, the combiner and the blender.
#include "validate/rules.h"

static void check_copy_mode(const glow64_validator *self) {
    const rdp_modes *modes = &self->state->modes;
    if (modes->depth_test || (modes->depth_write && !modes->prim_depth))
        FAIL(self, RENDER_MODE, "copy mode cannot test or write depth");
    if (modes->perspective) FAIL(self, RENDER_MODE, "copy mode cannot correct for perspective");
}

static bool is_set(const rdp_blend_cycle *cycle) { return cycle->p || cycle->a || cycle->q || cycle->b; }

static void check_blender(const glow64_validator *self) {
    const rdp_modes *modes = &self->state->modes;
    const rdp_blend_cycle *first = &modes->blend[0], *second = &modes->blend[1];
    bool two_cycles = modes->cycle_type == CYCLE_TWO;
    if (!modes->force_blend && !modes->antialias && is_set(two_cycles ? second : first))
        NOTE(self, RENDER_MODE, "the blender has a formula, but blending and antialiasing are off, so it does not mix");
    if (self->usage.unread_memory)
        FAIL(self, RENDER_MODE,
             "the blender takes the memory colour with image read off, and a console's is undefined");
    if (!two_cycles) return;

    if (first->b != BLEND_B_ONE_MINUS_A && !rdp_blend_is_just_q(first))
        FAIL_IF_SEEN(self, self->usage.first_blend, RENDER_MODE,
                     "the first of two blender cycles has factors that do not add up to 1: use INV_MUX_ALPHA");
    if (self->usage.late_memory)
        FAIL(self, RENDER_MODE,
             "the first of two blender cycles takes the memory colour, and gets the previous pixel's");
    if (second->a == BLEND_A_SHADE)
        NOTE(self, RENDER_MODE, "the second blender cycle takes SHADE_ALPHA, and gets the next pixel's");
}

static bool same_equation(const rdp_equation *a, const rdp_equation *b) {
    if (rdp_equation_is_just_d(a) && rdp_equation_is_just_d(b)) return a->d == b->d;
    return a->a == b->a && a->b == b->b && a->c == b->c && a->d == b->d;
}

static void check_two_cycle_alpha_test(const glow64_validator *self) {
    const rdp_equation *first = &self->state->combiner[0].alpha, *second = &self->state->combiner[1].alpha;
    const rdp_equation passes_on = {.d = INPUT_COMBINED_ALPHA};
    if (same_equation(second, &passes_on) || same_equation(second, first))
        NOTE(self, COMBINER, "in 2-cycle mode the alpha test sees the next pixel's alpha, so edges move a pixel left");
    else
        FAIL(self, COMBINER, "in 2-cycle mode the alpha test sees the first cycle's alpha, which the second changes");
}

static void check_combiner(const glow64_validator *self) {
    const rdp_modes *modes = &self->state->modes;
    if (!was_sent(self, RDP_SET_COMBINE)) {
        FAIL(self, COMBINER, "a draw comes before any combiner was set, and a console's is undefined");
        return;
    }
    if (self->usage.computed.feedback)
        FAIL_IF_SEEN(self, self->usage.feedback, COMBINER,
                     "the combiner takes COMBINED in its first or only cycle, and gets the previous pixel's");
    uint32_t last_inputs = glow64_rdp_cycle_inputs(&self->state->combiner[1]);
    if (last_inputs & (1U << INPUT_TEXEL1 | 1U << INPUT_TEXEL1_ALPHA))
        FAIL_IF_SEEN(self, self->usage.next_texel, COMBINER,
                     modes->cycle_type == CYCLE_ONE
                         ? "the combiner takes TEX1 in 1-cycle mode, and gets the next pixel's TEX0"
                         : "the second combiner cycle takes the first texture, and gets the next pixel's texel");
    if (modes->cycle_type == CYCLE_TWO && modes->alpha_test && !modes->alpha_test_noise)
        check_two_cycle_alpha_test(self);
}

void check_modes(const glow64_validator *self) {
    const rdp_modes *modes = &self->state->modes;
    if (self->usage.noise)
        FAIL(self, NOISE, "a draw uses the RDP's noise, which is different on a console and changes with every frame");
    if (modes->cycle_type == CYCLE_COPY) check_copy_mode(self);
    if (!uses_combiner(modes)) return;
    check_blender(self);
    check_combiner(self);
    if ((modes->sharpen || modes->detail) && !modes->mipmap)
        FAIL_IF_SEEN(self, self->usage.texel0 || self->usage.texel1, RENDER_MODE,
                     "sharpened and detail textures need mipmapping on");
}
