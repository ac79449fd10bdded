#include "brush.h"

// The blender scales by the fog's alpha.
static void blend_at_an_eighth(rdpq_blender_t blender) {
    rdpq_set_fog_color(RGBA32(0, 0, 0, 256 / 8));
    rdpq_mode_blender(blender);
}

static void use_adding_blender(void) { blend_at_an_eighth(RDPQ_BLENDER((IN_RGB, FOG_ALPHA, MEMORY_RGB, ONE))); }

static void change_target(const addblend_brush *brush, addblend_brush_modes next) {
    bool on_screen = next == ADDBLEND_BRUSH_SCREEN_SMOKE;
    if (on_screen == (brush->modes == ADDBLEND_BRUSH_SCREEN_SMOKE)) return;
    rdpq_set_color_image(on_screen ? brush->screen : brush->layer);
    // In 16 bits, every puff of smoke would round the scene down. In the layer, dither would break the bound.
    rdpq_mode_dithering(on_screen ? DITHER_BAYER_NONE : DITHER_NONE_NONE);
}

static void use_modes(addblend_brush *brush, addblend_brush_modes modes) {
    if (brush->modes == modes) return;
    if (brush->modes == ADDBLEND_BRUSH_LENT) {
        rdpq_set_mode_standard();
        rdpq_mode_filter(FILTER_BILINEAR);
        brush->uses_palette = false;
        if (brush->depth_tested) {
            rdpq_mode_zbuf(true, false);
            rdpq_mode_zoverride(true, brush->depth, 0);
        }
    }
    change_target(brush, modes);
    if (modes == ADDBLEND_BRUSH_GLOWS) {
        // The blender's factors have 5 bits, and 1/8 leaves 2 of them, so both alphas scale the colour before it.
        // The second cycle is free: reading the layer takes as long.
        rdpq_mode_combiner(RDPQ_COMBINER2((TEX0, 0, PRIM, 0), (TEX0, 0, PRIM, 0), (COMBINED, 0, COMBINED_ALPHA, 0),
                                          (0, 0, 0, COMBINED)));
        use_adding_blender();
    } else if (brush->modes == ADDBLEND_BRUSH_LENT || brush->modes == ADDBLEND_BRUSH_GLOWS) {
        rdpq_mode_combiner(RDPQ_COMBINER_TEX_FLAT);
        rdpq_mode_blender(RDPQ_BLENDER_MULTIPLY);
    }
    brush->modes = modes;
}

void addblend_brush_start(addblend_brush *brush, const surface_t *layer, const surface_t *screen, bool depth_tested) {
    *brush =
        (addblend_brush){.layer = layer, .screen = screen, .depth_tested = depth_tested, .modes = ADDBLEND_BRUSH_LENT};
    use_modes(brush, ADDBLEND_BRUSH_GLOWS);
}

void addblend_brush_set_depth(addblend_brush *brush, float depth) {
    brush->depth = depth;
    if (brush->depth_tested && brush->modes != ADDBLEND_BRUSH_LENT) rdpq_mode_zoverride(true, depth, 0);
}

static addblend_texels texels_of(const addblend_placed_sprite *sprite, const uint16_t *palette) {
    const surface_t *texture = sprite->texture;
    tex_format_t format = surface_get_format(texture);
    bool indexed = format == FMT_CI4 || format == FMT_CI8;
    assertf(palette || !indexed, "addblend: a %s texture needs addblend_palette first", tex_format_name(format));
    return (addblend_texels){texture->buffer,  format,           texture->stride,
                             sprite->s.texels, sprite->t.texels, indexed ? palette : NULL};
}

static bool same_span(glow64_texel_range a, glow64_texel_range b) { return a.start == b.start && a.end == b.end; }

static bool same_texels(const addblend_texels *a, const addblend_texels *b) {
    return a->buffer == b->buffer && a->format == b->format && a->stride == b->stride && same_span(a->s, b->s) &&
           same_span(a->t, b->t) && a->palette == b->palette;
}

static void load_palette(addblend_brush *brush, const addblend_texels *texels) {
    bool uses_palette = texels->palette != NULL;
    if (uses_palette != brush->uses_palette) rdpq_mode_tlut(uses_palette ? TLUT_RGBA16 : TLUT_NONE);
    brush->uses_palette = uses_palette;
    if (uses_palette) rdpq_tex_upload_tlut((uint16_t *)texels->palette, 0, texels->format == FMT_CI4 ? 16 : 256);
}

void addblend_brush_draw(addblend_brush *brush, addblend_brush_modes modes, const addblend_placed_sprite *sprite,
                         color_t tint) {
    addblend_texels texels = texels_of(sprite, brush->palette);
    use_modes(brush, modes);
    rdpq_set_prim_color(tint);
    if (same_texels(&texels, &brush->loaded)) {
        addblend_sprite_draw(sprite);
        return;
    }
    load_palette(brush, &texels);
    brush->loaded = addblend_sprite_load_and_draw(sprite) ? texels : (addblend_texels){0};
}

void addblend_brush_lend(addblend_brush *brush, addblend_paint_t paint) {
    change_target(brush, ADDBLEND_BRUSH_LENT);
    brush->modes = ADDBLEND_BRUSH_LENT;
    brush->loaded = (addblend_texels){0};
    rdpq_set_mode_standard();
    // The second factor's ZERO is really 1/32, so its colour is the fog's black.
    if (paint == ADDBLEND_SOLID)
        blend_at_an_eighth(RDPQ_BLENDER((IN_RGB, FOG_ALPHA, FOG_RGB, ZERO)));
    else
        use_adding_blender();
}
