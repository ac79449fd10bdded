// rdpq_tex.h's uploads. They use the same loads and tiles as libdragon's, since programs can tell: a block load
// overwrites the descriptor of the next tile.
#include "host/context.h"
#include "host/rdpq/images.h"
#include "host/rdpq/tmem.h"

#include "base/bits.h"

#include <rdpq_tex.h>

// What rdpq_texparms_t makes of one direction of a texture.
typedef struct {
    int size;
    int start_shift, end_shift; // of the tile's edges, in quarters of a texel
} texture_axis;

typedef struct {
    tex_format_t format;
    int pitch;
    texture_axis s, t;
    rdpq_tileparms_t tile_parms;
} texture_layout;

static struct uploads {
    int depth; // of rdpq_tex_multi_begin
    int bytes, limit;
    texture_layout latest; // of format FMT_NONE before the first
    rdpq_texparms_t latest_parms;
} uploads;

void glow64_textures_reset(void) { uploads = (struct uploads){0}; }

static void apply_axis(const struct glow64_texture_axis *parms, const texture_axis *axis, struct glow64_tile_axis *tile,
                       const char names[2]) {
    bool repeated = parms->repeats > 1;
    assertf(!repeated || __builtin_popcount(axis->size) == 1,
            "Mirror and/or wrapping on %c axis allowed only with %c dimension (%i tx) = power of 2", names[0], names[1],
            axis->size);
    if (repeated) tile->mirror = parms->mirror;
    if (parms->repeats > 0) tile->mask = repeated ? __builtin_ctz(axis->size) : 0;
    tile->shift = (int8_t)parms->scale_log;
    tile->clamp = parms->repeats * (float)axis->size < 1024;
    assertf(!tile->clamp || parms->translate >= 0, "Translation %c (%f) cannot be negative with active clamping",
            names[0], parms->translate);
}

// A tile that repeats a few times clamps after the last.
static void shift_edges(const struct glow64_texture_axis *parms, texture_axis *axis, bool clamps) {
    float more = clamps && parms->repeats > 0 ? (parms->repeats - 1) * (float)axis->size : 0;
    axis->start_shift = (int)(4 * parms->translate);
    axis->end_shift = (int)(4 * (parms->translate + more));
}

static void apply_parms(texture_layout *layout, const rdpq_texparms_t *parms) {
    assertf(layout->s.size > 0 && layout->t.size > 0,
            "The sub rectangle of a texture can't be of negative size (%i,%i)", layout->s.size, layout->t.size);
    assertf(parms->s.repeats >= 0 && parms->t.repeats >= 0, "Repetition count (%f, %f) cannot be negative",
            parms->s.repeats, parms->t.repeats);
    layout->tile_parms.palette = parms->palette;
    apply_axis(&parms->s, &layout->s, &layout->tile_parms.s, "SX");
    apply_axis(&parms->t, &layout->t, &layout->tile_parms.t, "TY");
    // libdragon asks whether s clamps, for t too.
    shift_edges(&parms->s, &layout->s, layout->tile_parms.s.clamp);
    shift_edges(&parms->t, &layout->t, layout->tile_parms.s.clamp);
}

static void set_tile(rdpq_tile_t tile, const texture_layout *layout, int tmem_addr) {
    rdpq_set_tile(tile, layout->format, tmem_addr, layout->pitch, &layout->tile_parms);
}

static void set_tile_size(rdpq_tile_t tile, const texture_layout *layout, int s0, int t0) {
    rdpq_set_tile_size_fx(tile, 4 * s0 + layout->s.start_shift, 4 * t0 + layout->t.start_shift,
                          4 * (s0 + layout->s.size) + layout->s.end_shift,
                          4 * (t0 + layout->t.size) + layout->t.end_shift);
}

