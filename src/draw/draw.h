// Triangles and blits, from the same code on the host and on the console.
//
// libdragon's branches disagree about the pixels of a triangle, and of a rotated or cropped blit. These functions
// take the arguments of rdpq_triangle and rdpq_tex_blit, and give one answer everywhere. They need only libdragon.
#pragma once

#include <libdragon.h>

// As rdpq_triangle.
void glow64_draw_triangle(const rdpq_trifmt_t *format, const float *v1, const float *v2, const float *v3);

// As rdpq_tex_blit. `parms` may be NULL.
void glow64_draw_blit(const surface_t *surface, float x, float y, const rdpq_blitparms_t *parms);
// The same, with the `nx` and `ny` that rdpq_blitparms_t had until 2025. `parms` may not be NULL.
void glow64_draw_repeated_blit(const surface_t *surface, float x, float y, const rdpq_blitparms_t *parms, int nx,
                               int ny);
