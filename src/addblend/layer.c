// A layer's frame: clear what the last one drew, draw without wrapping, and combine with the screen.
#include "brush.h"
#include "platform.h"
#include "tiles.h"

#include <stdlib.h>

enum {
    WHITE = 31,           // in a layer, which holds 1/8 of each colour
    BRIGHTEST = 255,      // beyond this the blender wraps
    WORTH_CLAMPING = 127, // a pass takes every tile above this, so that the next is at least four sprites away
};

struct addblend_layer {
    surface_t surface;
    int width, height; // of the screen
    addblend_tiles tiles;
};

// Between addblend_begin and addblend_end.
static struct {
    addblend_layer_t *layer;
    addblend_mode_t mode;
    surface_t screen; // a copy, since a view from surface_make_sub may be a temporary
    addblend_brush brush;
} frame;

void addblend_init(void) {
    rdpq_init();
    addblend_kernels_open();
    frame.layer = NULL;
}

void addblend_close(void) {
    assertf(!frame.layer, "addblend: a layer is in use: call addblend_end()");
    addblend_kernels_close();
}

static addblend_box whole(const surface_t *surface) { return (addblend_box){0, 0, surface->width, surface->height}; }

addblend_layer_t *addblend_layer_new(int width, int height, addblend_resolution_t resolution) {
    assertf(width > 0 && width <= ADDBLEND_MAX_WIDTH && height > 0 && height <= ADDBLEND_MAX_HEIGHT,
            "addblend: a layer's size is %dx%d, and must be from 4x1 to 640x480", width, height);
    assertf(width % 4 == 0, "addblend: a layer's width is %d, and must be a multiple of 4", width);
    assertf((unsigned)resolution <= ADDBLEND_QUARTER, "addblend: %d is not a resolution", (int)resolution);
    addblend_layer_t *layer = malloc(sizeof *layer);
    assertf(layer, "addblend: no memory for a layer");
    *layer = (addblend_layer_t){.width = width, .height = height, .tiles.resolution = resolution};
    if (resolution != ADDBLEND_FULL) {
        // Scaling up needs the pixels just beyond the screen's right and bottom edges, and DMA reads them in pairs.
        width = ((width >> resolution) + 2 + 3) & ~3;
        height = ((height - 1) >> resolution) + 2;
    }
    layer->surface = surface_alloc(FMT_RGBA32, width, height);
    assertf(layer->surface.buffer, "addblend: no memory for a layer of %dx%d pixels", width, height);
    addblend_tiles_cover(&layer->tiles, whole(&layer->surface), BRIGHTEST);
    return layer;
}

void addblend_layer_free(addblend_layer_t *layer) {
    if (!layer) return;
    assertf(layer != frame.layer, "addblend: the layer is in use: call addblend_end()");
    rspq_wait();
    surface_free(&layer->surface);
    free(layer);
}

const surface_t *addblend_layer_surface(const addblend_layer_t *layer) { return &layer->surface; }

static bool holds_whole_frame(addblend_mode_t mode) { return mode == ADDBLEND_REPLACE || mode == ADDBLEND_KEEP; }

static void check_outside_block(const char *call) {
    assertf(!addblend_platform_in_block(),
            "addblend: %s is inside a block, where the layer's bound cannot see it run: record your own primitives, "
            "and call addblend_declare before running them",
            call);
}

static void check_drawing(const char *call) {
    assertf(frame.layer, "addblend: %s comes before addblend_begin", call);
    check_outside_block(call);
}

static void clear(const addblend_layer_t *layer, addblend_box of_screen) {
    int shift = layer->tiles.resolution;
    addblend_box box = {of_screen.x0 >> shift, of_screen.y0 >> shift, of_screen.x1 >> shift, of_screen.y1 >> shift};
    box = addblend_box_within(box, layer->surface.width, layer->surface.height);
    if (!addblend_box_is_empty(box)) rdpq_fill_rectangle(box.x0, box.y0, box.x1, box.y1);
}

