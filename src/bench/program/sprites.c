// The libdragon program that `glow64 bench` compiles: SPRITES turning sprites, of every size and colour.
#include <libdragon.h>
#include <stdlib.h>

#ifndef SPRITES
#define SPRITES 100
#endif

int main(void) {
    display_init(RESOLUTION_320x240, DEPTH_16_BPP, 3, GAMMA_NONE, FILTERS_RESAMPLE);
    rdpq_init();
    surface_t ring = surface_alloc(FMT_IA8, 24, 24);
    for (int i = 0; i < 24 * 24; i++) {
        int x = i % 24 - 12, y = i / 24 - 12, opacity = 15 - abs(x * x + y * y - 70) / 4;
        ((uint8_t *)ring.buffer)[i] = opacity > 0 ? 0xF0 | opacity : 0;
    }
    for (int frame = 0;; frame++) {
        rdpq_attach_clear(display_get(), NULL);
        rdpq_set_mode_standard();
        rdpq_mode_filter(FILTER_BILINEAR);
        rdpq_mode_combiner(RDPQ_COMBINER_TEX_FLAT);
        rdpq_mode_blender(RDPQ_BLENDER_MULTIPLY);
        for (int i = 0; i < SPRITES; i++) {
            float scale = 0.5F + (float)(i % 7) / 4, angle = (float)((i + frame) % 60) / 10;
            rdpq_set_prim_color(RGBA32(i * 47 % 256, i * 91 % 256, i * 23 % 256, 200));
            rdpq_tex_blit(&ring, (i * 97 + frame) % 320, (i * 61 + frame * 2) % 240,
                          &(rdpq_blitparms_t){.cx = 12, .cy = 12, .scale_x = scale, .scale_y = scale, .theta = angle});
        }
        rdpq_detach_show();
    }
}
