#include "stage.h"

#include "maths.h"
#include "text.h"

#include <string.h>

// Texel * texel's alpha * tint * tint's alpha, as addblend_sprite adds it.
#define GLOW_COMBINER                                                                                                  \
    RDPQ_COMBINER2((TEX0, 0, PRIM, 0), (TEX0, 0, PRIM, 0), (COMBINED, 0, COMBINED_ALPHA, 0), (0, 0, 0, 1))

static bool whole_frame_in_layer(const glow64_stage *stage) {
    return stage->technique == GLOW64_CPU || stage->technique == GLOW64_RSP;
}

static bool glows_in_layer(const glow64_stage *stage) {
    return stage->technique >= GLOW64_CPU && stage->technique <= GLOW64_QUARTER;
}

// The depth buffer has the screen's size, so it cannot hide what a smaller layer holds.
static bool depth_hides_glows(const glow64_stage *stage) {
    return stage->effect->has_depth && stage->technique != GLOW64_HALF && stage->technique != GLOW64_QUARTER;
}

tex_format_t glow64_stage_format(glow64_technique technique) {
    return technique == GLOW64_EIGHTH || technique == GLOW64_IDEAL ? FMT_RGBA32 : FMT_RGBA16;
}

const surface_t *glow64_stage_art(glow64_stage *stage, glow64_art art) {
    if (!stage->art[art].buffer) stage->art[art] = glow64_art_make(art);
    return &stage->art[art];
}

const surface_t *glow64_stage_font(glow64_stage *stage) {
    if (!stage->font.buffer) stage->font = glow64_font_make();
    return &stage->font;
}

// ---- Drawing through addblend ----

static void open_layer(glow64_stage *stage, addblend_mode_t mode) {
    if (stage->layer) return;
    addblend_resolution_t resolution = stage->technique == GLOW64_HALF      ? ADDBLEND_HALF
                                       : stage->technique == GLOW64_QUARTER ? ADDBLEND_QUARTER
                                                                            : ADDBLEND_FULL;
    addblend_layer_t **layer = &stage->layers[resolution];
    if (!*layer) *layer = addblend_layer_new(STAGE_WIDTH, STAGE_HEIGHT, resolution);
    stage->layer = *layer;
    addblend_begin(*layer, mode, stage->screen, depth_hides_glows(stage) ? &stage->depth : NULL);
}

static void close_layer(glow64_stage *stage) {
    if (!stage->layer) return;
    if (stage->converting) stage->converting(true);
    addblend_end();
    if (stage->technique == GLOW64_CPU) {
        rspq_wait();
        cpu_rgba_8888_to_5551(addblend_layer_surface(stage->layer)->buffer, stage->screen->buffer);
    }
    if (stage->converting) stage->converting(false);
    stage->layer = NULL;
}

void glow64_stage_flatten(glow64_stage *stage) {
    if (!whole_frame_in_layer(stage)) close_layer(stage);
    stage->paint = PAINT_NOTHING;
}

float glow64_stage_declare(glow64_stage *stage, glow64_box area, int peak) {
    open_layer(stage, stage->composite);
    stage->paint = PAINT_NOTHING;
    return addblend_declare(ADDBLEND_GLOW, area.x0, area.y0, area.x1, area.y1, peak);
}

// ---- Drawing straight onto the screen ----

static void set_screen_mode(glow64_stage *stage, glow64_paint paint) {
    if (stage->paint == paint) return;
    rdpq_set_mode_standard();
    rdpq_mode_filter(FILTER_BILINEAR);
    if (paint == PAINT_SOLID || paint == PAINT_SMOKE) {
        if (glow64_stage_format(stage->technique) == FMT_RGBA16) rdpq_mode_dithering(DITHER_BAYER_NONE);
    } else if (stage->technique != GLOW64_IDEAL) {
        rdpq_set_fog_color(RGBA32(0, 0, 0, stage->technique == GLOW64_EIGHTH ? 256 / 8 : 255));
        rdpq_mode_blender(RDPQ_BLENDER((IN_RGB, FOG_ALPHA, MEMORY_RGB, ONE)));
    }
    if (paint == PAINT_SMOKE) {
        rdpq_mode_combiner(RDPQ_COMBINER_TEX_FLAT);
        rdpq_mode_blender(RDPQ_BLENDER_MULTIPLY);
    }
    if (paint == PAINT_GLOW) rdpq_mode_combiner(GLOW_COMBINER);
    stage->paint = paint;
}

