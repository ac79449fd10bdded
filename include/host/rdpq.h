// The RDP's registers, one call per command.
#pragma once

#include "graphics.h"
#include "rdpq_macros.h"
#include "rspq.h"

#include <string.h>

#define RDPQ_OVL_ID 0xC0000000U

// The RDP's own commands, for rspq_write.
enum {
    RDPQ_CMD_NOOP = 0x00,
    RDPQ_CMD_TRI = 0x08,
    RDPQ_CMD_TRI_ZBUF,
    RDPQ_CMD_TRI_TEX,
    RDPQ_CMD_TRI_TEX_ZBUF,
    RDPQ_CMD_TRI_SHADE,
    RDPQ_CMD_TRI_SHADE_ZBUF,
    RDPQ_CMD_TRI_SHADE_TEX,
    RDPQ_CMD_TRI_SHADE_TEX_ZBUF,
    RDPQ_CMD_TEXTURE_RECTANGLE = 0x24,
    RDPQ_CMD_TEXTURE_RECTANGLE_FLIP,
    RDPQ_CMD_SYNC_LOAD,
    RDPQ_CMD_SYNC_PIPE,
    RDPQ_CMD_SYNC_TILE,
    RDPQ_CMD_SYNC_FULL,
    RDPQ_CMD_SET_KEY_GB,
    RDPQ_CMD_SET_KEY_R,
    RDPQ_CMD_SET_CONVERT,
    RDPQ_CMD_SET_SCISSOR,
    RDPQ_CMD_SET_PRIM_DEPTH,
    RDPQ_CMD_SET_OTHER_MODES,
    RDPQ_CMD_LOAD_TLUT,
    RDPQ_CMD_DEBUG,
    RDPQ_CMD_SET_TILE_SIZE,
    RDPQ_CMD_LOAD_BLOCK,
    RDPQ_CMD_LOAD_TILE,
    RDPQ_CMD_SET_TILE,
    RDPQ_CMD_FILL_RECTANGLE,
    RDPQ_CMD_SET_FILL_COLOR,
    RDPQ_CMD_SET_FOG_COLOR,
    RDPQ_CMD_SET_BLEND_COLOR,
    RDPQ_CMD_SET_PRIM_COLOR,
    RDPQ_CMD_SET_ENV_COLOR,
    RDPQ_CMD_SET_COMBINE_MODE_RAW,
    RDPQ_CMD_SET_TEXTURE_IMAGE,
    RDPQ_CMD_SET_Z_IMAGE,
    RDPQ_CMD_SET_COLOR_IMAGE,
};

void rdpq_init(void);
void rdpq_close(void);

#define RDPQ_CFG_AUTOSYNCPIPE 1
#define RDPQ_CFG_AUTOSYNCLOAD 2
#define RDPQ_CFG_AUTOSYNCTILE 4
#define RDPQ_CFG_AUTOSCISSOR 8
#define RDPQ_CFG_DEFAULT 0xFFFF

// Each returns the configuration before it.
uint32_t rdpq_config_set(uint32_t config);
uint32_t rdpq_config_enable(uint32_t bits);
uint32_t rdpq_config_disable(uint32_t bits);

// Syncs. A change to a resource that a draw may still be using gets one by itself.

#define AUTOSYNC_TILE(tile) (1 << (tile))
#define AUTOSYNC_TILES 0xFF
#define AUTOSYNC_TMEM(part) (0x100 << (part))
#define AUTOSYNC_TMEMS 0xFF00
#define AUTOSYNC_PIPE 0x10000

// Says what a raw draw uses.
void __rdpq_autosync_use(uint32_t resources); // NOLINT(bugprone-reserved-identifier): libdragon's name

void rdpq_sync_pipe(void);
void rdpq_sync_tile(void);
void rdpq_sync_load(void);
void rdpq_sync_full(void (*callback)(void *), void *argument);
void rdpq_fence(void);
void rdpq_call_deferred(void (*callback)(void *), void *argument);

// Runs `size` bytes of RDP commands, each word a native uint64_t.
void rdpq_exec(void *buffer, int size);
#define rdpq_write(rdp_commands, ...) ((void)(rdp_commands), rspq_write(__VA_ARGS__))

// Images.

void rdpq_set_color_image(const surface_t *surface);
void rdpq_set_z_image(const surface_t *surface);
void rdpq_set_texture_image(const surface_t *surface);

