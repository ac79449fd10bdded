// Ten white layers, which addblend clamps. The blender alone would wrap them.
#include <addblend.h>
#include <libdragon.h>
#include <string.h>

int main(void) {
    display_init(RESOLUTION_320x240, DEPTH_16_BPP, 2, GAMMA_NONE, FILTERS_RESAMPLE);
    rdpq_init();
    addblend_init();
    addblend_layer_t *glow = addblend_layer_new(320, 240, ADDBLEND_FULL);
    surface_t white = surface_alloc(FMT_I8, 32, 32);
    memset(white.buffer, 255, 32 * 32);
    for (int frame = 0; frame < 3; frame++) {
        surface_t *screen = display_get();
        rdpq_attach(screen, NULL);
        rdpq_clear(RGBA32(0, 0, 64, 255));
        addblend_begin(glow, ADDBLEND_ADD, screen, NULL);
        for (int i = 0; i < 10; i++) addblend_sprite(&white, frame * 8, 0, NULL, RGBA32(255, 255, 255, 255));
        addblend_end();
        rdpq_detach_show();
    }
    return 0;
}
