// A layer's frame: clear what the last one drew, draw without wrapping, and combine with the screen.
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

// What the RDP is set up to draw.
typedef enum { CALLERS_OWN, GLOWS, SMOKE } brush;

// Between addblend_begin and addblend_end.
static struct {
    addblend_layer_t *layer;
    addblend_mode_t mode;
    const surface_t *screen;
    bool depth_tested;
    float depth;
    brush brush;
} frame;

void addblend_init(void) {
    addblend_kernels_open();
    frame.layer = NULL;
}

void addblend_close(void) {
    assertf(!frame.layer, "addblend: a layer is in use: call addblend_end()");
    addblend_kernels_close();
}

static glow64_draw_box whole(const surface_t *surface) {
    return (glow64_draw_box){0, 0, surface->width, surface->height};
}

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

static void clear_touched(addblend_layer_t *layer) {
    int shift = layer->tiles.resolution;
    rdpq_set_mode_fill(RGBA32(0, 0, 0, 0));
    for (glow64_draw_box strip = {0}; addblend_tiles_next_touched(&layer->tiles, &strip);) {
        glow64_draw_box box = {strip.x0 >> shift, strip.y0 >> shift, strip.x1 >> shift, strip.y1 >> shift};
        box = addblend_box_within(box, layer->surface.width, layer->surface.height);
        rdpq_fill_rectangle(box.x0, box.y0, box.x1, box.y1);
    }
    addblend_tiles_forget(&layer->tiles);
}

static void use_adding_blender(void) {
    rdpq_set_fog_color(RGBA32(0, 0, 0, 256 / 8));
    rdpq_mode_blender(RDPQ_BLENDER((IN_RGB, FOG_ALPHA, MEMORY_RGB, ONE)));
}

static void use_brush(brush next) {
    if (frame.brush == next) return;
    if (frame.brush == CALLERS_OWN) {
        rdpq_set_mode_standard();
        rdpq_mode_filter(FILTER_BILINEAR);
        if (frame.depth_tested) {
            rdpq_mode_zbuf(true, false);
            rdpq_mode_zoverride(true, frame.depth, 0);
        }
    }
    if (next == GLOWS) {
        // The blender's factors have 5 bits, and 1/8 leaves 2 of them, so both alphas scale the colour before it.
        // The second cycle is free: reading the layer takes as long.
        rdpq_mode_combiner(RDPQ_COMBINER2((TEX0, 0, PRIM, 0), (TEX0, 0, PRIM, 0), (COMBINED, 0, COMBINED_ALPHA, 0),
                                          (0, 0, 0, COMBINED)));
        use_adding_blender();
    } else {
        rdpq_mode_combiner(RDPQ_COMBINER_TEX_FLAT);
        rdpq_mode_blender(RDPQ_BLENDER_MULTIPLY);
    }
    frame.brush = next;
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
    frame.screen = screen;
    frame.depth_tested = depth != NULL;
    frame.depth = 0;
    frame.brush = CALLERS_OWN;
    rdpq_attach(&layer->surface, depth);
    clear_touched(layer);
    use_brush(GLOWS);
}

static void composite_touched(const addblend_layer_t *layer) {
    bool fenced = false;
    for (glow64_draw_box strip = {0}; addblend_tiles_next_touched(&layer->tiles, &strip);) {
        glow64_draw_box box = addblend_box_within(strip, layer->width, layer->height);
        if (addblend_box_is_empty(box)) continue;
        if (!fenced) rdpq_fence();
        fenced = true;
        addblend_queue_composite(&layer->surface, layer->tiles.resolution, frame.mode, frame.screen, box);
    }
}

void addblend_end(void) {
    check_drawing(__func__);
    if (frame.mode == ADDBLEND_REPLACE) addblend_convert(&frame.layer->surface, frame.screen);
    if (!holds_whole_frame(frame.mode)) composite_touched(frame.layer);
    frame.layer = NULL;
    // Not rdpq_mode_pop: after it, libdragon can draw rectangles for the wrong cycle type.
    rdpq_set_mode_standard();
    rdpq_detach();
}

void addblend_depth(float z) {
    check_drawing(__func__);
    assertf(z >= 0 && z <= 1, "addblend: a depth is %f, and must be from 0 to 1", (double)z);
    frame.depth = z;
    if (frame.depth_tested && frame.brush != CALLERS_OWN) rdpq_mode_zoverride(true, z, 0);
}

static float layer_scale(void) { return 1.0F / (float)(1 << frame.layer->tiles.resolution); }

static glow64_draw_box within_layer(glow64_draw_box box) {
    return addblend_box_within(box, frame.layer->surface.width, frame.layer->surface.height);
}

// Clamps first, if adding `amount` to the box could wrap.
static void make_room(glow64_draw_box box, int amount) {
    addblend_layer_t *layer = frame.layer;
    int room = BRIGHTEST - amount;
    if (addblend_tiles_bound(&layer->tiles, box) > room) {
        addblend_tiles_clamp(&layer->tiles, &layer->surface, whole(&layer->surface),
                             room < WORTH_CLAMPING ? room : WORTH_CLAMPING);
    }
    addblend_tiles_add(&layer->tiles, box, amount);
}

