#include "brush.h"

enum {
    COMBINER_WHITE = 254, // 255 times 255
    LEAST_ALPHA = 8,      // that the blender's 5 bits can see
};

// The blender scales by the fog's alpha.
static void set_scale(const addblend_brush *brush) { rdpq_set_fog_color(RGBA32(0, 0, 0, 256 >> brush->precision)); }

static void use_adding_blender(void) { rdpq_mode_blender(RDPQ_BLENDER((IN_RGB, FOG_ALPHA, MEMORY_RGB, ONE))); }

static color_t environment_color(const addblend_brush *brush) {
    // Each run of eight starts further on, so that no threshold keeps to every eighth glow of a pattern.
    static const uint8_t thresholds[8] = {4, 3, 6, 1, 5, 2, 7, 0};
    int threshold = thresholds[(brush->roundings + brush->roundings / 8 * 2) % 8];
    int grey = brush->darkens ? COMBINER_WHITE : threshold >> (ADDBLEND_COARSE - brush->precision);
    return RGBA32(grey, grey, grey, 0);
}

static void change_target(const addblend_brush *brush, addblend_brush_modes next) {
    bool on_screen = next == ADDBLEND_BRUSH_SCREEN_SMOKE;
    if (on_screen == (brush->modes == ADDBLEND_BRUSH_SCREEN_SMOKE)) return;
    rdpq_set_color_image(on_screen ? brush->screen : brush->layer);
    if (brush->screen_depth != brush->layer_depth)
        rdpq_set_z_image(on_screen ? brush->screen_depth : brush->layer_depth);
}

static void set_glow_modes(const addblend_brush *brush) {
    // The blender's factors have 5 bits, and 1/8 leaves 2 of them, so both alphas scale the colour before it.
    // The second cycle is free: reading the layer takes as long.
    if (brush->darkens) {
        rdpq_mode_combiner(RDPQ_COMBINER2((0, TEX0, PRIM, ENV), (TEX0, 0, PRIM, 0), (COMBINED, 0, COMBINED_ALPHA, 0),
                                          (0, 0, 0, COMBINED)));
    } else {
        rdpq_mode_combiner(RDPQ_COMBINER2((TEX0, 0, PRIM, 0), (TEX0, 0, PRIM, 0), (COMBINED, 0, COMBINED_ALPHA, ENV),
                                          (0, 0, 0, COMBINED)));
    }
    use_adding_blender();
}

void addblend_brush_change(addblend_brush *brush, addblend_brush_modes modes) {
    bool was_lent = brush->modes == ADDBLEND_BRUSH_LENT, glows = modes == ADDBLEND_BRUSH_GLOWS;
    if (was_lent) {
        rdpq_set_mode_standard();
        rdpq_mode_filter(FILTER_BILINEAR);
        rdpq_set_env_color(environment_color(brush));
        brush->uses_palette = false;
        if (brush->layer_depth) {
            rdpq_mode_zbuf(true, false);
            rdpq_mode_zoverride(true, brush->depth, 0);
        }
    }
    change_target(brush, modes);
    // In 16 bits, every puff of smoke would round the scene down. In the layer, dither would break the bound.
    if (modes == ADDBLEND_BRUSH_SCREEN_SMOKE) rdpq_mode_dithering(DITHER_SQUARE_NONE);
    if (brush->modes == ADDBLEND_BRUSH_SCREEN_SMOKE) rdpq_mode_dithering(DITHER_NONE_NONE);
    if (glows) {
        if (!was_lent) rdpq_mode_alphacompare(0);
        set_glow_modes(brush);
    } else if (was_lent || brush->modes == ADDBLEND_BRUSH_GLOWS) {
        rdpq_mode_combiner(RDPQ_COMBINER_TEX_FLAT);
        rdpq_mode_blender(RDPQ_BLENDER_MULTIPLY);
        rdpq_mode_alphacompare(LEAST_ALPHA); // where it is clear, this saves the write and keeps the scene's coverage
    }
    brush->modes = modes;
}

void addblend_brush_start(addblend_brush *brush) {
    brush->modes = ADDBLEND_BRUSH_LENT;
    set_scale(brush);
    addblend_brush_use(brush, ADDBLEND_BRUSH_GLOWS);
}

static void send_depth(const addblend_brush *brush) {
    if (brush->layer_depth) rdpq_set_prim_depth_raw((uint16_t)(brush->depth * 0x7FFF), 0);
}

void addblend_brush_set_depth(addblend_brush *brush, float depth) {
    brush->depth = depth;
    if (brush->modes != ADDBLEND_BRUSH_LENT) send_depth(brush);
}

