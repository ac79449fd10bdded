// Decodes a tile descriptor for the sampler.
#include "rdp/pipeline.h"

INLINE void plan_axis(axis_plan *to, const rdp_tile_axis *axis) {
    // Texel numbers have ten bits. An axis without a mask always clamps.
    int mask_bits = min32(axis->mask, 10);
    to->low = splat(axis->low << 3);
    to->last = splat((axis->high << 3) - 1);
    to->clamped = splat((((axis->high >> 2) - (axis->low >> 2)) & 0x3FF) << 5);
    to->mask = splat((1 << mask_bits) - 1);
    to->mirror_bit = splat(axis->mirror << mask_bits);
    to->shift_up = axis->shift > 10 ? 16 - axis->shift : 0;
    to->shift_down = axis->shift > 10 ? 0 : axis->shift;
    to->shifts = axis->shift;
    to->wraps = mask_bits;
    to->clamps = axis->clamp || !mask_bits;
}

void plan_tile(pipeline *p, unsigned index) {
    // Most combinations of format and size have no name of their own, but all of them sample something.
    static const texel_kind kinds[][4] = {
        [FORMAT_RGBA] = {TEXELS_I4, TEXELS_I8, TEXELS_RGBA16, TEXELS_RGBA32},
        [FORMAT_YUV] = {TEXELS_YUV4, TEXELS_YUV8, TEXELS_YUV16, TEXELS_YUV32},
        [FORMAT_CI] = {TEXELS_INDEX4, TEXELS_I8, TEXELS_RAW16, TEXELS_RAW16},
        [FORMAT_IA] = {TEXELS_IA4, TEXELS_IA8, TEXELS_IA16, TEXELS_RAW16},
        [FORMAT_I] = {TEXELS_I4, TEXELS_I8, TEXELS_RAW16, TEXELS_RAW16},
    };
    const rdp_tile *tile = &p->unit.state.tiles[index];
    tile_plan *to = &p->tiles[index];
    plan_axis(&to->s, &tile->s);
    plan_axis(&to->t, &tile->t);
    to->kind = p->unit.state.modes.palette ? TEXELS_PALETTE : kinds[min32(tile->format, FORMAT_I)][tile->size];
    to->size = tile->size;
    to->yuv = tile->format == FORMAT_YUV;
    to->texel_shift = rdp_texel_shift(tile);
    to->line = splat(4 * tile->line);
    to->address = splat(4 * tile->address);
    to->word_mask =
        splat((to->yuv || to->kind == TEXELS_RGBA32 || to->kind == TEXELS_PALETTE ? TMEM_HALF : TMEM_WORDS) - 1);
    to->palette = splat(tile->palette << 4);
    p->current_tiles |= 1 << index;
}
