// A title screen made of sprites from PNGs: a logo larger than TMEM, scrolling hills, a blinking prompt, a fade-in.
#include <libdragon.h>
#include <math.h>

static void draw_sky(void) {
    float top_left[] = {0, 0, 0.02F, 0, 0.15F, 1}, top_right[] = {320, 0, 0.1F, 0, 0.25F, 1};
    float bottom_left[] = {0, 240, 0.9F, 0.4F, 0.3F, 1}, bottom_right[] = {320, 240, 1, 0.7F, 0.3F, 1};
    rdpq_set_mode_standard();
    rdpq_mode_combiner(RDPQ_COMBINER_SHADE);
    rdpq_mode_dithering(DITHER_SQUARE_SQUARE);
    rdpq_triangle(&TRIFMT_SHADE, top_left, top_right, bottom_right);
    rdpq_triangle(&TRIFMT_SHADE, top_left, bottom_right, bottom_left);
}

static void draw_hills(sprite_t *hills, float scroll, float y, color_t color) {
    rdpq_set_prim_color(color);
    rdpq_blitparms_t stretch = {.scale_x = 2, .scale_y = (240 - y) / hills->height, .filtering = true};
    float x = -fmodf(scroll, 320);
    rdpq_sprite_blit(hills, x, y, &stretch);
    rdpq_sprite_blit(hills, x + 320, y, &stretch);
}

int main(void) {
    display_init(RESOLUTION_320x240, DEPTH_16_BPP, 2, GAMMA_NONE, FILTERS_DISABLED);
    dfs_init(DFS_DEFAULT_LOCATION);
    rdpq_init();
    sprite_t *logo = sprite_load("rom:/logo.sprite");
    sprite_t *prompt = sprite_load("rom:/prompt.sprite");
    sprite_t *hills = sprite_load("rom:/hills.sprite");

    for (int frame = 0;; frame++) {
        rdpq_attach(display_get(), NULL);
        draw_sky();

        rdpq_set_mode_standard();
        rdpq_mode_blender(RDPQ_BLENDER_MULTIPLY);
        rdpq_mode_filter(FILTER_BILINEAR);
        rdpq_mode_combiner(RDPQ_COMBINER1((0, 0, 0, PRIM), (0, 0, 0, TEX0)));
        draw_hills(hills, frame * 0.7F, 130, RGBA32(90, 40, 90, 255));
        draw_hills(hills, 100 + frame * 1.9F, 170, RGBA32(30, 15, 50, 255));

        rdpq_mode_combiner(RDPQ_COMBINER_TEX);
        float zoom = 1 + 0.6F * expf(-frame / 9.0F) * cosf(frame * 0.4F);
        rdpq_sprite_blit(logo, 160, 75,
                         &(rdpq_blitparms_t){.cx = logo->width / 2,
                                             .cy = logo->height / 2,
                                             .scale_x = zoom,
                                             .scale_y = zoom,
                                             .theta = 0.08F * sinf(frame * 0.1F),
                                             .filtering = true});
        rdpq_mode_filter(FILTER_POINT);
        if (frame / 20 % 2 == 0) rdpq_sprite_blit(prompt, 93, 205, &(rdpq_blitparms_t){.scale_x = 2, .scale_y = 2});

        if (frame < 16) {
            rdpq_mode_combiner(RDPQ_COMBINER_FLAT);
            rdpq_set_prim_color(RGBA32(0, 0, 0, 160 - 10 * frame));
            rdpq_fill_rectangle(0, 0, display_get_width(), display_get_height());
        }
        rdpq_detach_show();
    }
}
