// sprite.h and rdpq_sprite.h.
#include "assets.h"
#include "libc.h"
#include "sprite_file.h"

#include <libdragon.h>

// Loading

static void require_expanded(const void *sprite) {
    assertf(memcmp(sprite, "DCA", 3) != 0,
            "Sprite is compressed: use sprite_load() instead of reading the file manually");
}

sprite_t *sprite_load_buf(void *buffer, int size) {
    assertf(size >= (int)sizeof(sprite_t), "Sprite buffer too small (sz=%d)", size);
    assertf((uintptr_t)buffer % 8 == 0, "a sprite's buffer must be aligned to 8 bytes");
    require_expanded(buffer);
    glow64_sprite_adopt(buffer, size, "sprite_load_buf");
    return buffer;
}

sprite_t *sprite_load(const char *path) {
    sprite_t *sprite = glow64_asset_load(path, true, NULL);
    sprite->flags |= SPRITE_FLAGS_OWNEDBUFFER;
    return sprite;
}

void sprite_free(sprite_t *sprite) {
    if (sprite->flags & SPRITE_FLAGS_OWNEDBUFFER) glow64_free(sprite);
}

// Its parts

static bool has_flag(sprite_t *sprite, unsigned flag) {
    const glow64_sprite_extension *extension = glow64_sprite_extension_of(sprite);
    return extension && extension->flags & flag;
}

bool sprite_fits_tmem(sprite_t *sprite) { return has_flag(sprite, GLOW64_SPRITE_FITS_TMEM); }
bool sprite_is_shq(sprite_t *sprite) { return has_flag(sprite, GLOW64_SPRITE_IS_SHQ); }

// Every use of a sprite starts here. One that a program fills in itself is native too, and has no extension.
tex_format_t sprite_get_format(sprite_t *sprite) {
    require_expanded(sprite);
    assertf(sprite->flags & GLOW64_SPRITE_NATIVE || !(sprite->flags & SPRITE_FLAGS_EXT),
            "this sprite's bytes are in the console's order: pass them through sprite_load_buf() first");
    return glow64_sprite_flags(sprite) & SPRITE_FLAGS_TEXFORMAT;
}

surface_t sprite_get_pixels(sprite_t *sprite) {
    return surface_make_linear(sprite->data, sprite_get_format(sprite), sprite->width, sprite->height);
}

surface_t sprite_get_tile(sprite_t *sprite, int column, int row) {
    assertf(sprite->hslices && sprite->vslices, "the sprite has no tiles");
    int width = sprite->width / sprite->hslices, height = sprite->height / sprite->vslices;
    surface_t pixels = sprite_get_pixels(sprite);
    return surface_make_sub(&pixels, column * width, row * height, width, height);
}

surface_t sprite_get_lod_pixels(sprite_t *sprite, int level) {
    assertf(level >= 0 && level <= GLOW64_SPRITE_LEVELS, "a sprite has no level %d", level);
    if (level == 0) return sprite_get_pixels(sprite);
    const glow64_sprite_extension *extension = glow64_sprite_extension_of(sprite);
    if (!extension || !extension->levels[level - 1].width) return (surface_t){0};
    uint32_t where = extension->levels[level - 1].format_and_offset;
    return surface_make_linear((uint8_t *)sprite + (where & 0xFFFFFF), where >> 24, extension->levels[level - 1].width,
                               extension->levels[level - 1].height);
}

int sprite_get_lod_count(sprite_t *sprite) {
    int count = 0;
    for (int level = 0; level <= GLOW64_SPRITE_LEVELS; level++)
        count += sprite_get_lod_pixels(sprite, level).buffer != NULL;
    return count;
}

uint16_t *sprite_get_palette(sprite_t *sprite) {
    const glow64_sprite_extension *extension = glow64_sprite_extension_of(sprite);
    return extension && extension->palette_offset ? (uint16_t *)sprite + extension->palette_offset / 2 : NULL;
}

static struct glow64_texture_axis texture_axis(glow64_sprite_axis axis) {
    return (struct glow64_texture_axis){axis.translate, axis.scale_log, axis.repeats, axis.mirror};
}

static void get_parms(const glow64_sprite_axis axes[2], rdpq_texparms_t *parms) {
    if (parms) *parms = (rdpq_texparms_t){.s = texture_axis(axes[0]), .t = texture_axis(axes[1])};
}

bool sprite_get_texparms(sprite_t *sprite, rdpq_texparms_t *parms) {
    if (!has_flag(sprite, GLOW64_SPRITE_HAS_TEXPARMS)) return false;
    get_parms(glow64_sprite_extension_of(sprite)->axes, parms);
    return true;
}

