// Decodes tile descriptors for the sampler.
#include "rdp/pipeline.h"

// An axis without a mask always clamps.
INLINE bool clamps(const rdp_tile_axis *axis) { return axis->clamp || !axis->mask; }

INLINE void plan_axis(axis_tables *to, unsigned index, const rdp_tile_axis *axis) {
    const int mask_bits = min32(axis->mask, 10); // texel numbers have ten bits
    to->scale_up[index] = axis->shift > 10 ? 1 << (16 - axis->shift) : 1;
    to->shift_down[index] = axis->shift > 10 ? 0 : axis->shift;
    to->low[index] = axis->low << 3;
    to->least[index] = clamps(axis) ? axis->low << 3 : INT16_MIN;
    to->last[index] = clamps(axis) ? (axis->high << 3) - 1 : INT16_MAX;
    to->clamped[index] = (((axis->high >> 2) - (axis->low >> 2)) & 0x3FF) << 5;
    to->mask[index] = mask_bits ? (1 << mask_bits) - 1 : -1;
    to->mirror_bit[index] = mask_bits ? axis->mirror << mask_bits : 0;
}

INLINE void set_bit(uint8_t *set, unsigned index, bool value) { *set = (*set & ~(1U << index)) | value << index; }

void plan_tiles(pipeline *p, unsigned wanted) {
    tile_tables *to = &p->tiles;
    for (unsigned left = wanted & ~to->current; left; left &= left - 1) {
        const unsigned index = __builtin_ctz(left);
        const rdp_tile *tile = &p->unit.state.tiles[index];
        plan_axis(&to->s, index, &tile->s);
        plan_axis(&to->t, index, &tile->t);
        to->line[index] = 4 * tile->line;
        to->address[index] = 4 * tile->address;
        set_bit(&to->shifted, index, tile->s.shift || tile->t.shift);
        set_bit(&to->clamped, index, clamps(&tile->s) || clamps(&tile->t));
        set_bit(&to->wrapped, index, tile->s.mask || tile->t.mask);
    }
    to->current |= wanted;
}
