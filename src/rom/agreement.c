// Makes libdragon, on any of its branches, draw what the host draws. The other files here do so for rectangles,
// the display and time.
#include "draw.h"
#include "runtime/faults.h"
#include "wrap.h"

#include <math.h>

// The same code on both sides.

void WRAP(rdpq_triangle)(const rdpq_trifmt_t *format, const float *v1, const float *v2, const float *v3) {
    glow64_draw_triangle(format, v1, v2, v3);
}

void WRAP(rdpq_tex_blit)(const surface_t *surface, float x, float y, const rdpq_blitparms_t *parms) {
#ifdef BLITS_HAVE_ALLOW_XFORM
    if (parms && parms->allow_xform) return REAL(rdpq_tex_blit)(surface, x, y, parms);
#endif
#ifdef BLITS_HAVE_NX
    if (parms) return glow64_draw_repeated_blit(surface, x, y, parms, parms->nx, parms->ny);
#endif
    glow64_draw_blit(surface, x, y, parms);
}

float WRAP(fm_sinf)(float x) { return sinf(x); }

float WRAP(fm_sinf_approx)(float x, int roughness __attribute__((unused))) { return sinf(x); }

float WRAP(fm_cosf)(float x) { return cosf(x); }

void WRAP(fm_sincosf)(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }

float WRAP(fm_atan2f)(float y, float x) { return atan2f(y, x); }

// `preview` clears depth by DMA, which heeds neither the scissor nor a surface's width. Given no value, both branches
// have the RDP fill with the current colour.

void WRAP(__rdpq_clear_z)(const uint16_t *depth) {
    if (depth) rdpq_set_fill_color(color_from_packed16(*depth));
    REAL(__rdpq_clear_z)(NULL);
}

void WRAP(rdpq_clear_z)(uint16_t depth) { WRAP(__rdpq_clear_z)(&depth); }

void WRAP(rdpq_attach_clear)(const surface_t *color, const surface_t *depth) {
    rdpq_attach(color, depth);
    if (depth) rdpq_clear_z(0xFFFC);
    rdpq_mode_push();
    rdpq_set_mode_fill(RGBA32(0, 0, 0, 255));
    rdpq_fill_rectangle(0, 0, color->width, color->height);
    rdpq_set_color_image(color);
    rdpq_mode_pop();
}

// `trunk` ignores rdpq_texparms_t.palette, so the tile is described once more, with it.

#ifdef LAST_TLOAD_SIZE
// The variable is private, and its type is public.
extern tex_loader_t last_tload;
#define HAS_LAST_LOAD (sizeof last_tload == LAST_TLOAD_SIZE)
#else
static tex_loader_t last_tload;
#define HAS_LAST_LOAD false
#endif

int WRAP(rdpq_tex_upload_sub)(rdpq_tile_t tile, const surface_t *texture, const rdpq_texparms_t *parms, int s0, int t0,
                              int s1, int t1) {
    int bytes = REAL(rdpq_tex_upload_sub)(tile, texture, parms, s0, t0, s1, t1);
    if (HAS_LAST_LOAD && parms && parms->palette != last_tload.tileparms.palette) {
        static bool warned;
        if (!warned) debugf(GLOW64_PALETTE_WARNING);
        warned = true;
        last_tload.tileparms.palette = parms->palette;
        int address = last_tload.tmem_addr == RDPQ_AUTOTMEM ? RDPQ_AUTOTMEM_REUSE(0) : last_tload.tmem_addr;
        rdpq_set_tile(tile, surface_get_format(texture), address, last_tload.rect.tmem_pitch, &last_tload.tileparms);
    }
    return bytes;
}

int WRAP(rdpq_tex_upload)(rdpq_tile_t tile, const surface_t *texture, const rdpq_texparms_t *parms) {
    return rdpq_tex_upload_sub(tile, texture, parms, 0, 0, texture->width, texture->height);
}

int WRAP(rdpq_tex_reuse_sub)(rdpq_tile_t tile, const rdpq_texparms_t *parms, int s0, int t0, int s1, int t1) {
    if (!HAS_LAST_LOAD) return REAL(rdpq_tex_reuse_sub)(tile, parms, s0, t0, s1, t1);
    uint8_t uploaded_palette = last_tload.tileparms.palette;
    if (parms) last_tload.tileparms.palette = parms->palette;
    int bytes = REAL(rdpq_tex_reuse_sub)(tile, parms, s0, t0, s1, t1);
    last_tload.tileparms.palette = uploaded_palette;
    return bytes;
}

int WRAP(rdpq_tex_reuse)(rdpq_tile_t tile, const rdpq_texparms_t *parms) {
    if (!HAS_LAST_LOAD) return REAL(rdpq_tex_reuse)(tile, parms);
    return rdpq_tex_reuse_sub(tile, parms, 0, 0, last_tload.rect.width, last_tload.rect.height);
}