// `offset` is a PhysicalAddr when `index` is 0, and otherwise counts from that lookup address.
void rdpq_set_color_image_raw(uint8_t index, uint32_t offset, tex_format_t format, uint32_t width, uint32_t height,
                              uint32_t stride);
void rdpq_set_z_image_raw(uint8_t index, uint32_t offset);
void rdpq_set_texture_image_raw(uint8_t index, uint32_t offset, tex_format_t format, uint16_t width, uint16_t height);
void rdpq_set_lookup_address(uint8_t index, void *address);

// Coordinates may be integers or floats. The macros here and in rdpq_rect.h pass them on in quarters.
void glow64_set_scissor(int32_t x0, int32_t y0, int32_t x1, int32_t y1);
#define rdpq_set_scissor(x0, y0, x1, y1) glow64_set_scissor(4 * (x0), 4 * (y0), 4 * (x1), 4 * (y1))

// Tiles and TMEM.

typedef enum { TILE0, TILE1, TILE2, TILE3, TILE4, TILE5, TILE6, TILE7 } rdpq_tile_t;
#define RDPQ_TILE_INTERNAL TILE7

typedef struct {
    uint8_t palette;
    struct glow64_tile_axis {
        bool clamp, mirror;
        uint8_t mask;
        int8_t shift;
    } s, t;
} rdpq_tileparms_t;

#define RDPQ_AUTOTMEM 0x8000
#define RDPQ_AUTOTMEM_REUSE(offset) (0x4000 | (offset) / 8)

void rdpq_set_tile(rdpq_tile_t tile, tex_format_t format, int32_t tmem_addr, uint16_t tmem_pitch,
                   const rdpq_tileparms_t *parms);
void rdpq_set_tile_autotmem(int16_t tmem_bytes);

void rdpq_set_tile_size_fx(rdpq_tile_t tile, uint16_t s0, uint16_t t0, uint16_t s1, uint16_t t1);
#define rdpq_set_tile_size(tile, s0, t0, s1, t1) rdpq_set_tile_size_fx(tile, 4 * (s0), 4 * (t0), 4 * (s1), 4 * (t1))

void rdpq_load_tile_fx(rdpq_tile_t tile, uint16_t s0, uint16_t t0, uint16_t s1, uint16_t t1);
void glow64_load_tile(rdpq_tile_t tile, int32_t s0, int32_t t0, int32_t s1, int32_t t1);
#define rdpq_load_tile(tile, s0, t0, s1, t1) glow64_load_tile(tile, 4 * (s0), 4 * (t0), 4 * (s1), 4 * (t1))

void rdpq_load_block(rdpq_tile_t tile, uint16_t s0, uint16_t t0, uint16_t num_texels, uint16_t tmem_pitch);
void rdpq_load_block_fx(rdpq_tile_t tile, uint16_t s0, uint16_t t0, uint16_t num_texels, uint16_t dxt);
void rdpq_load_tlut_raw(rdpq_tile_t tile, int color_idx, int num_colors);

// Colours and constants.

void rdpq_set_fill_color(color_t color);
void rdpq_set_fill_color_stripes(color_t even, color_t odd);
void rdpq_set_fog_color(color_t color);
void rdpq_set_blend_color(color_t color);
void rdpq_set_env_color(color_t color);
void rdpq_set_prim_color(color_t color);
void rdpq_set_prim_lod_frac(uint8_t value);
void rdpq_set_detail_factor(float value);
void rdpq_set_prim_register_raw(color_t color, uint8_t minlod, uint8_t primlod);
void rdpq_set_prim_depth_raw(uint16_t prim_z, int16_t prim_dz);
void rdpq_set_yuv_parms(uint16_t k0, uint16_t k1, uint16_t k2, uint16_t k3, uint16_t k4, uint16_t k5);
void rdpq_set_chromakey_parms(color_t color, int edge_r, int edge_g, int edge_b, int width_r, int width_g, int width_b);

// The mode registers as they are, without the help of rdpq_mode.h.

void rdpq_set_other_modes_raw(uint64_t modes);
void rdpq_change_other_modes_raw(uint64_t mask, uint64_t value);
uint64_t rdpq_get_other_modes_raw(void);
void rdpq_set_combiner_raw(uint64_t combiner);
