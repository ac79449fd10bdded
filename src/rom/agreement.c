// Makes libdragon, on either of its branches, draw what the host draws. rom.mk has the linker send every call of a
// function that is named in WRAP() here; REAL() is libdragon's own. The linker cannot redirect a call within one of
// libdragon's files, so a function that others there call needs those wrapped too.
#include "draw.h"

#include <math.h>

#define WRAP(name) __wrap_##name
#define REAL(name)                                                                                                     \
    ({                                                                                                                 \
        extern __typeof__(WRAP(name)) __real_##name;                                                                   \
        __real_##name;                                                                                                 \
    })

// The same code on both sides.

void WRAP(rdpq_triangle)(const rdpq_trifmt_t *format, const float *v1, const float *v2, const float *v3) {
    glow64_draw_triangle(format, v1, v2, v3);
}

void WRAP(rdpq_tex_blit)(const surface_t *surface, float x, float y, const rdpq_blitparms_t *parms) {
    glow64_draw_blit(surface, x, y, parms);
}

float WRAP(fm_sinf)(float x) { return sinf(x); }

float WRAP(fm_sinf_approx)(float x, int roughness __attribute__((unused))) { return sinf(x); }

float WRAP(fm_cosf)(float x) { return cosf(x); }

void WRAP(fm_sincosf)(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }

float WRAP(fm_atan2f)(float y, float x) { return atan2f(y, x); }

// libdragon's CPU side adjusts each rectangle for the cycle type that it believes in, and these three calls can leave
// it believing in the wrong one. When it knows of none, it leaves the adjustment to the RSP, which is always right.

extern struct {
    uint32_t resources_in_use : 17, batching : 1, cycle_type : 2, cycle_type_after_batch : 2;
} rdpq_tracking;

static void forget_cycle_type(void) { rdpq_tracking.cycle_type = rdpq_tracking.cycle_type_after_batch = 0; }

void WRAP(rdpq_mode_pop)(void) {
    REAL(rdpq_mode_pop)();
    forget_cycle_type();
}

void WRAP(__rdpq_change_other_modes)(uint32_t offset, uint32_t kept, uint32_t value) {
    REAL(__rdpq_change_other_modes)(offset, kept, value);
    forget_cycle_type();
}

// A block may pop a mode that was pushed outside it.
void WRAP(rspq_block_run)(rspq_block_t *block) {
    forget_cycle_type();
    REAL(rspq_block_run)(block);
}

// `preview` drops a filled rectangle that is less than a pixel wide or high, and `trunk` does not.

void WRAP(__rdpq_fill_rectangle)(uint32_t last_corner, uint32_t first_corner) {
    int width = (last_corner >> 12 & 0xFFF) - (first_corner >> 12 & 0xFFF);
    int height = (last_corner & 0xFFF) - (first_corner & 0xFFF);
    if (width >= 4 && height >= 4) REAL(__rdpq_fill_rectangle)(last_corner, first_corner);
}

void WRAP(__rdpq_fill_rectangle_offline)(int32_t x0, int32_t y0, int32_t x1, int32_t y1) {
    __rdpq_fill_rectangle_inline(x0, y0, x1, y1);
}

void WRAP(__rdpq_fill_rectangle_fx)(int32_t x0, int32_t y0, int32_t x1, int32_t y1) {
    __rdpq_fill_rectangle_inline(x0, y0, x1, y1);
}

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

extern tex_loader_t last_tload;

int WRAP(rdpq_tex_upload_sub)(rdpq_tile_t tile, const surface_t *texture, const rdpq_texparms_t *parms, int s0, int t0,
                              int s1, int t1) {
    int bytes = REAL(rdpq_tex_upload_sub)(tile, texture, parms, s0, t0, s1, t1);
    if (parms && parms->palette != last_tload.tileparms.palette) {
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
    uint8_t uploaded_palette = last_tload.tileparms.palette;
    if (parms) last_tload.tileparms.palette = parms->palette;
    int bytes = REAL(rdpq_tex_reuse_sub)(tile, parms, s0, t0, s1, t1);
    last_tload.tileparms.palette = uploaded_palette;
    return bytes;
}

int WRAP(rdpq_tex_reuse)(rdpq_tile_t tile, const rdpq_texparms_t *parms) {
    return rdpq_tex_reuse_sub(tile, parms, 0, 0, last_tload.rect.width, last_tload.rect.height);
}

// Later versions of libdragon accept this combination, and these assert. The filter never changes the framebuffer.
void WRAP(display_init)(resolution_t size, bitdepth_t depth, uint32_t buffers, gamma_t gamma,
                        filter_options_t filters) {
    if (filters == FILTERS_DISABLED && depth == DEPTH_16_BPP && size.width <= 320) filters = FILTERS_RESAMPLE;
    REAL(display_init)(size, depth, buffers, gamma, filters);
}
