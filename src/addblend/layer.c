// A layer's frame: clear what the last one drew, draw without wrapping, and combine with the screen.
#include "layer.h"

#include <stdlib.h>

enum {
    BRIGHTEST = 255, // beyond this the blender wraps
    // The tiles that cost as much as one more command, in a full layer.
    CLEAR_SLACK = 8,
    CLAMP_SLACK = 3,
    COMPOSITE_SLACK = 6, // in any layer
    COMPOSITE_GAP = 5,
};

struct addblend_frame addblend_frame;

void addblend_init(void) {
    rdpq_init();
    addblend_kernels_open();
    addblend_frame.layer = NULL;
}

void addblend_close(void) {
    assertf(!addblend_frame.layer, "addblend: a layer is in use: call addblend_end()");
    addblend_kernels_close();
}

// ---- Layers ----

static addblend_box whole(const surface_t *surface) { return (addblend_box){0, 0, surface->width, surface->height}; }

static addblend_box within(const addblend_layer_t *layer, addblend_box box) {
    return addblend_box_within(box, layer->surface.width, layer->surface.height);
}

// With the rows padded to whole transfers of DMA.
static surface_t allocate(tex_format_t format, int width, int height) {
    surface_t surface = surface_alloc(format, (width + 3) & ~3, height);
    assertf(surface.buffer, "addblend: no memory for a layer of %dx%d pixels", width, height);
    surface.width = width;
    return surface;
}

addblend_layer_t *addblend_layer_new(int width, int height, addblend_resolution_t resolution) {
    assertf(width > 0 && width <= ADDBLEND_MAX_WIDTH && height > 0 && height <= ADDBLEND_MAX_HEIGHT,
            "addblend: a layer's size is %dx%d, and must be from 4x1 to 640x480", width, height);
    assertf(width % 4 == 0, "addblend: a layer's width is %d, and must be a multiple of 4", width);
    assertf((unsigned)resolution <= ADDBLEND_QUARTER, "addblend: %d is not a resolution", (int)resolution);
    addblend_layer_t *layer = calloc(1, sizeof *layer);
    bool allocated = layer && addblend_tiles_open(&layer->tiles, width, height, resolution);
    assertf(allocated, "addblend: no memory for a layer");
    layer->width = width, layer->height = height;
    layer->surface = allocate(FMT_RGBA32, width >> resolution, ((height - 1) >> resolution) + 1);
    layer->blending = (addblend_blending){.layer = &layer->surface, .resolution = resolution};
    addblend_tiles_cover(&layer->tiles, whole(&layer->surface), BRIGHTEST);
    return layer;
}

void addblend_layer_free(addblend_layer_t *layer) {
    if (!layer) return;
    assertf(layer != addblend_frame.layer, "addblend: the layer is in use: call addblend_end()");
    rspq_wait();
    surface_free(&layer->surface);
    if (layer->depth.buffer) surface_free(&layer->depth);
    addblend_tiles_close(&layer->tiles);
    free(layer);
}

const surface_t *addblend_layer_surface(const addblend_layer_t *layer) { return &layer->surface; }

// ---- Passes over the tiles ----

// Visits the tiles of `box` that are above `threshold`. `slack` is for a full layer.
static void for_tiles(const addblend_layer_t *layer, addblend_box box, int threshold, int slack,
                      void (*visit)(const void *layer, addblend_box box)) {
    const addblend_search search = {.within = box,
                                    .threshold = threshold,
                                    .slack = slack << 2 * layer->blending.resolution,
                                    .gap = 1,
                                    .visit = visit,
                                    .context = layer};
    addblend_tiles_search(&layer->tiles, &search);
}

static void clear_box(const void *layer, addblend_box box) {
    box = within(layer, box);
    rdpq_fill_rectangle(box.x0, box.y0, box.x1, box.y1);
}

static void clamp_box(const void *context, addblend_box box) {
    const addblend_layer_t *layer = context;
    addblend_queue_clamp(&layer->surface, layer->blending.precision, within(layer, box));
}