typedef struct {
    const surface_t *texture;
    float x, y;
    rdpq_blitparms_t parms;
} blit;

// A rectangle's texture snaps to whole rows, which in a smaller layer are 2 or 4 of the screen's, and a slow sprite
// would jerk. Triangles do not snap, so this rotates an upright blit by too little to move it.
static void draw_as_triangles(const surface_t *texture, rdpq_blitparms_t *parms) {
    parms->theta = 0x1p-30F;
    // Only a rotated blit repeats, and only an upright one mirrors its hotspot with a negative scale.
    parms->nx = parms->ny = 0;
    if (parms->scale_x < 0) parms->cx = (parms->width ? parms->width : texture->width) - parms->cx;
    if (parms->scale_y < 0) parms->cy = (parms->height ? parms->height : texture->height) - parms->cy;
}

static blit make_blit(const surface_t *texture, float x, float y, const rdpq_blitparms_t *parms, float scale) {
    assertf(texture && texture->buffer, "addblend: the texture has no pixels");
    blit made = {texture, x * scale, y * scale, parms ? *parms : (rdpq_blitparms_t){0}};
    made.parms.filtering = true;
    if (scale != 1) {
        made.parms.scale_x = (made.parms.scale_x != 0 ? made.parms.scale_x : 1) * scale;
        made.parms.scale_y = (made.parms.scale_y != 0 ? made.parms.scale_y : 1) * scale;
        if (made.parms.theta == 0) draw_as_triangles(texture, &made.parms);
    }
    return made;
}

static glow64_draw_box box_of(const blit *sprite) {
    return within_layer(glow64_draw_blit_bounds(sprite->texture, sprite->x, sprite->y, &sprite->parms));
}

static void draw(const blit *sprite, brush with, color_t tint) {
    use_brush(with);
    rdpq_set_prim_color(tint);
    glow64_draw_blit(sprite->texture, sprite->x, sprite->y, &sprite->parms);
}

static int brightest_channel(color_t color) {
    int red_or_green = color.r > color.g ? color.r : color.g;
    return red_or_green > color.b ? red_or_green : color.b;
}

void addblend_sprite(const surface_t *texture, float x, float y, const rdpq_blitparms_t *parms, color_t tint) {
    check_drawing(__func__);
    blit sprite = make_blit(texture, x, y, parms, layer_scale());
    glow64_draw_box box = box_of(&sprite);
    // What an opaque white texel adds, at most: the combiner rounds its product, and the blender truncates.
    int amount = (brightest_channel(tint) * tint.a + 128) / 256 / 8;
    if (amount == 0 || addblend_box_is_empty(box)) return;
    make_room(box, amount);
    draw(&sprite, GLOWS, tint);
}

void addblend_smoke(const surface_t *texture, float x, float y, const rdpq_blitparms_t *parms, color_t tint) {
    check_drawing(__func__);
    addblend_layer_t *layer = frame.layer;
    blit smoke = make_blit(texture, x, y, parms, layer_scale());
    glow64_draw_box box = box_of(&smoke);
    int bound = 0;
    if (!addblend_box_is_empty(box)) bound = addblend_tiles_bound(&layer->tiles, box);
    // Half of an unclamped 200 would still be white.
    if (bound > WHITE) addblend_tiles_clamp(&layer->tiles, &layer->surface, box, WHITE);

    if (holds_whole_frame(frame.mode)) {
        if (addblend_box_is_empty(box)) return;
        addblend_tiles_cover(&layer->tiles, box, brightest_channel(tint) / 8);
        draw(&smoke, SMOKE, RGBA32(tint.r / 8, tint.g / 8, tint.b / 8, tint.a));
        return;
    }
    // The picture is the scene plus the layer. Smoke dims both, and its colour goes to the scene alone.
    if (bound > 0) draw(&smoke, SMOKE, RGBA32(0, 0, 0, tint.a));
    smoke = make_blit(texture, x, y, parms, 1);
    rdpq_set_color_image(frame.screen);
    draw(&smoke, SMOKE, tint);
    rdpq_set_color_image(&layer->surface);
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
    glow64_draw_box box = {layer_pixel(x0, false), layer_pixel(y0, false), layer_pixel(x1, true),
                           layer_pixel(y1, true)};
    box = within_layer(box);
    frame.brush = CALLERS_OWN;
    rdpq_set_mode_standard();
    use_adding_blender();
    // The second factor's ZERO is really 1/32, so its colour is the fog's black.
    if (paint == ADDBLEND_SOLID) rdpq_mode_blender(RDPQ_BLENDER((IN_RGB, FOG_ALPHA, FOG_RGB, ZERO)));
    if (!addblend_box_is_empty(box)) {
        if (paint == ADDBLEND_SOLID)
            addblend_tiles_cover(&frame.layer->tiles, box, peak / 8 < WHITE ? peak / 8 : WHITE);
        else
            make_room(box, peak / 8);
    }
    return layer_scale();
}
