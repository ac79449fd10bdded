// sprite.h and rdpq_sprite.h.
#include "assets/sprite_file.h"
#include "host/assets/assets.h"
#include "host/system/libc.h"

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
        rdpq_tex_upload_tlut(colors, 16 * bank, format == FMT_CI4 ? 16 : 256);
}

void rdpq_sprite_blit(sprite_t *sprite, float x0, float y0, const rdpq_blitparms_t *parms) {
    assertf(!sprite_is_shq(sprite), "SHQ sprites only work with rdpq_sprite_upload, not rdpq_sprite_blit");
    use_palette(sprite, 0);
    surface_t pixels = sprite_get_pixels(sprite);
    rdpq_tex_blit(&pixels, x0, y0, parms);
}

// Uploading: a sprite is laid out as layers, from the finest texels to the coarsest, which take one tile each.

typedef struct {
    surface_t pixels;
    rdpq_texparms_t parms;
} layer;

typedef struct {
    layer layers[1 + 1 + GLOW64_SPRITE_LEVELS];
    int count;
    int main_layer; // 1 if there is a detail before it
    sprite_detail_t detail;
} layer_stack;

// The detail moves with the main picture, in its own finer texels.
static void follow(struct glow64_texture_axis *detail, const struct glow64_texture_axis *main_axis) {
    detail->translate +=
        main_axis->translate * (float)(int32_t)(1U << ((unsigned)(main_axis->scale_log - detail->scale_log) & 31));
}

static struct glow64_texture_axis coarser(struct glow64_texture_axis axis) {
    axis.scale_log++;
    axis.translate /= 2;
    return axis;
}

static bool can_shift(const rdpq_texparms_t *parms) {
    enum { MOST_SHIFT = 10 };
    return parms->s.scale_log <= MOST_SHIFT && parms->t.scale_log <= MOST_SHIFT;
}

// The last layer may be one that no tile can shift to. libdragon counts it, and leaves it out of TMEM.
static layer_stack lay_out(sprite_t *sprite, rdpq_texparms_t parms) {
    layer_stack stack = {0};
    layer *finest = stack.layers;
    finest->pixels = sprite_get_detail_pixels(sprite, &stack.detail, &finest->parms);
    follow(&finest->parms.s, &parms.s);
    follow(&finest->parms.t, &parms.t);
    stack.count = stack.main_layer = finest->pixels.buffer != NULL;
    for (int level = 0; level <= GLOW64_SPRITE_LEVELS; level++) {
        layer next = {sprite_get_lod_pixels(sprite, level), parms};
        if (!next.pixels.buffer) break;
        stack.layers[stack.count++] = next;
        if (!can_shift(&parms)) break;
        parms.s = coarser(parms.s);
        parms.t = coarser(parms.t);
    }
    return stack;
}

// A detail that is the main picture again shares its texels.
static void upload_layers(rdpq_tile_t first_tile, const layer_stack *stack, bool has_parms) {
    for (int i = stack->detail.use_main_tex; i < stack->count; i++) {
        const layer *next = &stack->layers[i];
        if (i > stack->main_layer && !can_shift(&next->parms)) break;
        rdpq_tex_upload((first_tile + i) & 7, &next->pixels,
                        i == stack->main_layer && !has_parms ? NULL : &next->parms);
        if (i == stack->main_layer && stack->detail.use_main_tex) rdpq_tex_reuse(first_tile, &stack->layers[0].parms);
    }
}

static void set_modes_for(const layer_stack *stack, bool is_shq) {
    if (stack->main_layer) rdpq_set_detail_factor(stack->detail.blend_factor);
    rdpq_mipmap_t kind = stack->main_layer  ? MIPMAP_INTERPOLATE_DETAIL
                         : stack->count > 1 ? MIPMAP_INTERPOLATE
                                            : MIPMAP_NONE;
    rdpq_mode_mipmap(is_shq ? MIPMAP_INTERPOLATE_SHQ : kind, stack->count - 1 - (is_shq && stack->main_layer));
    if (is_shq) rdpq_set_yuv_parms(0, 0, 0, 0, 0, 255); // K5 scales the difference of its two planes
}

int rdpq_sprite_upload(rdpq_tile_t tile, sprite_t *sprite, const rdpq_texparms_t *parms) {
    assertf(sprite_fits_tmem(sprite), "sprite doesn't fit in TMEM");
    rdpq_texparms_t chosen = parms ? *parms : (rdpq_texparms_t){0};
    bool has_parms = parms || sprite_get_texparms(sprite, &chosen);
    layer_stack stack = lay_out(sprite, chosen);
    rdpq_tex_multi_begin();
    upload_layers(tile, &stack, has_parms);
    set_modes_for(&stack, sprite_is_shq(sprite));
    use_palette(sprite, chosen.palette);
    return rdpq_tex_multi_end();
}