static void coarsen_box(const void *context, addblend_box box) {
    const addblend_layer_t *layer = context;
    addblend_queue_coarsen(&layer->surface, within(layer, box));
}

static void composite_box(const void *context, addblend_box box) {
    const addblend_layer_t *layer = context;
    int shift = layer->blending.resolution;
    box = (addblend_box){box.x0 << shift, box.y0 << shift, box.x1 << shift, box.y1 << shift};
    addblend_queue_composite(&layer->blending, &layer->screen, addblend_box_within(box, layer->width, layer->height));
}

static bool is_black(const addblend_layer_t *layer) {
    return !addblend_tiles_exceed(&layer->tiles, whole(&layer->surface), 0);
}

// Has the RSP clamp the tiles of the box that are above `threshold`, once the RDP has drawn them.
static void clamp(addblend_layer_t *layer, addblend_box box, int threshold) {
    if (!addblend_tiles_exceed(&layer->tiles, box, threshold)) return;
    rdpq_fence();
    for_tiles(layer, box, threshold, CLAMP_SLACK, clamp_box);
    rspq_flush();
    addblend_tiles_lower(&layer->tiles, box, threshold, addblend_white(layer->blending.precision));
}

void addblend_make_room(int threshold) {
    addblend_layer_t *layer = addblend_frame.layer;
    if (layer->blending.precision == ADDBLEND_COARSE) {
        clamp(layer, whole(&layer->surface), threshold);
        return;
    }
    if (!is_black(layer)) {
        rdpq_fence();
        for_tiles(layer, whole(&layer->surface), 0, 2 * CLAMP_SLACK, coarsen_box);
        addblend_tiles_coarsen(&layer->tiles);
    }
    layer->blending.precision = ADDBLEND_COARSE;
    addblend_brush_coarsen(&addblend_frame.brush);
}

void addblend_clamp_to_white(addblend_box box) {
    addblend_layer_t *layer = addblend_frame.layer;
    int white = addblend_white(layer->blending.precision), width = box.x1 - box.x0, height = box.y1 - box.y0;
    if (!addblend_tiles_exceed(&layer->tiles, box, white)) return;
    // Smoke comes in clouds, and waiting for the RDP costs more than the pixels. So take the neighbourhood too.
    clamp(
        layer,
        within(layer, (addblend_box){box.x0 - 2 * width, box.y0 - height / 2, box.x1 + 2 * width, box.y1 + height / 2}),
        white);
}

// ---- Beginning and ending ----

// The others are defined on 5-bit values.
static bool is_dithered(addblend_mode_t mode) { return mode <= ADDBLEND_SUBTRACT || mode >= ADDBLEND_MULTIPLY; }

static void check_outside_block(const char *call) {
    assertf(!addblend_platform_in_block(),
            "addblend: %s is inside a block, where the layer's bound cannot see it run: record your own primitives, "
            "and call addblend_declare before running them",
            call);
}

void addblend_explain_misuse(const char *call) {
    assertf(addblend_frame.layer, "addblend: %s comes before addblend_begin", call);
    check_outside_block(call);
}

// The RDP needs a depth buffer of its target's size. This draws one from the scene's, as if depths were colours: each
// of the layer's pixels takes the depth of the screen's pixel that it lies on.
static const surface_t *shrink_depth(addblend_layer_t *layer, const surface_t *depth) {
    int width = layer->surface.width, height = layer->surface.height, step = 1 << layer->blending.resolution;
    if (!layer->depth.buffer) layer->depth = allocate(FMT_RGBA16, width, height);
    const surface_t colors = surface_make(depth->buffer, FMT_RGBA16, layer->width, layer->height, depth->stride);
    rdpq_set_color_image(&layer->depth);
    rdpq_set_mode_standard();
    rdpq_set_texture_image(&colors);
    rdpq_set_tile(TILE0, FMT_RGBA16, 0, colors.stride, NULL);
    for (int y = 0, end; y < height; y = end) {
        end = y + (GLOW64_TMEM_SIZE / colors.stride - 1) / step + 1;
        if (end > height) end = height;
        rdpq_load_tile(TILE0, 0, y * step, colors.width, (end - 1) * step + 1);
        rdpq_texture_rectangle_raw(TILE0, 0, y, width, end, 0, y * step, step, step);
    }
    return &layer->depth;
}

