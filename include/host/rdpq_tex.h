// Loading textures into TMEM, and drawing surfaces of any size.
#pragma once

#include "rdpq.h"

#define MIRROR_REPEAT true
#define MIRROR_NONE false
#define REPEAT_INFINITE 2048

typedef struct rdpq_texparms_s {
    int tmem_addr;
    int palette;
    struct glow64_texture_axis {
        float translate;
        int scale_log;
        float repeats;
        bool mirror;
    } s, t;
} rdpq_texparms_t;

// Each returns the bytes of TMEM that it took.
int rdpq_tex_upload(rdpq_tile_t tile, const surface_t *texture, const rdpq_texparms_t *parms);
int rdpq_tex_upload_sub(rdpq_tile_t tile, const surface_t *texture, const rdpq_texparms_t *parms, int s0, int t0,
                        int s1, int t1);
void rdpq_tex_upload_tlut(uint16_t *tlut, int color_idx, int num_colors);

// The same three under their older names.
#define rdpq_tex_load rdpq_tex_upload
#define rdpq_tex_load_sub rdpq_tex_upload_sub
#define rdpq_tex_load_tlut rdpq_tex_upload_tlut

// Uploads between these two lie one after the other in TMEM, and another tile can reuse the latest.
void rdpq_tex_multi_begin(void);
int rdpq_tex_multi_end(void);
int rdpq_tex_reuse(rdpq_tile_t tile, const rdpq_texparms_t *parms);
int rdpq_tex_reuse_sub(rdpq_tile_t tile, const rdpq_texparms_t *parms, int s0, int t0, int s1, int t1);

// Loads several parts of one surface in turn.
typedef struct tex_loader_s {
    const surface_t *tex;
    rdpq_tile_t tile;
    int tmem_addr;
} tex_loader_t;

tex_loader_t tex_loader_init(rdpq_tile_t tile, const surface_t *texture);
void tex_loader_set_tmem_addr(tex_loader_t *loader, int tmem_addr);
int tex_loader_calc_max_height(tex_loader_t *loader, int width);
int tex_loader_load(tex_loader_t *loader, int s0, int t0, int s1, int t1);

typedef struct rdpq_blitparms_s {
    rdpq_tile_t tile;
    int s0, t0, width, height;
    bool flip_x, flip_y;
    int cx, cy;
    float scale_x, scale_y;
    float theta;
    bool filtering;
    int nx, ny;
    bool allow_xform; // the host has no transforms for it to allow
} rdpq_blitparms_t;

// Drawn by this project's own arithmetic, on the host and in its ROMs: see docs/accuracy.md.
void rdpq_tex_blit(const surface_t *surface, float x0, float y0, const rdpq_blitparms_t *parms);
