// Setting an image whose format for the RDP is not the surface's own, as texture loads do.
#pragma once

#include <surface.h>

void glow64_set_texture_image_as(const surface_t *surface, tex_format_t format);
