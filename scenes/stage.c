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

static void begin_layer(glow64_stage *stage, addblend_resolution_t resolution, addblend_mode_t mode) {
    addblend_layer_t **layer = &stage->layers[resolution];
    if (!*layer) *layer = addblend_layer_new(STAGE_WIDTH, STAGE_HEIGHT, resolution);
    stage->layer = *layer;
    addblend_begin(*layer, mode, stage->screen, stage->effect->has_depth ? &stage->depth : NULL);
}

static void draw_foreground(glow64_stage *stage, const glow64_shape *kept);

// The RDP has this frame's background to draw, so now is the time for the last frame's composite.
static void finish_last_frame(glow64_stage *stage) {
    if (!stage->unfinished.screen) return;
    if (stage->layer) addblend_end(); // it held only smoke
    stage->layer = NULL;
    addblend_composite(stage->unfinished.layer);
    rdpq_attach(stage->unfinished.screen, NULL);
    stage->unfinished.screen = NULL;
    if (stage->unfinished.foreground) draw_foreground(stage, stage->unfinished.foreground);
    rdpq_detach_show();
    stage->paint = PAINT_NOTHING;
}

static void open_layer(glow64_stage *stage, addblend_mode_t mode) {
    glow64_mesh_draw(&stage->mesh);
    finish_last_frame(stage);
    addblend_resolution_t resolution = stage->technique == GLOW64_HALF      ? ADDBLEND_HALF
                                       : stage->technique == GLOW64_QUARTER ? ADDBLEND_QUARTER
                                                                            : ADDBLEND_FULL;
    if (!stage->layer) begin_layer(stage, resolution, mode);
}

// Smoke behind all glows is background too. While the last frame has the layer, any other will do, as it stays black.
static void open_layer_for_smoke(glow64_stage *stage) {
    glow64_mesh_draw(&stage->mesh);
    if (!stage->unfinished.screen) open_layer(stage, stage->composite);
    if (!stage->layer) begin_layer(stage, ADDBLEND_QUARTER, ADDBLEND_ADD);
}

static void add_particles(glow64_stage *stage, glow64_art art, const addblend_particle_t *particles, int count) {
    open_layer(stage, stage->composite);
    addblend_particles(&(addblend_sheet_t){.texture = glow64_stage_art(stage, art)}, particles, count);
    stage->paint = PAINT_NOTHING;
}