void addblend_brush_coarsen(addblend_brush *brush) {
    brush->precision = ADDBLEND_COARSE;
    set_scale(brush);
    if (brush->modes != ADDBLEND_BRUSH_LENT) rdpq_set_env_color(environment_color(brush));
}

// ---- Textures ----

bool addblend_fits_tmem(const addblend_crop *crop) {
    return glow64_rows_that_fit(surface_get_format(crop->texture), crop->s) >= crop->t.end - crop->t.start;
}

static void draw_piece(const void *outline, glow64_texel_range s, glow64_texel_range t) {
    if (outline) addblend_outline_draw(outline, s, t);
}

static bool same_range(glow64_texel_range a, glow64_texel_range b) { return a.start == b.start && a.end == b.end; }

static ADDBLEND_IN_LINE bool holds(const addblend_brush *brush, const addblend_crop *crop) {
    return addblend_brush_has_texture(brush, crop->texture) && same_range(brush->loaded.s, crop->s) &&
           same_range(brush->loaded.t, crop->t);
}

// `outline` may be NULL.
static void load_and_draw(addblend_brush *brush, const addblend_crop *crop, const addblend_outline *outline) {
    const surface_t *texture = crop->texture;
    tex_format_t format = surface_get_format(texture);
    bool indexed = format == FMT_CI4 || format == FMT_CI8;
    assertf(brush->palette || !indexed, "addblend: a %s texture needs addblend_palette first", tex_format_name(format));
    if (indexed != brush->uses_palette) rdpq_mode_tlut(indexed ? TLUT_RGBA16 : TLUT_NONE);
    brush->uses_palette = indexed;
    if (indexed) rdpq_tex_upload_tlut((uint16_t *)brush->palette, 0, format == FMT_CI4 ? 16 : 256);

    const glow64_pieces pieces = {.surface = texture,
                                  .s = crop->s,
                                  .t = crop->t,
                                  .tile = TILE0,
                                  .filtering = true,
                                  .draw = draw_piece,
                                  .context = outline};
    brush->loaded = (addblend_texels){.buffer = glow64_pieces_draw(&pieces) == 1 ? texture->buffer : NULL,
                                      .format = format,
                                      .stride = texture->stride,
                                      .s = crop->s,
                                      .t = crop->t,
                                      .palette = indexed ? brush->palette : NULL};
}

void addblend_brush_load(addblend_brush *brush, const addblend_crop *crop) {
    if (!holds(brush, crop)) load_and_draw(brush, crop, NULL);
}

void addblend_brush_draw_outline(addblend_brush *brush, const addblend_crop *crop, const addblend_outline *outline,
                                 color_t color) {
    uint64_t *words = addblend_platform_room();
    words[0] = addblend_primitive_color(color);
    addblend_platform_send(words + 1);
    if (holds(brush, crop))
        addblend_outline_draw(outline, crop->s, crop->t);
    else
        load_and_draw(brush, crop, outline);
}

// ---- Glows ----

void addblend_brush_change_rounding(addblend_brush *brush) {
    const uint32_t sync_pipe = 0xE7000000, set_environment_color = 0xFB000000;
    brush->roundings++;
    brush->pixels_rounded = 0;
    // Not through rdpq, whose overlay the RSP would have to load.
    uint64_t *words = addblend_platform_room();
    words[0] = addblend_word(sync_pipe, 0);
    words[1] = addblend_word(set_environment_color, color_to_packed32(environment_color(brush)));
    addblend_platform_send(words + 2);
}

void addblend_brush_draw_particles(addblend_brush *brush, const addblend_crop *sheet, const addblend_frames *frames,
                                   bool turned, int count) {
    addblend_brush_use(brush, ADDBLEND_BRUSH_GLOWS);
    addblend_brush_load(brush, sheet);
    brush->roundings += brush->pixels_rounded > 0;
    brush->pixels_rounded = ADDBLEND_PIXELS_PER_ROUNDING;
    addblend_queue_particles(frames, environment_color(brush), turned, count);
}

void addblend_brush_lend(addblend_brush *brush, addblend_paint_t paint) {
    change_target(brush, ADDBLEND_BRUSH_LENT);
    brush->modes = ADDBLEND_BRUSH_LENT;
    brush->loaded.buffer = NULL;
    rdpq_set_mode_standard();
    // The second factor's ZERO is really 1/32, so its colour is the fog's black.
    if (paint == ADDBLEND_SOLID)
        rdpq_mode_blender(RDPQ_BLENDER((IN_RGB, FOG_ALPHA, FOG_RGB, ZERO)));
    else
        use_adding_blender();
}