// Neighbouring strips with the same rows are cleared together, since the RDP pauses after each row.
static void clear_touched(addblend_layer_t *layer) {
    rdpq_set_mode_fill(RGBA32(0, 0, 0, 0));
    addblend_box joined = {0};
    for (addblend_box strip = {0}; addblend_tiles_next_touched(&layer->tiles, &strip); joined.x1 = strip.x1) {
        if (strip.x0 == joined.x1 && strip.y0 == joined.y0 && strip.y1 == joined.y1) continue;
        clear(layer, joined);
        joined = strip;
    }
    clear(layer, joined);
    addblend_tiles_forget(&layer->tiles);
}

void addblend_begin(addblend_layer_t *layer, addblend_mode_t mode, const surface_t *screen, const surface_t *depth) {
    addblend_check_init();
    check_outside_block(__func__);
    assertf(!frame.layer, "addblend: a layer is already begun: call addblend_end()");
    assertf(layer, "addblend: the layer is NULL");
    assertf((unsigned)mode <= ADDBLEND_KEEP, "addblend: %d is not a mode", (int)mode);
    addblend_check_surface("screen", screen, FMT_RGBA16);
    assertf(screen->width == layer->width && screen->height == layer->height,
            "addblend: the screen's size is %dx%d, and the layer was made for %dx%d", screen->width, screen->height,
            layer->width, layer->height);
    bool full = layer->tiles.resolution == ADDBLEND_FULL;
    assertf(full || !holds_whole_frame(mode), "addblend: a whole frame needs an ADDBLEND_FULL layer");
    assertf(full || !depth, "addblend: a depth buffer needs an ADDBLEND_FULL layer");
    // The RDP steps through the depth buffer by the width of whatever it draws on.
    assertf(!depth || (depth->stride == 2 * layer->width && screen->stride == depth->stride),
            "addblend: with a depth buffer, its stride and the screen's must both be the layer's width");

    frame.layer = layer;
    frame.mode = mode;
    frame.screen = *screen;
    rdpq_attach(&layer->surface, depth);
    clear_touched(layer);
    addblend_brush_start(&frame.brush, &layer->surface, &frame.screen, depth != NULL);
}

static void composite_touched(const addblend_layer_t *layer) {
    bool fenced = false;
    for (addblend_box strip = {0}; addblend_tiles_next_touched(&layer->tiles, &strip);) {
        addblend_box box = addblend_box_within(strip, layer->width, layer->height);
        if (addblend_box_is_empty(box)) continue;
        if (!fenced) rdpq_fence();
        fenced = true;
        addblend_queue_composite(&layer->surface, layer->tiles.resolution, frame.mode, &frame.screen, box);
    }
}

void addblend_end(void) {
    check_drawing(__func__);
    if (frame.mode == ADDBLEND_REPLACE) addblend_convert(&frame.layer->surface, &frame.screen);
    if (!holds_whole_frame(frame.mode)) composite_touched(frame.layer);
    frame.layer = NULL;
    // Not rdpq_mode_pop: after it, libdragon can draw rectangles for the wrong cycle type.
    rdpq_set_mode_standard();
    rdpq_detach();
}

void addblend_depth(float z) {
    check_drawing(__func__);
    assertf(z >= 0 && z <= 1, "addblend: a depth is %f, and must be from 0 to 1", (double)z);
    addblend_brush_set_depth(&frame.brush, z);
}

void addblend_palette(const uint16_t *colors) {
    check_drawing(__func__);
    frame.brush.palette = colors;
}

static float layer_scale(void) { return 1.0F / (float)(1 << frame.layer->tiles.resolution); }

static addblend_box within_layer(addblend_box box) {
    return addblend_box_within(box, frame.layer->surface.width, frame.layer->surface.height);
}

// Clamps first, if adding `amount` to the box could wrap.
static void make_room(addblend_box box, int amount) {
    addblend_layer_t *layer = frame.layer;
    int room = BRIGHTEST - amount;
    if (addblend_tiles_bound(&layer->tiles, box) > room) {
        addblend_tiles_clamp(&layer->tiles, &layer->surface, whole(&layer->surface),
                             room < WORTH_CLAMPING ? room : WORTH_CLAMPING);
    }
    addblend_tiles_add(&layer->tiles, box, amount);
}

