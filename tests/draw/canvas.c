#include "canvas.h"

#include <glow64/host.h>

color_t canvas[CANVAS_HEIGHT][CANVAS_WIDTH];

static void (*drawing)(void);

static int program(void) {
    rdpq_init();
    surface_t color = surface_alloc(FMT_RGBA32, CANVAS_WIDTH, CANVAS_HEIGHT);
    surface_t depth = surface_alloc(FMT_RGBA16, CANVAS_WIDTH, CANVAS_HEIGHT);
    rdpq_attach_clear(&color, &depth);
    rdpq_set_mode_standard();
    drawing();
    rdpq_detach_wait();
    const uint32_t *pixel = color.buffer;
    for (int y = 0; y < CANVAS_HEIGHT; y++)
        for (int x = 0; x < CANVAS_WIDTH; x++) canvas[y][x] = color_from_packed32(*pixel++);
    return 0;
}

void draw_on_canvas(void (*draw)(void)) {
    glow64_error error;
    drawing = draw;
    if (!glow64_host_run(&(glow64_host_desc){.playback.threads = 1}, program, &error)) fail_msg("%s", error.message);
}

void count_draws(void) {
    rdpq_mode_combiner(RDPQ_COMBINER_FLAT);
    rdpq_mode_blender(RDPQ_BLENDER((IN_RGB, FOG_ALPHA, MEMORY_RGB, ONE)));
    rdpq_set_prim_color(RGBA32(8, 0, 0, 255));
    rdpq_set_fog_color(RGBA32(0, 0, 0, 256 / 8));
}

float random_between(float low, float high) {
    static uint64_t seed = 1;
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * ((float)(seed >> 40) * 0x1p-24F);
}

int main(void) { return run_triangle_tests() + run_blit_tests() + run_maths_tests(); }
