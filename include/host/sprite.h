// Pictures from files. For "rom:/x.sprite" the host reads x.sprite, or else converts x.png as mksprite would.
#pragma once

#include "surface.h"

typedef struct rdpq_texparms_s rdpq_texparms_t;

#define SPRITE_FLAGS_TEXFORMAT 0x1F
#define SPRITE_FLAGS_OWNEDBUFFER 0x20
#define SPRITE_FLAGS_EXT 0x80

typedef struct sprite_s {
    uint16_t width, height;
    uint8_t bitdepth; // in bytes, and only in the oldest files
    union {
        uint8_t format, flags;
    };
    uint8_t hslices, vslices;
    uint32_t data[];
} sprite_t;

typedef struct sprite_detail_s {
    bool use_main_tex;
    float blend_factor;
} sprite_detail_t;

sprite_t *sprite_load(const char *path);
// Turns the file's bytes into the host's byte order, in place and only once.
sprite_t *sprite_load_buf(void *buffer, int size);
void sprite_free(sprite_t *sprite);

tex_format_t sprite_get_format(sprite_t *sprite);
surface_t sprite_get_pixels(sprite_t *sprite);
surface_t sprite_get_tile(sprite_t *sprite, int column, int row);
surface_t sprite_get_lod_pixels(sprite_t *sprite, int level);
int sprite_get_lod_count(sprite_t *sprite);
surface_t sprite_get_detail_pixels(sprite_t *sprite, sprite_detail_t *detail, rdpq_texparms_t *parms);
uint16_t *sprite_get_palette(sprite_t *sprite);
bool sprite_get_texparms(sprite_t *sprite, rdpq_texparms_t *parms);
bool sprite_fits_tmem(sprite_t *sprite);
bool sprite_is_shq(sprite_t *sprite);