void addblend_begin(addblend_layer_t *layer, addblend_mode_t mode, const surface_t *screen, const surface_t *depth) {
    addblend_check_init();
    check_outside_block(__func__);
    assertf(!addblend_frame.layer, "addblend: a layer is already begun: call addblend_end()");
    assertf(layer, "addblend: the layer is NULL");
    assertf(!layer->awaits_composite, "addblend: the layer's last frame awaits addblend_composite()");
    assertf((unsigned)mode <= ADDBLEND_SCREEN, "addblend: %d is not a mode", (int)mode);
    addblend_check_surface("screen", screen, FMT_RGBA16);
    assertf(screen->width == layer->width && screen->height == layer->height,
            "addblend: the screen's size is %dx%d, and the layer was made for %dx%d", screen->width, screen->height,
            layer->width, layer->height);
    bool full = layer->blending.resolution == ADDBLEND_FULL;
    assertf(full || !addblend_holds_whole_frame(mode), "addblend: a whole frame needs an ADDBLEND_FULL layer");
    // The RDP steps through the depth buffer by the width of whatever it draws on.
    assertf(!depth || (depth->stride == 2 * layer->width && screen->stride == depth->stride),
            "addblend: with a depth buffer, its stride and the screen's must both be the layer's width");

    layer->screen = *screen;
    layer->blending.mode = mode;
    layer->blending.precision = is_dithered(mode) ? ADDBLEND_FINE : ADDBLEND_COARSE;
    addblend_note_draw(); // rdpq does not know of what other overlays drew, such as tiny3d's
    addblend_platform_resume_rdp();
    const surface_t *layer_depth = depth && !full ? shrink_depth(layer, depth) : depth;
    rdpq_attach(&layer->surface, layer_depth);
    // With full coverage, so that the depth test allows no tolerance at a sprite's edge.
    rdpq_set_mode_fill(RGBA32(0, 0, 0, 255));
    for_tiles(layer, whole(&layer->surface), 0, CLEAR_SLACK, clear_box);
    addblend_tiles_lower(&layer->tiles, whole(&layer->surface), 0, 0);
    addblend_frame = (struct addblend_frame){.layer = layer,
                                             .zoom = 1.0F / (float)(1 << layer->blending.resolution),
                                             .brush = {.layer = &layer->surface,
                                                       .layer_depth = layer_depth,
                                                       .screen = &layer->screen,
                                                       .screen_depth = depth,
                                                       .precision = layer->blending.precision,
                                                       .darkens = mode == ADDBLEND_MULTIPLY},
                                             .tiles = layer->tiles,
                                             .width = layer->surface.width,
                                             .height = layer->surface.height};
    addblend_brush_start(&addblend_frame.brush);
    rspq_flush();
}

// Returns the layer, which the RSP may read from here on in the queue.
static addblend_layer_t *stop_drawing(const char *call) {
    addblend_check_drawing(call);
    addblend_draw_waiting_particles();
    addblend_layer_t *layer = addblend_frame.layer;
    addblend_frame.layer = NULL;
    // Not rdpq_mode_pop: after it, libdragon can draw rectangles for the wrong cycle type.
    rdpq_set_mode_standard();
    rdpq_detach();
    addblend_mode_t mode = layer->blending.mode;
    if (mode == ADDBLEND_KEEP || (mode != ADDBLEND_REPLACE && is_black(layer))) return layer;
    // The composite of a full layer does not clamp, which adding and subtracting can do without.
    if (layer->blending.resolution == ADDBLEND_FULL && mode > ADDBLEND_SUBTRACT && mode != ADDBLEND_REPLACE)
        clamp(layer, whole(&layer->surface), addblend_white(layer->blending.precision));
    rdpq_fence();
    return layer;
}

