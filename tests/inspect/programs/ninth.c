// Nine white layers at 1/8 intensity, of which the last wraps, then a conversion. Frame 1 adds three squares, and a
// draw with noise.
#include <addblend.h>
#include <libdragon.h>

int main(void) {
    display_init(RESOLUTION_320x240, DEPTH_16_BPP, 2, GAMMA_NONE, FILTERS_RESAMPLE);
    rdpq_init();
    addblend_init();
    surface_t dim = surface_alloc(FMT_RGBA32, 320, 240);
    debugf("started\n");

    for (int frame = 0; frame < 2; frame++) {
        surface_t *screen = display_get();
        rdpq_attach(&dim, NULL);
        rdpq_clear(RGBA32(0, 0, 0, 0)); // clear
        rdpq_set_mode_standard();
        rdpq_mode_combiner(RDPQ_COMBINER_FLAT);
        rdpq_set_prim_color(RGBA32(255, 255, 255, 255));
        rdpq_set_fog_color(RGBA32(0, 0, 0, 256 / 8));
        rdpq_mode_blender(RDPQ_BLENDER((IN_RGB, FOG_ALPHA, MEMORY_RGB, ONE)));
        for (int layer = 0; layer < 9; layer++) rdpq_fill_rectangle(10 * layer, 10 * layer, 100, 90); // layers
        if (frame == 1) {
            for (int x = 120; x <= 160; x += 20) rdpq_fill_rectangle(x, 150, x + 10, 160); // squares
            rdpq_mode_dithering(DITHER_NOISE_NONE);
            rdpq_fill_rectangle(200, 200, 210, 210); // noise
        }
        rdpq_detach();
        rsp_rgba_8888_to_5551(dim.buffer, screen->buffer); // conversion
        rspq_wait();
        display_show(screen);
    }
    return 0;
}