// No blender dims what is not a glow, so its colour is dimmed beforehand.
static color_t screen_color(const glow64_stage *stage, color_t color) {
    if (stage->technique != GLOW64_EIGHTH) return color;
    return RGBA32(color.r / 8, color.g / 8, color.b / 8, color.a);
}

// ---- The ideal blender is the CPU. The RDP draws each glow alone on black, and the CPU adds that to the screen. ----

typedef struct {
    int x0, y0, x1, y1;
} pixel_box;

static int within(float position, int low, int high) {
    return position < low ? low : position > high ? high : position;
}

// Never empty, as a scissor may not be.
static pixel_box pixels_of(glow64_box area) {
    int x0 = within(area.x0, 0, STAGE_WIDTH - 1), y0 = within(area.y0, 0, STAGE_HEIGHT - 1);
    return (pixel_box){x0, y0, within(area.x1 + 1, x0 + 1, STAGE_WIDTH), within(area.y1 + 1, y0 + 1, STAGE_HEIGHT)};
}

static void begin_screen_glow(glow64_stage *stage, glow64_box area) {
    if (stage->technique != GLOW64_IDEAL) return;
    if (!stage->scratch.buffer) {
        stage->scratch = surface_alloc(FMT_RGBA32, STAGE_WIDTH, STAGE_HEIGHT);
        memset(stage->scratch.buffer, 0, (size_t)stage->scratch.stride * STAGE_HEIGHT);
    }
    rdpq_set_color_image(&stage->scratch);
    pixel_box box = pixels_of(area);
    rdpq_set_scissor(box.x0, box.y0, box.x1, box.y1); // the host copies all that a draw could reach
}

// Of four bytes at once.
static uint32_t clamped_sum(uint32_t a, uint32_t b) {
    const uint32_t top_bits = 0x80808080;
    uint32_t low_sums = (a & ~top_bits) + (b & ~top_bits), carries = ((a & b) | ((a | b) & low_sums)) & top_bits;
    return low_sums | ((a | b) & top_bits) | (carries >> 7) * 255;
}

static void end_screen_glow(glow64_stage *stage, glow64_box area) {
    if (stage->technique != GLOW64_IDEAL) return;
    rdpq_set_color_image(stage->screen);
    rspq_wait();
    uint32_t *glow = stage->scratch.buffer, *screen = stage->screen->buffer;
    pixel_box box = pixels_of(area);
    for (int y = box.y0; y < box.y1; y++) {
        for (int i = y * STAGE_WIDTH + box.x0; i < y * STAGE_WIDTH + box.x1; i++) {
            uint32_t color = glow[i] & ~255U;
            if (!color) continue;
            screen[i] = clamped_sum(screen[i], color);
            glow[i] = 0;
        }
    }
}

// ---- What effects draw ----

static void begin_solids(glow64_stage *stage) {
    if (stage->paint == PAINT_SOLID) return;
    glow64_stage_flatten(stage);
    if (stage->layer)
        addblend_declare(ADDBLEND_SOLID, 0, 0, STAGE_WIDTH, STAGE_HEIGHT, 255);
    else
        set_screen_mode(stage, PAINT_SOLID);
    rdpq_mode_combiner(RDPQ_COMBINER1((PRIM, 0, SHADE_ALPHA, SHADE), (0, 0, 0, 1)));
    rdpq_mode_zbuf(stage->effect->has_depth, stage->effect->has_depth);
    stage->paint = PAINT_SOLID;
}

