// The .sprite format of libdragon's mksprite, version 4, once it is expanded. All of it is big-endian:
//
//   sprite_t's header │ pixels, padded to 8 bytes │ glow64_sprite_extension │ mipmaps and palette, where it says
#pragma once

#include "io/file.h"

#include <sprite.h>

enum {
    // In sprite_t's flags, where libdragon has no use for it: the sprite is in the host's byte order.
    GLOW64_SPRITE_NATIVE = 0x40,

    GLOW64_SPRITE_VERSION = 4,
    GLOW64_SPRITE_LEVELS = 7, // after the main picture; the last may be a detail texture instead

    GLOW64_SPRITE_HAS_TEXPARMS = 0x08,
    GLOW64_SPRITE_HAS_DETAIL = 0x10,
    GLOW64_SPRITE_FITS_TMEM = 0x20,
    GLOW64_SPRITE_IS_SHQ = 0x40,
};

typedef struct {
    float translate, repeats;
    int16_t scale_log;
    uint8_t mirror, padding;
} glow64_sprite_axis;

typedef struct {
    uint16_t size, version;
    uint32_t palette_offset; // from the start of the sprite; 0 for none
    struct {
        uint16_t width, height;     // 0 for none
        uint32_t format_and_offset; // 8 bits and 24
    } levels[GLOW64_SPRITE_LEVELS];
    uint16_t flags, padding;
    glow64_sprite_axis axes[2], detail_axes[2]; // s, then t
    float detail_blend;
    uint8_t detail_is_main_picture, more_padding[3];
} glow64_sprite_extension;
_Static_assert(sizeof(glow64_sprite_extension) == 124, "the struct is the file's layout");

static inline size_t glow64_sprite_extension_offset(tex_format_t format, size_t width, size_t height) {
    return sizeof(sprite_t) + (TEX_FORMAT_PIX2BYTES(format, width) * height + 7) / 8 * 8;
}

// The oldest files have no flags, and only a depth.
static inline uint8_t glow64_sprite_flags(const sprite_t *sprite) {
    return sprite->flags ? sprite->flags : sprite->bitdepth == 2 ? FMT_RGBA16 : FMT_RGBA32;
}

// NULL in the oldest files.
glow64_sprite_extension *glow64_sprite_extension_of(sprite_t *sprite);

// The pictures and the palette of a sprite.
typedef struct {
    struct glow64_sprite_part {
        size_t offset, size;
        unsigned word;
    } parts[1 + GLOW64_SPRITE_LEVELS + 1];
    size_t count;
} glow64_sprite_parts;

// Checks a file's bytes, which are 8-byte aligned, and turns them into the host's byte order unless they are in it.
bool glow64_sprite_parse(sprite_t *sprite, size_t size, glow64_sprite_parts *parts, glow64_error *error);

// Makes the file that mksprite would of a PNG, with no options. As there, a name like "x.ia8.png" chooses the format.
// A PNG may have GLOW64_PNG_LIMIT bytes and sides of GLOW64_PNG_MOST_SIDE.
enum { GLOW64_PNG_LIMIT = 64 << 20, GLOW64_PNG_MOST_SIDE = 4096 };
bool glow64_sprite_from_png(const char *name, glow64_bytes png, glow64_bytes *sprite, glow64_error *error);
