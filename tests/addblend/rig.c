#include "rig.h"

#include <glow64/host.h>

surface_t screen, square;
addblend_layer_t *layer;
addblend_resolution_t resolution;
static void (*program_body)(void);

static int program(void) {
    display_init(RESOLUTION_320x240, DEPTH_16_BPP, 2, GAMMA_NONE, FILTERS_RESAMPLE);
    addblend_init();
    screen = surface_alloc(FMT_RGBA16, WIDTH, HEIGHT);
    square = surface_alloc(FMT_RGBA32, SIZE, SIZE);
    for (int i = 0; i < SIZE * SIZE; i++) ((uint32_t *)square.buffer)[i] = UINT32_MAX;
    layer = addblend_layer_new(WIDTH, HEIGHT, resolution);
    program_body();
    addblend_layer_free(layer);
    addblend_close();
    display_show(display_get()); // which reports the wraps
    return 0;
}

static bool keep_wraps(void *wraps, const glow64_frame *frame) {
    *(uint32_t *)wraps = frame->wraps.pixels;
    return true;
}

bool run(void (*body)(void), addblend_resolution_t at, glow64_error *error) {
    program_body = body;
    resolution = at;
    uint32_t wraps = UINT32_MAX;
    const glow64_host_desc desc = {.playback = {.threads = 1, .track_wraps = true, .user = &wraps, .show = keep_wraps}};
    return glow64_host_run(&desc, program, error) && (!wraps || glow64_fail(error, "%u pixels wrapped", wraps));
}

void passes(void (*body)(void), addblend_resolution_t at) {
    glow64_error error;
    if (!run(body, at, &error)) fail_msg("at resolution %d: %s", at, error.message);
}

void passes_at_each_resolution(void (*body)(void)) {
    for (int at = ADDBLEND_FULL; at <= ADDBLEND_QUARTER; at++) passes(body, at);
}

void begin_over(color_t background, addblend_mode_t mode, const surface_t *depth) {
    rdpq_attach(&screen, NULL);
    rdpq_clear(background);
    addblend_begin(layer, mode, &screen, depth);
}

void begin(addblend_mode_t mode) { begin_over(black, mode, NULL); }

void end(void) {
    addblend_end();
    rdpq_detach_wait();
}

uint16_t screen_at(int x, int y) { return ((uint16_t *)screen.buffer)[y * WIDTH + x]; }

uint32_t layer_at(int x, int y) {
    const surface_t *surface = addblend_layer_surface(layer);
    return ((uint32_t *)surface->buffer)[y * surface->stride / 4 + x];
}

void expect_grey(int x, int y, int level) {
    assertf(screen_at(x, y) >> 1 == level * 0x421, "%04x at %d,%d is not grey %d", screen_at(x, y), x, y, level);
}

double mean_red(int x, int y) {
    int sum = 0;
    for (int i = 0; i < 16; i++) sum += screen_at(x + i % 4, y + i / 4) >> 11;
    return sum / 16.0;
}

surface_t wall_before(int x) {
    surface_t depth = surface_alloc(FMT_RGBA16, WIDTH, HEIGHT);
    rdpq_attach(&screen, &depth);
    rdpq_clear_z(0xFFFC);
    rdpq_set_mode_standard();
    rdpq_mode_combiner(RDPQ_COMBINER_FLAT);
    rdpq_mode_zbuf(true, true);
    rdpq_mode_zoverride(true, 0.5F, 0);
    rdpq_fill_rectangle(0, 0, x, HEIGHT);
    rdpq_detach();
    return depth;
}

surface_t make_map(int width, int height) {
    // A white tint leaves 248/255 of a texel. From these, a step comes out whole with the first glow's rounding.
    surface_t map = surface_alloc(FMT_RGBA32, width, height);
    for (int i = 0; i < width * height; i++) {
        color_t texel = RGBA32(i % width % 32 * 255 / 31, i / width % 32 * 255 / 31, 9, 255);
        ((uint32_t *)map.buffer)[i] = color_to_packed32(texel);
    }
    return map;
}