void glow64_stage_triangle(glow64_stage *stage, glow64_corner a, glow64_corner b, glow64_corner c) {
    begin_solids(stage);
    const glow64_corner corners[3] = {a, b, c};
    float vertices[3][7];
    for (int i = 0; i < 3; i++) {
        const glow64_corner *corner = &corners[i];
        color_t color = screen_color(stage, corner->color);
        const float vertex[7] = {corner->x,          corner->y,          corner->z,    color.r * PER_BYTE,
                                 color.g * PER_BYTE, color.b * PER_BYTE, corner->light};
        memcpy(vertices[i], vertex, sizeof vertex);
    }
    const rdpq_trifmt_t format = {.shade_offset = 3, .tex_offset = -1, .z_offset = stage->effect->has_depth ? 2 : -1};
    rdpq_triangle(&format, vertices[0], vertices[1], vertices[2]);
}

void glow64_stage_scenery(glow64_stage *stage, void (*draw)(glow64_stage *stage), color_t lamp) {
    assertf(stage->sceneries_drawn < STAGE_SCENERIES, "an effect can have %d pieces of scenery", STAGE_SCENERIES);
    rspq_block_t **block = &stage->scenery[stage->sceneries_drawn++];
    begin_solids(stage);
    if (!*block) {
        rspq_block_begin();
        draw(stage);
        *block = rspq_block_end();
    }
    rdpq_set_prim_color(screen_color(stage, lamp));
    rspq_block_run(*block);
}

static void forget_scenery(glow64_stage *stage) {
    for (int i = 0; i < STAGE_SCENERIES && stage->scenery[i]; i++) {
        rspq_wait();
        rspq_block_free(stage->scenery[i]);
        stage->scenery[i] = NULL;
    }
}

static glow64_box area_of(const glow64_sprite *sprite, float height) {
    float upright = fabsf(cosine(sprite->turn)), on_its_side = fabsf(sine(sprite->turn));
    float across = (upright * sprite->size + on_its_side * height) / 2 + 2;
    float down = (upright * height + on_its_side * sprite->size) / 2 + 2;
    return (glow64_box){sprite->x - across, sprite->y - down, sprite->x + across, sprite->y + down};
}

static void draw_sprite(glow64_stage *stage, glow64_paint paint, glow64_sprite sprite) {
    if (sprite.size < 1 || !sprite.tint.a) return;
    const surface_t *texture = glow64_stage_art(stage, sprite.art);
    float aspect = sprite.aspect ? sprite.aspect : 1;
    const rdpq_blitparms_t parms = {.cx = texture->width / 2,
                                    .cy = texture->height / 2,
                                    .scale_x = sprite.size / texture->width,
                                    .scale_y = sprite.size * aspect / texture->width,
                                    .theta = fraction(sprite.turn) * TAU};

    if (glows_in_layer(stage)) open_layer(stage, stage->composite);
    if (stage->layer) {
        if (depth_hides_glows(stage)) addblend_depth(sprite.z);
        if (paint == PAINT_GLOW)
            addblend_sprite(texture, sprite.x, sprite.y, &parms, sprite.tint);
        else
            addblend_smoke(texture, sprite.x, sprite.y, &parms, sprite.tint);
        stage->paint = PAINT_NOTHING;
        return;
    }

    set_screen_mode(stage, paint);
    if (stage->effect->has_depth) {
        rdpq_mode_zbuf(true, false);
        rdpq_mode_zoverride(true, sprite.z, 0);
    }
    rdpq_set_prim_color(paint == PAINT_GLOW ? sprite.tint : screen_color(stage, sprite.tint));
    glow64_box area = area_of(&sprite, texture->height * parms.scale_y);
    if (paint == PAINT_GLOW) begin_screen_glow(stage, area);
    rdpq_tex_blit(texture, sprite.x, sprite.y, &parms);
    if (paint == PAINT_GLOW) end_screen_glow(stage, area);
}

void glow64_stage_smoke(glow64_stage *stage, glow64_sprite sprite) { draw_sprite(stage, PAINT_SMOKE, sprite); }
void glow64_stage_glow(glow64_stage *stage, glow64_sprite sprite) { draw_sprite(stage, PAINT_GLOW, sprite); }

static float lower(float a, float b) { return a < b ? a : b; }
static float higher(float a, float b) { return a > b ? a : b; }

