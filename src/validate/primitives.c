// Rules for triangles and rectangles: each must bring the values that the mode reads.
#include "validate/rules.h"

enum { COPY_STEP = 4 << 10, COPY_LARGEST_STEP = 5 << 10 }; // s5.10: copy mode moves four texels at a time

static void check_attributes(const glow64_validator *self, rdp_opcode opcode) {
    const rdp_modes *modes = &self->state->modes;
    const mode_usage *usage = &self->usage;
    bool triangle = rdp_is_triangle(opcode), takes_texture = usage->computed.texel0 || usage->computed.texel1;
    bool has_shade = triangle && (opcode & TRIANGLE_SHADE), has_depth = triangle && (opcode & TRIANGLE_DEPTH);

    if (takes_texture && !has_texture(opcode))
        FAIL_IF_SEEN(self, usage->texel0 || usage->texel1, PRIMITIVE,
                     "the combiner takes a texture, but the primitive has no texture coordinates");
    if (!takes_texture && has_texture(opcode))
        NOTE(self, PRIMITIVE, "a primitive has texture coordinates, but the combiner takes no texture");
    if (usage->computed.shade && !has_shade)
        FAIL_IF_SEEN(self, usage->shade, PRIMITIVE, "the mode takes SHADE, but the primitive has no vertex colours");
    if (!usage->computed.shade && has_shade)
        NOTE(self, PRIMITIVE, "a triangle has vertex colours, but the mode does not take SHADE");

    if (!uses_depth(modes)) return;
    if (!modes->prim_depth && !has_depth)
        FAIL(self, PRIMITIVE,
             "the mode tests or writes depth, but the primitive has none: turn depth off, or override it");
    if (modes->prim_depth && has_depth) NOTE(self, PRIMITIVE, "a triangle has depth, but the mode overrides it");
    if (modes->prim_depth && !was_sent(self, RDP_SET_PRIM_DEPTH))
        FAIL(self, PRIMITIVE, "the mode overrides depth, but no primitive depth was ever set");
}

static void check_texture_rectangle_mode(const glow64_validator *self) {
    const rdp_modes *modes = &self->state->modes;
    if (modes->perspective && uses_combiner(modes))
        FAIL_IF_SEEN(self, self->usage.texel0 || self->usage.texel1, PRIMITIVE,
                     "a rectangle is drawn with perspective correction on, but it has no W");
    if (modes->mipmap)
        NOTE(self, PRIMITIVE, "a rectangle is drawn with mipmapping on, but it has only one level");
    else if (uses_input(&self->usage, INPUT_LOD_FRACTION))
        NOTE(self, PRIMITIVE, "the combiner takes LOD_FRAC, which in a rectangle is only ever 0 or 255");
}

void check_primitive_kind(const glow64_validator *self, rdp_opcode opcode) {
    const rdp_modes *modes = &self->state->modes;
    if (rdp_is_texture_rectangle(opcode)) check_texture_rectangle_mode(self);
    if (uses_combiner(modes)) {
        check_attributes(self, opcode);
    } else if (opcode == RDP_TEXTURE_RECTANGLE_FLIP) {
        FAIL(self, PRIMITIVE, "a flipped rectangle cannot be drawn in copy or fill mode");
    } else if (modes->cycle_type == CYCLE_COPY && rdp_is_triangle(opcode)) {
        FAIL(self, PRIMITIVE, "a triangle cannot be drawn in copy mode");
    }
}

static void check_triangle(const glow64_validator *self, uint64_t word) {
    const rdp_modes *modes = &self->state->modes;
    bool left_major = bit_field(word, 55, 1), has_mipmaps = bit_field(word, 51, 3);
    if (modes->cycle_type == CYCLE_FILL)
        FAIL_IF_SEEN(self, !left_major, PRIMITIVE,
                     "a triangle is drawn in fill mode, which gives garbage unless its longest side is on the left");
    if (has_mipmaps && !modes->mipmap) NOTE(self, PRIMITIVE, "a triangle has mipmaps, but mipmapping is off");
}

// `first` is s10.5 and `step` is s5.10.
static bool leaves_tile(const rdp_tile_axis *axis, int32_t first, int32_t step, int32_t steps) {
    int32_t last = first + step * max32(steps, 0) / 32;
    return !axis->shift && (min32(first, last) >> 5 < axis->low / 4 || max32(first, last) >> 5 > axis->high / 4);
}

static void check_texture_rectangle(const glow64_validator *self, const uint64_t *words) {
    const rdp_tile *tile = &self->state->tiles[rdp_tile_of(words[0])];
    bool copies = self->state->modes.cycle_type == CYCLE_COPY;
    rdp_corner from = rdp_second_corner(words[0]), to = rdp_first_corner(words[0]);
    int32_t s = (int16_t)(words[1] >> 48), t = (int16_t)(words[1] >> 32);
    int32_t s_step = (int16_t)(words[1] >> 16), t_step = (int16_t)words[1];
    int32_t columns = (to.x - from.x) / 4 + copies, rows = (to.y - from.y) / 4;
    bool leaves_s = leaves_tile(&tile->s, s, copies ? s_step / 4 : s_step, columns - 1);
    bool leaves_t = leaves_tile(&tile->t, t, t_step, rows - 1);
    bool unwrapped_s = leaves_s && !tile->s.mask, unwrapped_t = leaves_t && !tile->t.mask;
    if (!copies) {
        if ((unwrapped_s && !tile->s.clamp) || (unwrapped_t && !tile->t.clamp))
            NOTE(self, TEXTURE,
                 "a rectangle reaches outside a tile that is set neither to repeat nor to clamp; it clamps");
        return;
    }
    if (leaves_s || leaves_t)
        FAIL_IF_SEEN(self, unwrapped_s || unwrapped_t, TEXTURE,
                     "a rectangle reaches outside its tile in copy mode, which cannot clamp");
    if (s_step > COPY_STEP && s_step <= COPY_LARGEST_STEP)
        NOTE(self, PRIMITIVE, "a rectangle is narrowed in copy mode, which skips texels only between groups of four");
    else if (s_step != COPY_STEP)
        FAIL(self, PRIMITIVE, "a rectangle is scaled or mirrored sideways in copy mode, which cannot do that");
}

static void check_fill_scissor(const glow64_validator *self, uint64_t word) {
    unsigned left = self->state->scissor.top_left.x;
    if (left / 4 % 4)
        FAIL_IF_SEEN(self, rdp_is_triangle(rdp_opcode_of(word)) || rdp_second_corner(word).x < left, RENDER_TARGET,
                     "fill mode draws with a scissor whose left edge is not a multiple of 4");
}

void check_primitive(const glow64_validator *self, const uint64_t *words) {
    rdp_opcode opcode = rdp_opcode_of(words[0]);
    if (self->state->modes.cycle_type == CYCLE_FILL) check_fill_scissor(self, words[0]);
    if (rdp_is_triangle(opcode)) check_triangle(self, words[0]);
    if (opcode == RDP_TEXTURE_RECTANGLE && self->usage.texel0) check_texture_rectangle(self, words);
}