static void add_waiting_glows(glow64_stage *stage) {
    for (int art = 0; art < ART_LINE; art++) {
        if (stage->waiting[art].count)
            add_particles(stage, art, stage->waiting[art].particles, stage->waiting[art].count);
        stage->waiting[art].count = 0;
    }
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

// Ends the frame's drawing, and leaves its composite and foreground for later. Returns false if that cannot be.
static bool leave_unfinished(glow64_stage *stage, const glow64_shape *foreground) {
    if (!stage->overlaps_frames || (stage->technique != GLOW64_FULL && stage->technique != GLOW64_HALF)) return false;
    add_waiting_glows(stage);
    if (!stage->layer || stage->unfinished.screen) return false;
    addblend_end_drawing();
    stage->unfinished.screen = stage->screen;
    stage->unfinished.layer = stage->layer;
    stage->unfinished.foreground = foreground;
    stage->layer = NULL;
    return true;
}

void glow64_stage_flatten(glow64_stage *stage) {
    glow64_mesh_draw(&stage->mesh);
    add_waiting_glows(stage);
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
    glow64_mesh_draw(&stage->mesh);
    rdpq_set_mode_standard();
    rdpq_mode_filter(FILTER_BILINEAR);
    if (paint == PAINT_SOLID || paint == PAINT_SMOKE) {
        if (glow64_stage_format(stage->technique) == FMT_RGBA16) rdpq_mode_dithering(DITHER_SQUARE_NONE);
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

#define SOLID_COMBINER RDPQ_COMBINER1((PRIM, 0, SHADE_ALPHA, SHADE), (0, 0, 0, 1))

static void draw_foreground(glow64_stage *stage, const glow64_shape *kept) {
    stage->paint = PAINT_NOTHING;
    set_screen_mode(stage, PAINT_SOLID);
    rdpq_mode_combiner(SOLID_COMBINER);
    rdpq_set_prim_color(RGB(0));
    glow64_kept_mesh_draw(&kept->mesh);
}

static void begin_solids(glow64_stage *stage) {
    if (stage->paint == PAINT_SOLID) return;
    glow64_stage_flatten(stage);
    if (stage->layer)
        addblend_declare(ADDBLEND_SOLID, 0, 0, STAGE_WIDTH, STAGE_HEIGHT, 255);
    else
        set_screen_mode(stage, PAINT_SOLID);
    rdpq_mode_combiner(SOLID_COMBINER);
    rdpq_mode_zbuf(stage->tests_depth, stage->tests_depth);
    stage->paint = PAINT_SOLID;
}

static void to_vertex(const glow64_stage *stage, const glow64_corner *corner, glow64_vertex *vertex) {
    color_t color = screen_color(stage, corner->color);
    vertex->x = glow64_quarters(corner->x), vertex->y = glow64_quarters(corner->y);
    vertex->z = (int32_t)(corner->z * INT16_MAX);
    vertex->shade[0] = color.r, vertex->shade[1] = color.g, vertex->shade[2] = color.b;
    vertex->shade[3] = (int32_t)(corner->light * 255);
}

// Three or four corners. Four are cut from the first to the third.
static void draw_solid(glow64_stage *stage, const glow64_corner *corners, int count) {
    static const rdpq_trifmt_t formats[2] = {{.tex_offset = -1, .z_offset = -1}, {.tex_offset = -1}};
    begin_solids(stage);
    glow64_vertex vertices[4];
    for (int i = 0; i < count; i++) to_vertex(stage, &corners[i], &vertices[i < 2 ? 1 - i : i]);
    glow64_mesh_add_strip(&stage->mesh, &formats[stage->tests_depth], vertices, count);
}

void glow64_stage_triangle(glow64_stage *stage, glow64_corner a, glow64_corner b, glow64_corner c) {
    draw_solid(stage, (const glow64_corner[]){a, b, c}, 3);
}

void glow64_stage_quad(glow64_stage *stage, const glow64_corner corners[4]) { draw_solid(stage, corners, 4); }

static glow64_shape *next_kept(glow64_stage *stage) {
    assertf(stage->kept_drawn < STAGE_KEPT, "an effect can have %d fixed parts", STAGE_KEPT);
    return &stage->kept[stage->kept_drawn++];
}

void glow64_stage_scenery(glow64_stage *stage, void (*draw)(glow64_stage *stage), color_t lamp) {
    glow64_shape *kept = next_kept(stage);
    stage->paint = PAINT_NOTHING;
    stage->tests_depth = false;
    begin_solids(stage);
    if (!kept->mesh.words) {
        draw(stage);
        kept->mesh = glow64_mesh_keep(&stage->mesh);
    }
    rdpq_set_prim_color(screen_color(stage, lamp));
    glow64_kept_mesh_draw(&kept->mesh);
    stage->tests_depth = stage->effect->has_depth;
    if (stage->tests_depth) rdpq_mode_zbuf(true, true);
}

void glow64_stage_foreground(glow64_stage *stage, void (*draw)(glow64_stage *stage)) {
    const glow64_shape *kept = &stage->kept[stage->kept_drawn];
    if (!kept->mesh.words || !leave_unfinished(stage, kept)) glow64_stage_scenery(stage, draw, RGB(0));
}

static glow64_box area_of(const glow64_sprite *sprite, float height) {
    float upright = fabsf(cosine(sprite->turn)), on_its_side = fabsf(sine(sprite->turn));
    float across = (upright * sprite->size + on_its_side * height) / 2 + 2;
    float down = (upright * height + on_its_side * sprite->size) / 2 + 2;
    return (glow64_box){sprite->x - across, sprite->y - down, sprite->x + across, sprite->y + down};
}

static void draw_sprite(glow64_stage *stage, glow64_paint paint, glow64_sprite sprite) {
    const surface_t *texture = glow64_stage_art(stage, sprite.art);
    float aspect = sprite.aspect ? sprite.aspect : 1, scale = sprite.size / texture->width;
    const rdpq_blitparms_t parms = {.cx = texture->width / 2,
                                    .cy = texture->height / 2,
                                    .scale_x = scale,
                                    .scale_y = scale * aspect,
                                    .theta = fraction(sprite.turn) * TAU};

    if (glows_in_layer(stage) && paint == PAINT_SMOKE) open_layer_for_smoke(stage);
    if (glows_in_layer(stage) && paint == PAINT_GLOW) open_layer(stage, stage->composite);
    if (stage->layer) {
        if (stage->effect->has_depth) addblend_depth(sprite.z);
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

static bool is_visible(const glow64_sprite *sprite) { return sprite->size >= 1 && sprite->tint.a; }

void glow64_stage_smoke(glow64_stage *stage, glow64_sprite sprite) {
    if (!is_visible(&sprite)) return;
    sprite.size *= glow64_art_reach(sprite.art);
    add_waiting_glows(stage);
    draw_sprite(stage, PAINT_SMOKE, sprite);
}

void glow64_stage_glow(glow64_stage *stage, glow64_sprite sprite) {
    if (!is_visible(&sprite)) return;
    sprite.size *= glow64_art_reach(sprite.art);
    if (!glows_in_layer(stage) || sprite.aspect || sprite.art == ART_RAY) {
        draw_sprite(stage, PAINT_GLOW, sprite);
        return;
    }
    if (stage->paint == PAINT_SOLID) glow64_stage_flatten(stage); // so that a later solid covers it
    if (stage->waiting[sprite.art].count == STAGE_WAITING_GLOWS) add_waiting_glows(stage);
    stage->waiting[sprite.art].particles[stage->waiting[sprite.art].count++] =
        (addblend_particle_t){.x = sprite.x,
                              .y = sprite.y,
                              .z = sprite.z,
                              .size = sprite.size,
                              .color = sprite.tint,
                              .turn = (uint16_t)(int)(sprite.turn * 65536)};
}

void glow64_stage_particles(glow64_stage *stage, glow64_art art, const addblend_particle_t *particles, int count) {
    if (glows_in_layer(stage)) {
        add_particles(stage, art, particles, count);
        return;
    }
    for (const addblend_particle_t *p = particles; p < particles + count; p++) {
        glow64_stage_glow(stage, (glow64_sprite){.art = art,
                                                 .x = p->x,
                                                 .y = p->y,
                                                 .z = p->z,
                                                 .size = p->size,
                                                 .tint = p->color,
                                                 .turn = p->turn * (1.0f / 65536)});
    }
}

// ---- Ribbons ----

static float lower(float a, float b) { return a < b ? a : b; }
static float higher(float a, float b) { return a > b ? a : b; }

static void measure_ribbon(glow64_shape *shape, const glow64_knot *knots, int count) {
    glow64_box area = {STAGE_WIDTH, STAGE_HEIGHT, 0, 0};
    int brightest = 0;
    const float dx = knots[count - 1].x - knots[0].x, dy = knots[count - 1].y - knots[0].y;
    bool bends = dx * dx + dy * dy < 1; // as a ring does
    for (const glow64_knot *knot = knots; knot < knots + count; knot++) {
        float reach = knot->width * 0.5f + 1;
        area.x0 = lower(area.x0, knot->x - reach), area.y0 = lower(area.y0, knot->y - reach);
        area.x1 = higher(area.x1, knot->x + reach), area.y1 = higher(area.y1, knot->y + reach);
        bends = bends || fabsf((knot->x - knots[0].x) * dy - (knot->y - knots[0].y) * dx) > 1;
        if (knot->color.r > brightest) brightest = knot->color.r;
        if (knot->color.g > brightest) brightest = knot->color.g;
        if (knot->color.b > brightest) brightest = knot->color.b;
    }
    shape->area = area;
    shape->peak = (bends ? 2 : 1) * brightest;
}

// Sets the RDP up for a ribbon's triangles, which must be drawn next.
static void begin_ribbon(glow64_stage *stage, glow64_art art, const glow64_shape *shape) {
    const glow64_box *area = &shape->area;
    bool goes_on = stage->paint == PAINT_RIBBON;
    if (!glows_in_layer(stage)) {
        set_screen_mode(stage, PAINT_RIBBON);
        begin_screen_glow(stage, *area);
    } else if (goes_on) {
        addblend_declare_more(area->x0, area->y0, area->x1, area->y1, shape->peak);
    } else {
        glow64_stage_declare(stage, *area, shape->peak);
        rdpq_mode_filter(FILTER_BILINEAR);
        stage->paint = PAINT_RIBBON;
    }
    if (!goes_on) rdpq_mode_combiner(RDPQ_COMBINER_TEX_SHADE);
    // Only t needs to repeat, but libdragon asserts unless s does too.
    static const rdpq_texparms_t repeating = {.s.repeats = REPEAT_INFINITE, .t.repeats = REPEAT_INFINITE};
    if (!goes_on || art != stage->ribbon_art) rdpq_tex_upload(TILE0, glow64_stage_art(stage, art), &repeating);
    stage->ribbon_art = art;
}

static void add_band(glow64_stage *stage, glow64_art art, const glow64_knot *knots, int count, float scroll) {
    enum { PIXELS_PER_REPEAT = 160 };
    const surface_t *texture = glow64_stage_art(stage, art);
    const float scale = stage->technique == GLOW64_HALF ? 0.5f : stage->technique == GLOW64_QUARTER ? 0.25f : 1;
    const float repeat = art == ART_LINE ? 0 : 32.0f * texture->height; // a line is the same all the way down
    // The left and right vertex at each knot. Some libdragons' flags would fill all of it with a pattern first.
#if __has_attribute(uninitialized)
    __attribute__((uninitialized))
#endif
    glow64_vertex edges[STAGE_MOST_KNOTS][2];
    float t = fraction(scroll) * repeat;
    for (int i = 0; i < count; i++) {
        const glow64_knot *knot = &knots[i], *before = &knots[i ? i - 1 : i], *after = &knots[i + (i + 1 < count)];
        float dx = after->x - before->x, dy = after->y - before->y;
        float spread = knot->width * 0.5f * scale / (length(dx, dy) + 0.001f);
        if (repeat) t += length(knot->x - before->x, knot->y - before->y) * repeat * (1.0f / PIXELS_PER_REPEAT);
        for (int side = 0; side < 2; side++, spread = -spread) {
            glow64_vertex *vertex = &edges[i][side];
            vertex->x = glow64_quarters(knot->x * scale + dy * spread);
            vertex->y = glow64_quarters(knot->y * scale - dx * spread);
            vertex->shade[0] = knot->color.r, vertex->shade[1] = knot->color.g, vertex->shade[2] = knot->color.b;
            vertex->shade[3] = 255;
            glow64_vertex_set_texture(vertex, side * 32 * texture->width, (int32_t)t, GLOW64_NEAREST_WEIGHT);
        }
    }
    glow64_mesh_add_strip(&stage->mesh, &TRIFMT_SHADE_TEX, edges[0], 2 * count);
}

void glow64_stage_ribbon(glow64_stage *stage, glow64_art art, const glow64_knot *knots, int count, float scroll) {
    glow64_shape shape;
    measure_ribbon(&shape, knots, count);
    begin_ribbon(stage, art, &shape);
    add_band(stage, art, knots, count, scroll);
    glow64_mesh_draw(&stage->mesh);
    end_screen_glow(stage, shape.area);
}

void glow64_stage_fixed_ribbon(glow64_stage *stage, glow64_art art, int (*make)(const void *shape, glow64_knot *knots),
                               const void *shape) {
    glow64_shape *kept = next_kept(stage);
    if (!kept->mesh.words) {
        glow64_knot knots[STAGE_MOST_KNOTS];
        int count = make(shape, knots);
        measure_ribbon(kept, knots, count);
        glow64_mesh_draw(&stage->mesh);
        add_band(stage, art, knots, count, 0);
        kept->mesh = glow64_mesh_keep(&stage->mesh);
    }
    begin_ribbon(stage, art, kept);
    glow64_kept_mesh_draw(&kept->mesh);
    end_screen_glow(stage, kept->area);
}

bool glow64_stage_draw(glow64_stage *stage, const glow64_scene *scene, uint32_t frame, surface_t *screen) {
    const glow64_effect *effect = scene->effect;
    if (effect != stage->effect || scene->technique != stage->technique)
        for (int i = 0; i < STAGE_KEPT; i++) glow64_kept_mesh_free(&stage->kept[i].mesh);
    stage->effect = effect;
    stage->technique = scene->technique;
    stage->screen = screen;
    stage->kept_drawn = 0;
    stage->tests_depth = effect->has_depth;
    glow64_mesh_start_frame(&stage->mesh);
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
    if (stage->unfinished.screen == screen || leave_unfinished(stage, NULL)) return false;
    glow64_stage_flatten(stage);
    close_layer(stage);
    finish_last_frame(stage);
    return true;
}
