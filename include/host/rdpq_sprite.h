// Sprites as textures, with their palette, mipmaps and detail.
#pragma once

#include "rdpq_tex.h"

int rdpq_sprite_upload(rdpq_tile_t tile, sprite_t *sprite, const rdpq_texparms_t *parms);
void rdpq_sprite_blit(sprite_t *sprite, float x0, float y0, const rdpq_blitparms_t *parms);
