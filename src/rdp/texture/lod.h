// The level of detail: how many texels a pixel spans decides which two tiles it samples, and how they are mixed.
//
// Level n is the mipmap for 2^n texels a pixel. The first cycle takes the level below the pixel's span, the second
// takes the next, and the fraction says how far it is from one to the other.
#pragma once

#include "rdp/texture/perspective.h"

// Texels per pixel, in u10.5.
enum { LOD_ONE = 32, LOD_DISTANT = 0x2000, LOD_SATURATED = 0x4000 };

INLINE i16v distance_along(const i32v from[2], const i32v to[2]) {
    const i16v difference = pack_clamped(to[0] - from[0], to[1] - from[1]);
    return difference ^ difference >> 15;
}

// Where `from` is not extreme, `to` cannot overflow without being too far away as well.
INLINE i16v distance(const projected *from, const projected *to, bool from_is_extreme) {
    const i16v longer = max(distance_along(from->s, to->s), distance_along(from->t, to->t));
    i16v is_unknown = from->behind | to->behind;
    if (__builtin_expect(from_is_extreme, false)) is_unknown |= overflows_divider(from) | overflows_divider(to);
    return min(longer | (is_unknown & LOD_SATURATED), splat(LOD_SATURATED));
}

typedef struct {
    i16v tiles[2]; // counted from the primitive's
    i16v fraction; // s1.8
} level_choice;

// The position of a byte's highest set bit, or 0.
INLINE i16v log2_of_byte(i16v value) {
    static const table of_pairs = {0, 1, 2, 2, 3, 3, 3, 3};
    return choose(value > 15, 4 + pick(of_pairs, value >> 5), pick(of_pairs, value >> 1 & 7));
}

INLINE i16v one_if(i16v mask) { return mask & 1; }

INLINE level_choice choose_levels(const rdp_state *state, i16v lod, unsigned max_level) {
    static const table to_fraction = {0x400, 0x200, 0x100, 0x80, 0x40, 0x20, 0x10, 8};
    const rdp_modes *modes = &state->modes;
    const i16v measured_level = log2_of_byte(lod >> 5 & 0xFF);
    const i16v magnified = lod < LOD_ONE;                                             // less than a texel a pixel
    const i16v distant = (lod >= LOD_DISTANT) | (measured_level >= splat(max_level)); // there is no smaller mipmap
    const i16v level = choose(distant, splat(max_level), measured_level);
    const i16v has_next_level = ~distant & ~magnified;
    const i16v past_level = lod * pick(to_fraction, measured_level) >> 7 & 0xFF; // the bits below the highest

    if (!modes->sharpen && !modes->detail) {
        const i16v fraction = choose(distant, splat(0xFF), past_level & ~magnified);
        return (level_choice){.tiles = {level, level + one_if(has_next_level)}, .fraction = fraction};
    }
    // These two modes go on mixing where the texture is magnified. Sharpening extrapolates, with a negative fraction.
    const i16v up_close = max(lod, splat(state->min_lod)) << 3 | splat(modes->sharpen ? 0x100 : 0);
    const i16v fraction = choose(magnified, up_close, choose(lod == LOD_SATURATED, splat(0xFF), past_level));
    if (!modes->detail) return (level_choice){.tiles = {level, level + one_if(~distant)}, .fraction = fraction};
    // The detail texture takes the first tile, so each mipmap is one tile further on. Only magnified pixels sample it.
    const i16v mipmap = level + 1;
    return (level_choice){.tiles = {choose(magnified, level, mipmap), mipmap + one_if(has_next_level)},
                          .fraction = fraction};
}