static void draw_band(const surface_t *texture, const glow64_knot *knots, int count, float scroll, float scale) {
    rdpq_mode_combiner(RDPQ_COMBINER_TEX_SHADE);
    // Only t needs to repeat, but libdragon asserts unless s does too.
    rdpq_tex_upload(TILE0, texture, &(rdpq_texparms_t){.s.repeats = REPEAT_INFINITE, .t.repeats = REPEAT_INFINITE});
    float edges[2][2][9]; // the left and right vertex at this knot and at the one before
    float t = fraction(scroll) * texture->height;
    for (int i = 0; i < count; i++) {
        const glow64_knot *knot = &knots[i], *before = &knots[i ? i - 1 : i], *after = &knots[i + (i + 1 < count)];
        float dx = after->x - before->x, dy = after->y - before->y;
        float spread = knot->width / 2 / (length(dx, dy) + 0.001f);
        t += length(knot->x - before->x, knot->y - before->y) * texture->height / 160; // pixels a repeat
        for (int side = 0; side < 2; side++) {
            float out = side ? spread : -spread;
            const float vertex[9] = {(knot->x - dy * out) * scale,
                                     (knot->y + dx * out) * scale,
                                     knot->color.r * PER_BYTE,
                                     knot->color.g * PER_BYTE,
                                     knot->color.b * PER_BYTE,
                                     1,
                                     side * texture->width,
                                     t,
                                     1};
            memcpy(edges[i % 2][side], vertex, sizeof vertex);
        }
        if (!i) continue;
        rdpq_triangle(&TRIFMT_SHADE_TEX, edges[0][0], edges[0][1], edges[1][0]);
        rdpq_triangle(&TRIFMT_SHADE_TEX, edges[0][1], edges[1][1], edges[1][0]);
    }
}

void glow64_stage_ribbon(glow64_stage *stage, glow64_art art, const glow64_knot *knots, int count, float scroll) {
    glow64_box area = {STAGE_WIDTH, STAGE_HEIGHT, 0, 0};
    float brightest = 0;
    for (const glow64_knot *knot = knots; knot < knots + count; knot++) {
        float reach = knot->width / 2 + 1;
        area = (glow64_box){lower(area.x0, knot->x - reach), lower(area.y0, knot->y - reach),
                            higher(area.x1, knot->x + reach), higher(area.y1, knot->y + reach)};
        brightest = higher(higher(brightest, knot->color.r), higher(knot->color.g, knot->color.b));
    }
    const surface_t *texture = glow64_stage_art(stage, art);
    if (glows_in_layer(stage)) {
        float scale = glow64_stage_declare(stage, area, 2 * (int)brightest);
        rdpq_mode_zbuf(false, false);
        rdpq_mode_filter(FILTER_BILINEAR);
        draw_band(texture, knots, count, scroll, scale);
    } else {
        set_screen_mode(stage, PAINT_RIBBON);
        begin_screen_glow(stage, area);
        draw_band(texture, knots, count, scroll, 1);
        end_screen_glow(stage, area);
    }
}

void glow64_stage_draw(glow64_stage *stage, const glow64_scene *scene, uint32_t frame, surface_t *screen) {
    const glow64_effect *effect = scene->effect;
    if (effect != stage->effect || scene->technique != stage->technique) forget_scenery(stage);
    stage->effect = effect;
    stage->technique = scene->technique;
    stage->screen = screen;
    stage->sceneries_drawn = 0;
    stage->composite = ADDBLEND_ADD;
    stage->paint = PAINT_NOTHING;

    if (effect->has_depth) {
        if (!stage->depth.buffer) stage->depth = surface_alloc(FMT_RGBA16, STAGE_WIDTH, STAGE_HEIGHT);
        rdpq_attach(&stage->depth, NULL);
        rdpq_clear(color_from_packed16(0xFFFC));
        rdpq_detach();
        rdpq_set_z_image(&stage->depth);
    }
    if (whole_frame_in_layer(stage))
        open_layer(stage, stage->technique == GLOW64_CPU ? ADDBLEND_KEEP : ADDBLEND_REPLACE);
    else if (effect->on_black)
        rdpq_clear(RGB(0));

    effect->draw(stage, (float)(int)((frame % effect->period + effect->start) % effect->period) / (int)effect->period);
    close_layer(stage);
}