static void composite(const addblend_layer_t *layer) {
    if (layer->blending.mode == ADDBLEND_REPLACE) addblend_queue_convert(&layer->surface, &layer->screen);
    if (addblend_holds_whole_frame(layer->blending.mode)) return;
    const addblend_search lit = {.within = whole(&layer->surface),
                                 .spreads = layer->blending.resolution != ADDBLEND_FULL,
                                 .slack = COMPOSITE_SLACK,
                                 .gap = COMPOSITE_GAP,
                                 .visit = composite_box,
                                 .context = layer};
    addblend_tiles_search(&layer->tiles, &lit);
}

void addblend_end(void) {
    composite(stop_drawing(__func__));
    rspq_flush();
}

void addblend_end_drawing(void) {
    stop_drawing(__func__)->awaits_composite = true;
    addblend_platform_resume_rdp();
    rspq_flush();
}

void addblend_composite(addblend_layer_t *layer) {
    check_outside_block(__func__);
    assertf(layer && layer->awaits_composite, "addblend: addblend_composite comes before addblend_end_drawing");
    layer->awaits_composite = false;
    composite(layer);
    rspq_flush();
}

void addblend_depth(float z) {
    addblend_check_drawing(__func__);
    assertf(z >= 0 && z <= 1, "addblend: a depth is %f, and must be from 0 to 1", (double)z);
    addblend_brush_set_depth(&addblend_frame.brush, z);
}

void addblend_palette(const uint16_t *colors) {
    addblend_check_drawing(__func__);
    addblend_draw_waiting_particles();
    addblend_frame.brush.palette = colors;
}

// ---- The caller's own primitives ----

// A position on the screen as a whole pixel of the layer, no further off it than matters.
static int layer_pixel(float position, bool round_up) {
    float scaled = position * addblend_frame.zoom;
    int pixel = scaled > ADDBLEND_MAX_WIDTH ? ADDBLEND_MAX_WIDTH : scaled > 0 ? (int)scaled : 0;
    return pixel + (round_up && (float)pixel < scaled);
}

static void raise_bound(addblend_paint_t paint, float x0, float y0, float x1, float y1, int peak) {
    assertf(peak >= 0 && peak <= 7 * 255, "addblend: a peak is %d, and must be from 0 to 7 * 255", peak);
    assertf(x0 <= x1 && y0 <= y1, "addblend: a declared rectangle ends before it starts");
    addblend_layer_t *layer = addblend_frame.layer;
    addblend_box box = {layer_pixel(x0, false), layer_pixel(y0, false), layer_pixel(x1, true), layer_pixel(y1, true)};
    box = within(layer, box);
    if (addblend_box_is_empty(box)) return;
    addblend_frame.has_glows = true;
    if (paint == ADDBLEND_SOLID) {
        addblend_tiles_cover(&layer->tiles, box, (peak < BRIGHTEST ? peak : BRIGHTEST) >> layer->blending.precision);
        return;
    }
    while (!addblend_tiles_try_add(&layer->tiles, &box, peak >> layer->blending.precision)) {
        int room = BRIGHTEST - (peak >> ADDBLEND_COARSE);
        addblend_make_room(room < ADDBLEND_WORTH_CLAMPING ? room : ADDBLEND_WORTH_CLAMPING);
    }
}

float addblend_declare(addblend_paint_t paint, float x0, float y0, float x1, float y1, int peak) {
    addblend_check_drawing(__func__);
    addblend_draw_waiting_particles();
    addblend_brush_lend(&addblend_frame.brush, paint);
    raise_bound(paint, x0, y0, x1, y1, peak);
    return addblend_frame.zoom;
}

void addblend_declare_more(float x0, float y0, float x1, float y1, int peak) {
    addblend_check_drawing(__func__);
    assertf(addblend_frame.brush.modes == ADDBLEND_BRUSH_LENT,
            "addblend: addblend_declare_more must follow addblend_declare, with no sprite, smoke or particle between");
    raise_bound(ADDBLEND_GLOW, x0, y0, x1, y1, peak);
}