// Load Block is the quicker load, for whole rows that lie end to end. Its count of rows is rounded up, and must not
// have gained a word by the last of them.
static bool loads_as_block(const surface_t *texture, const texture_layout *layout, int t0) {
    int row_bytes = TEX_FORMAT_PIX2BYTES(layout->format, layout->s.size), words = layout->pitch / 8;
    if (t0 % 2 || !words || row_bytes != texture->stride || row_bytes % (layout->format == FMT_RGBA32 ? 16 : 8))
        return false;
    int step = glow64_rows_per_word(words), gain_per_row = step * words - GLOW64_ONE_ROW;
    return layout->t.size * gain_per_row < step;
}

static int load(const tex_loader_t *loader, const rdpq_texparms_t *parms, int s0, int t0, int s1, int t1,
                texture_layout *layout) {
    const surface_t *texture = loader->tex;
    tex_format_t format = surface_get_format(texture);
    int bits = TEX_FORMAT_BITDEPTH(format);
    assertf(s0 <= s1, "Invalid texture load: s0:%d s1:%d", s0, s1);
    assertf(t0 <= t1, "Invalid texture load: t0:%d t1:%d", t0, t1);
    assertf(s1 <= texture->width && t1 <= texture->height, "rdpq tex loader does not support clamping/mirroring");
    if (bits == 4) s0 &= ~1, s1 += s1 & 1;

    *layout = (texture_layout){format, glow64_tmem_pitch(format, s1 - s0), .s.size = s1 - s0, .t.size = t1 - t0};
    int bytes = layout->pitch * layout->t.size;
    assertf(bytes <= glow64_tmem_size(format), "A rectangle of size %dx%d format %s is too big to fit in TMEM", s1 - s0,
            t1 - t0, tex_format_name(format));
    if (parms) apply_parms(layout, parms);

    // The RDP cannot load 4-bit texels, and loads blocks of 16-bit ones fastest: a spare tile loads them as wider ones.
    rdpq_tile_t spare = (loader->tile + 1) & 7;
    if (loads_as_block(texture, layout, t0)) {
        tex_format_t wide = bits < 16 ? FMT_RGBA16 : format;
        glow64_set_texture_image_as(texture, wide);
        rdpq_set_tile(spare, wide, loader->tmem_addr, 0, NULL);
        set_tile(loader->tile, layout, loader->tmem_addr);
        rdpq_load_block(spare, 0, t0, TEX_FORMAT_BYTES2PIX(wide, texture->stride) * layout->t.size, texture->stride);
    } else if (bits == 4) {
        glow64_set_texture_image_as(texture, FMT_I8);
        rdpq_set_tile(spare, FMT_I8, loader->tmem_addr, layout->pitch, NULL);
        set_tile(loader->tile, layout, loader->tmem_addr);
        rdpq_load_tile(spare, s0 / 2, t0, s1 / 2, t1);
    } else {
        rdpq_set_texture_image(texture);
        set_tile(loader->tile, layout, loader->tmem_addr);
        rdpq_load_tile(loader->tile, s0, t0, s1, t1);
    }
    set_tile_size(loader->tile, layout, s0, t0);
    return bytes;
}

tex_loader_t tex_loader_init(rdpq_tile_t tile, const surface_t *texture) {
    return (tex_loader_t){.tex = texture, .tile = tile};
}

void tex_loader_set_tmem_addr(tex_loader_t *loader, int tmem_addr) { loader->tmem_addr = tmem_addr; }

int tex_loader_calc_max_height(tex_loader_t *loader, int width) {
    tex_format_t format = surface_get_format(loader->tex);
    assertf(width > 0 && width <= loader->tex->width, "rdpq tex loader does not support clamping/mirroring");
    return glow64_tmem_size(format) / glow64_tmem_pitch(format, width);
}

int tex_loader_load(tex_loader_t *loader, int s0, int t0, int s1, int t1) {
    texture_layout layout;
    return load(loader, NULL, s0, t0, s1, t1, &layout);
}