surface_t sprite_get_detail_pixels(sprite_t *sprite, sprite_detail_t *detail, rdpq_texparms_t *parms) {
    if (!has_flag(sprite, GLOW64_SPRITE_HAS_DETAIL)) return (surface_t){0};
    const glow64_sprite_extension *extension = glow64_sprite_extension_of(sprite);
    if (detail) *detail = (sprite_detail_t){extension->detail_is_main_picture, extension->detail_blend};
    get_parms(extension->detail_axes, parms);
    return sprite_get_lod_pixels(sprite, extension->detail_is_main_picture ? 0 : GLOW64_SPRITE_LEVELS);
}

// Drawing

static void use_palette(sprite_t *sprite, int bank) {
    tex_format_t format = sprite_get_format(sprite);
    uint16_t *colors = sprite_get_palette(sprite);
    rdpq_mode_tlut(rdpq_tlut_from_format(format));
    if (colors && rdpq_tlut_from_format(format) != TLUT_NONE)
        rdpq_tex_upload_tlut(colors, 16 * bank, 1 << TEX_FORMAT_BITDEPTH(format));
}

void rdpq_sprite_blit(sprite_t *sprite, float x0, float y0, const rdpq_blitparms_t *parms) {
    assertf(!sprite_is_shq(sprite), "SHQ sprites only work with rdpq_sprite_upload, not rdpq_sprite_blit");
    use_palette(sprite, 0);
    surface_t pixels = sprite_get_pixels(sprite);
    rdpq_tex_blit(&pixels, x0, y0, parms);
}

// The detail moves with the main picture, in its own finer texels.
static void follow(struct glow64_texture_axis *detail, const struct glow64_texture_axis *main_axis) {
    detail->translate +=
        main_axis->translate * (float)(int32_t)(1U << ((unsigned)(main_axis->scale_log - detail->scale_log) & 31));
}

// A detail texture takes the first tile, and the main picture the next. Returns whether there is one.
static bool upload_with_detail(rdpq_tile_t tile, sprite_t *sprite, const rdpq_texparms_t *parms) {
    sprite_detail_t detail;
    rdpq_texparms_t detail_parms;
    surface_t pixels = sprite_get_pixels(sprite),
              detail_pixels = sprite_get_detail_pixels(sprite, &detail, &detail_parms);
    if (!detail_pixels.buffer) return false;
    rdpq_set_detail_factor(detail.blend_factor);
    if (parms) follow(&detail_parms.s, &parms->s), follow(&detail_parms.t, &parms->t);
    if (!detail.use_main_tex) rdpq_tex_upload(tile, &detail_pixels, &detail_parms);
    rdpq_tex_upload((tile + 1) & 7, &pixels, parms);
    if (detail.use_main_tex) rdpq_tex_reuse(tile, &detail_parms);
    return true;
}

// Into the tiles after `tile`. Returns how many levels libdragon counts, which includes one too small to upload.
static int upload_mipmaps(rdpq_tile_t tile, sprite_t *sprite, rdpq_texparms_t parms) {
    enum { MOST_SHIFT = 10 };
    for (int level = 1; level <= GLOW64_SPRITE_LEVELS; level++) {
        surface_t pixels = sprite_get_lod_pixels(sprite, level);
        if (!pixels.buffer) return level - 1;
        parms.s.scale_log++, parms.t.scale_log++;
        parms.s.translate /= 2, parms.t.translate /= 2;
        if (parms.s.scale_log > MOST_SHIFT || parms.t.scale_log > MOST_SHIFT) return level;
        rdpq_tex_upload((tile + level) & 7, &pixels, &parms);
    }
    return GLOW64_SPRITE_LEVELS;
}

int rdpq_sprite_upload(rdpq_tile_t tile, sprite_t *sprite, const rdpq_texparms_t *parms) {
    assertf(sprite_fits_tmem(sprite), "sprite doesn't fit in TMEM");
    rdpq_texparms_t own_parms = {0};
    if (!parms && sprite_get_texparms(sprite, &own_parms)) parms = &own_parms;

    rdpq_tex_multi_begin();
    surface_t pixels = sprite_get_pixels(sprite);
    bool detailed = upload_with_detail(tile, sprite, parms);
    if (!detailed) rdpq_tex_upload(tile, &pixels, parms);
    int mipmaps = upload_mipmaps(tile + detailed, sprite, parms ? *parms : own_parms);

    if (sprite_is_shq(sprite)) {
        rdpq_mode_mipmap(MIPMAP_INTERPOLATE_SHQ, mipmaps);
        rdpq_set_yuv_parms(0, 0, 0, 0, 0, 255); // K5 scales the difference of its two planes
    } else {
        rdpq_mode_mipmap(detailed  ? MIPMAP_INTERPOLATE_DETAIL
                         : mipmaps ? MIPMAP_INTERPOLATE
                                   : MIPMAP_NONE,
                         mipmaps + detailed);
    }
    use_palette(sprite, parms ? parms->palette : 0);
    return rdpq_tex_multi_end();
}