static void place(addblend_placed_sprite *sprite, const surface_t *texture, float x, float y,
                  const rdpq_blitparms_t *parms, float zoom) {
    static const rdpq_blitparms_t default_parms;
    assertf(texture && texture->buffer, "addblend: the texture has no pixels");
    addblend_sprite_place(sprite, texture, x, y, parms ? parms : &default_parms, zoom);
    glow64_texel_range s = sprite->s.texels, t = sprite->t.texels;
    assertf(s.start >= 0 && s.start < s.end && s.end <= texture->width && t.start >= 0 && t.start < t.end &&
                t.end <= texture->height,
            "addblend: the texels from %d,%d to %d,%d are no part of a %dx%d texture", s.start, t.start, s.end, t.end,
            texture->width, texture->height);
}

static int brightest_channel(color_t color) {
    int red_or_green = color.r > color.g ? color.r : color.g;
    return red_or_green > color.b ? red_or_green : color.b;
}

void addblend_sprite(const surface_t *texture, float x, float y, const rdpq_blitparms_t *parms, color_t tint) {
    check_drawing(__func__);
    addblend_placed_sprite sprite;
    place(&sprite, texture, x, y, parms, layer_scale());
    addblend_box box = within_layer(addblend_sprite_box(&sprite));
    // What an opaque white texel adds, at most: the combiner rounds its product, and the blender truncates.
    int amount = (brightest_channel(tint) * tint.a + 128) / 256 / 8;
    if (amount == 0 || addblend_box_is_empty(box)) return;
    make_room(box, amount);
    addblend_brush_draw(&frame.brush, ADDBLEND_BRUSH_GLOWS, &sprite, tint);
}

void addblend_smoke(const surface_t *texture, float x, float y, const rdpq_blitparms_t *parms, color_t tint) {
    check_drawing(__func__);
    addblend_layer_t *layer = frame.layer;
    addblend_placed_sprite smoke;
    place(&smoke, texture, x, y, parms, layer_scale());
    addblend_box box = within_layer(addblend_sprite_box(&smoke));
    int bound = 0;
    if (!addblend_box_is_empty(box)) bound = addblend_tiles_bound(&layer->tiles, box);
    // Half of an unclamped 200 would still be white.
    if (bound > WHITE) addblend_tiles_clamp(&layer->tiles, &layer->surface, box, WHITE);

    if (holds_whole_frame(frame.mode)) {
        if (addblend_box_is_empty(box)) return;
        addblend_tiles_cover(&layer->tiles, box, brightest_channel(tint) / 8);
        addblend_brush_draw(&frame.brush, ADDBLEND_BRUSH_LAYER_SMOKE, &smoke,
                            RGBA32(tint.r / 8, tint.g / 8, tint.b / 8, tint.a));
        return;
    }
    // The picture is the scene plus the layer. Smoke dims both, and its colour goes to the scene alone.
    if (bound > 0) addblend_brush_draw(&frame.brush, ADDBLEND_BRUSH_LAYER_SMOKE, &smoke, RGBA32(0, 0, 0, tint.a));
    place(&smoke, texture, x, y, parms, 1);
    addblend_brush_draw(&frame.brush, ADDBLEND_BRUSH_SCREEN_SMOKE, &smoke, tint);
}

// A position on the screen as a whole pixel of the layer, no further off it than matters.
static int layer_pixel(float position, bool round_up) {
    float scaled = position * layer_scale();
    int pixel = scaled > ADDBLEND_MAX_WIDTH ? ADDBLEND_MAX_WIDTH : scaled > 0 ? (int)scaled : 0;
    return pixel + (round_up && (float)pixel < scaled);
}

float addblend_declare(addblend_paint_t paint, float x0, float y0, float x1, float y1, int peak) {
    check_drawing(__func__);
    assertf(peak >= 0 && peak <= 7 * 255, "addblend: a peak is %d, and must be from 0 to 7 * 255", peak);
    assertf(x0 <= x1 && y0 <= y1, "addblend: a declared rectangle ends before it starts");
    addblend_box box = {layer_pixel(x0, false), layer_pixel(y0, false), layer_pixel(x1, true), layer_pixel(y1, true)};
    box = within_layer(box);
    addblend_brush_lend(&frame.brush, paint);
    if (!addblend_box_is_empty(box)) {
        if (paint == ADDBLEND_SOLID)
            addblend_tiles_cover(&frame.layer->tiles, box, peak / 8 < WHITE ? peak / 8 : WHITE);
        else
            make_room(box, peak / 8);
    }
    return layer_scale();
}