int rdpq_tex_upload_sub(rdpq_tile_t tile, const surface_t *texture, const rdpq_texparms_t *parms, int s0, int t0,
                        int s1, int t1) {
    uploads.latest_parms = parms ? *parms : (rdpq_texparms_t){0};
    int tmem_addr = uploads.latest_parms.tmem_addr;
    assertf(!uploads.depth || !tmem_addr, "Do not specify a TMEM address while doing a multi-texture upload");
    tex_loader_t loader = {texture, tile, uploads.depth ? RDPQ_AUTOTMEM : tmem_addr};
    int bytes = load(&loader, parms, s0, t0, s1, t1, &uploads.latest);
    if (uploads.depth) {
        uploads.bytes += bytes;
        uploads.limit = min32(uploads.limit, glow64_tmem_capacity(uploads.latest.format));
        assertf(uploads.bytes <= uploads.limit, "Multi-texture upload exceeded TMEM size");
        rdpq_set_tile_autotmem(bytes);
    }
    return bytes;
}

int rdpq_tex_upload(rdpq_tile_t tile, const surface_t *texture, const rdpq_texparms_t *parms) {
    return rdpq_tex_upload_sub(tile, texture, parms, 0, 0, texture->width, texture->height);
}

// Each colour is stored four times, in the upper half.
void rdpq_tex_upload_tlut(uint16_t *tlut, int color_idx, int num_colors) {
    assertf((uintptr_t)tlut % 8 == 0, "TLUT pointer must be 8-byte aligned");
    surface_t palette = surface_make(NULL, FMT_RGBA16, ((num_colors - 1) & 255) + 1, 1, 256 * sizeof *tlut);
    palette.buffer = tlut; // which may have fewer colours, and so is not shared as an image
    glow64_set_texture_image_as(&palette, FMT_RGBA16);
    rdpq_set_tile(RDPQ_TILE_INTERNAL, FMT_I4, GLOW64_TMEM_SIZE / 2 + 8 * color_idx, 256, NULL);
    rdpq_load_tlut_raw(RDPQ_TILE_INTERNAL, 0, num_colors);
}

void rdpq_tex_multi_begin(void) {
    rdpq_set_tile_autotmem(0);
    if (uploads.depth++ == 0) uploads = (struct uploads){.depth = 1, .limit = GLOW64_TMEM_SIZE};
}

// libdragon documents the bytes used, and returns 0.
int rdpq_tex_multi_end(void) {
    assertf(uploads.depth > 0, "incorrect usage of auto-TMEM: unpaired begin/end");
    rdpq_set_tile_autotmem(-1);
    uploads.depth--;
    return 0;
}

int rdpq_tex_reuse_sub(rdpq_tile_t tile, const rdpq_texparms_t *parms, int s0, int t0, int s1, int t1) {
    texture_layout layout = uploads.latest;
    tex_format_t format = layout.format;
    assertf(uploads.depth, "Reusing existing texture needs to be done through multi-texture upload");
    assertf(format != FMT_NONE,
            "Reusing existing texture is not possible without uploading at least one texture first");
    assertf(!parms || !parms->tmem_addr, "Do not specify a TMEM address while reusing an existing texture");
    assertf(s0 >= 0 && t0 >= 0 && s1 <= layout.s.size && t1 <= layout.t.size,
            "Sub coordinates (%i,%i)-(%i,%i) must be within bounds of the texture reused (%ix%i)", s0, t0, s1, t1,
            layout.s.size, layout.t.size);
    assertf(t0 % 2 == 0, "t0=%i must be in multiples of 2 pixels", t0);
    int offset = TEX_FORMAT_PIX2BYTES(format, s0);
    assertf(offset % 8 == 0, "Due to 8-byte texture alignment, for %s format, s0=%i must be in multiples of %i pixels",
            tex_format_name(format), s0, TEX_FORMAT_BYTES2PIX(format, 8));

    layout.s.size = s1 - s0;
    layout.t.size = t1 - t0;
    apply_parms(&layout, parms ? parms : &uploads.latest_parms);
    set_tile(tile, &layout, RDPQ_AUTOTMEM_REUSE(offset + t0 * layout.pitch));
    set_tile_size(tile, &layout, 0, 0);
    return 0;
}

int rdpq_tex_reuse(rdpq_tile_t tile, const rdpq_texparms_t *parms) {
    return rdpq_tex_reuse_sub(tile, parms, 0, 0, uploads.latest.s.size, uploads.latest.t.size);
}
